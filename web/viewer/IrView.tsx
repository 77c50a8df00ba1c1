import { usePreferences } from "../app/preferences.ts";
import { DiffView } from "../diff/DiffView.tsx";
import { LlvmView } from "./LlvmView.tsx";
import type { Shown } from "./shown.ts";

export type View = "diff" | "before" | "after" | "llvm";

export function IrView({ shown, view }: { shown: Shown; view: View }) {
  const split = usePreferences((preferences) => preferences.split);
  if (view === "llvm") return <LlvmView inspection={shown.after.inspection} />;
  if (view !== "diff") return <DiffView texts={shown} layout={view} />;
  const same = shown.alignment.renaming === null;
  return <DiffView texts={shown} layout={split && !same ? "split" : "unified"} />;
}
