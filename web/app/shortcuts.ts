import { pickFiles, saveDocument } from "../document/files.ts";
import { selectNextChange } from "../run/selection.ts";
import { runNow, stopRun } from "../run/store.ts";

const WITH_MODIFIER: Record<string, () => void> = {
  Enter: runNow,
  ".": stopRun,
  s: saveDocument,
  o: pickFiles,
};

/** With the focus on nothing that uses them, the arrow keys belong to the timeline. */
function lendToTimeline({ key, target }: KeyboardEvent): boolean {
  if (key !== "ArrowUp" && key !== "ArrowDown") return false;
  if (!(target as Element).matches("body, .toolbar > button")) return false;
  const steps = document.querySelector<HTMLElement>(".timeline [role=tree]");
  steps?.focus();
  steps?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  return true;
}

/** The keys that work wherever the focus is. */
export function onShortcut(event: KeyboardEvent): void {
  const modified = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
  const action = modified ? WITH_MODIFIER[event.key] : undefined;
  if (action) action();
  else if (event.key === "F8") selectNextChange(event.shiftKey ? -1 : 1);
  else if (!lendToTimeline(event)) return;
  event.preventDefault();
  event.stopPropagation();
}
