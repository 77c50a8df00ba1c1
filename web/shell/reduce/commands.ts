import type { Command } from "../../panes/common/command.ts";
import { failuresOnScreen } from "../../session/reducing.ts";
import { documentRun } from "../../session/state.ts";

export const REDUCE_COMMANDS: Command[] = [
  {
    title: "Reduce, keeping the failure",
    run: (session) => session.reduce(),
    when: (state) => failuresOnScreen(state).length > 0,
  },
  {
    title: "Reduce, keeping an op or a text in the output",
    run: (session) => session.askWhatToKeep(),
    when: (state) => documentRun(state)?.run.outcome === "ok",
  },
];
