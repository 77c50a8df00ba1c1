import { Undo2 } from "lucide-react";
import { IconButton } from "../ui/IconButton.tsx";
import { undo, useDocument } from "./store.ts";

export function UndoButton() {
  const last = useDocument((state) => state.replaced.at(-1));
  return (
    last && <IconButton icon={Undo2} label={`Go back to before “${last.label}”`} onClick={undo} />
  );
}
