import { setView } from "../app/view.ts";
import type { Command } from "../palette/commands.ts";
import { showCheck, toggleChecking } from "./store.ts";

export const CHECK_COMMANDS: Command[] = [
  { title: "Check: does it still compute the same?", run: showCheck },
  { title: "Turn checking off or on", run: toggleChecking },
  { title: "Run a function at this step", run: () => setView("tab", "Run") },
];
