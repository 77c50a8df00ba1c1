import { type Ending, notLoaded } from "../messages.ts";

/** How LLVM introduces its last words on standard error. */
const LAST_WORDS = /LLVM ERROR:.*|.*\nUNREACHABLE executed.*/s;

/** Thrown through the engine when a part of it cannot be had. */
export class NotLoadedError extends Error {}

/** Works out what happened from what the engine threw and the end of its standard error. */
export function endingOf(thrown: unknown, stderr: string, memoryGiB = 2): Ending {
  if (thrown instanceof NotLoadedError) return notLoaded(thrown);
  const { name = "", message = "", status } = thrown as Partial<Error> & { status?: number };
  const lastWords = LAST_WORDS.exec(stderr.split("\n").slice(-4).join("\n"))?.[0].trim();
  if (/out of memory|\bOOM\b|bad_alloc/.test(`${message} ${lastWords}`))
    return {
      type: "exhausted",
      message: `This needs more than the limit of ${memoryGiB} GiB of memory`,
    };
  if (/call stack size|too much recursion|stack overflow/i.test(message))
    return { type: "exhausted", message: "This nests or recurses too deeply for the stack" };
  if (name === "ExitStatus" && !lastWords) return { type: "exit", status: status ?? 1 };
  const abort = /^Aborted\((.*)\)/s.exec(message)?.[1];
  const cause = lastWords ?? (abort === undefined ? message : abort || "it aborted");
  return { type: "crash", message: `MLIR crashed: ${cause}` };
}
