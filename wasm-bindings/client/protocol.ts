// The types of what the client asks and the core answers. ./schemas defines them.
import type * as v from "valibot";
import type { checkCommands } from "./schemas/check.ts";
import type { documentCommands } from "./schemas/document.ts";
import type { flagsCommands } from "./schemas/flags.ts";
import type { inspectCommands } from "./schemas/inspect.ts";
import type { languageCommands } from "./schemas/language.ts";
import type { logCommands } from "./schemas/log.ts";
import type { reduceCommands } from "./schemas/reduce.ts";
import type { replayCommands } from "./schemas/replay.ts";
import type { runCommands } from "./schemas/run.ts";
import type { viewsCommands } from "./schemas/views.ts";
import type { weightsCommands } from "./schemas/weights.ts";

export type * from "./schemas/check.ts";
export type * from "./schemas/common.ts";
export type * from "./schemas/flags.ts";
export type * from "./schemas/inspect.ts";
export type * from "./schemas/language.ts";
export type * from "./schemas/replay.ts";
export type * from "./schemas/run.ts";
export type * from "./schemas/views.ts";

type Commands = typeof checkCommands &
  typeof documentCommands &
  typeof flagsCommands &
  typeof inspectCommands &
  typeof languageCommands &
  typeof logCommands &
  typeof reduceCommands &
  typeof replayCommands &
  typeof runCommands &
  typeof viewsCommands &
  typeof weightsCommands;

export type Command = keyof Commands;
/** All of a request but its command. */
export type Fields<C extends Command> = v.InferInput<Commands[C]["request"]>;
export type Request<C extends Command> = { command: C } & Fields<C>;
/** One item of a command's answer. */
export type Answer<C extends Command> = v.InferOutput<Commands[C]["answer"]>;

export type CoreEvent<C extends Command = Command> =
  | { type: "item"; item: Answer<C>; bytes?: Uint8Array }
  /** The question has no answer. */
  | { type: "failed"; message: string }
  /** The last event of every request. */
  | { type: "done" };
