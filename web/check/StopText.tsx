import { describeStop } from "#client/check-text.ts";
import type { Stop } from "#client/schemas/check.ts";
import { PlaceLink } from "../editor/PlaceLink.tsx";
import { shorten } from "../ui/format.ts";

export function StopText({ stop }: { stop: Stop }) {
  return (
    <>
      {shorten(describeStop(stop), 600)} {stop.place && <PlaceLink place={stop.place} />}
    </>
  );
}
