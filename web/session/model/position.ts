// Where the user is in a document, in the form that a link, a saved file and the autosave hold.
import * as v from "valibot";
import type { Shared } from "#client";
import { NO_FOCUS } from "../ir/focus.ts";
import { type Screen, stepOf } from "./screen.ts";
import { decodeView, encodeView, index, jsonOf } from "./view.ts";

export type Position = Omit<Shared, "document">;

const pointingSchema = v.object({
  /** A pinned run is no part of the document, so a comparison with one cannot be restored. */
  comparison: jsonOf(
    v.variant("kind", [
      v.object({ kind: v.literal("steps"), base: index }),
      v.object({
        kind: v.literal("rewrite"),
        attempt: index,
        key: v.exactOptional(v.string()),
        name: v.string(),
      }),
    ]),
  ),
  picked: jsonOf(
    v.object({
      side: v.picklist(["before", "after"]),
      line: v.pipe(index, v.minValue(1)),
      op: v.exactOptional(index),
    }),
  ),
});

export function screenAt(id: string, { step, view = {} }: Position): Screen {
  const { comparison, picked } = v.parse(pointingSchema, view);
  return {
    ...NO_FOCUS,
    id,
    current: null,
    chosen: view.selection === "run" ? "run" : step === null ? null : { id: step },
    comparison,
    view: decodeView(view),
    viewed: null,
    seek: picked && { ...picked, via: "link" },
  };
}

export function positionOf(screen: Screen): Position {
  const { chosen, comparison, seek, current } = screen;
  const picked = screen.picked ?? (typeof seek === "object" ? seek : null);
  const view = encodeView(screen.view);
  if (chosen === "run") view.selection = "run";
  if (comparison && comparison.kind !== "pinned") view.comparison = JSON.stringify(comparison);
  if (picked && comparison?.kind !== "pinned")
    view.picked = JSON.stringify({ side: picked.side, line: picked.line, op: picked.op });
  // The step that was chosen may not have run yet.
  const outcome = current?.run.outcome ?? "running";
  if (chosen && chosen !== "run" && (outcome === "running" || outcome === "unavailable"))
    return { step: chosen.id, view };
  return { step: chosen || picked ? (stepOf(screen)?.id ?? null) : null, view };
}
