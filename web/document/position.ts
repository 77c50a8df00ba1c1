// Where the user is in a document: the step, what it is compared with, and the view.
import * as v from "valibot";
import type { Shared } from "#client/link.ts";
import { useView } from "../app/view.ts";
import { chosenStepId, compare, select, useSelection } from "../run/selection.ts";
import { useRun } from "../run/store.ts";
import { useDocument } from "./store.ts";

export type Position = Omit<Shared, "document">;

const index = v.pipe(v.number(), v.integer(), v.minValue(0));
/** A pinned run is no part of the document, so a comparison with one cannot be restored. */
const comparisonSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.variant("kind", [
    v.object({ kind: v.literal("steps"), base: index }),
    v.object({ kind: v.literal("rewrite"), attempt: index, name: v.string() }),
  ]),
);

export function currentPosition(): Position {
  const { chosen, comparison } = useSelection.getState();
  const { selection: _, comparison: __, ...view } = useView.getState();
  if (chosen === "run") view.selection = "run";
  if (comparison && comparison.kind !== "pinned") view.comparison = JSON.stringify(comparison);
  return { step: chosenStepId(), view };
}

export function currentWork(): Shared {
  return { document: useDocument.getState().document, ...currentPosition() };
}

// A new run ends any comparison, so the one that was shared is set when its run is on screen.
useRun.subscribe(({ current }, previous) => {
  if (!current || current.opened === previous.current?.opened) return;
  const { selection, comparison } = current.opened.view ?? {};
  if (selection === "run") select(null);
  const shared = v.safeParse(comparisonSchema, comparison);
  if (shared.success) compare(shared.output);
});
