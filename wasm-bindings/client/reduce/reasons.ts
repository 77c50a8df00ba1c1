// Many Transform ops give one message for any cause, and tell the cause only to their debug log.
import type { Document } from "../document.ts";
import type { Run } from "../run.ts";
import { type Failure, failuresOf } from "./failures.ts";

/** These log what any step does. A name with a colon is left out, and all others are on. */
const GENERAL = [
  ...["dialect", "dialect-conversion", "greedy-rewriter", "mlir-asm-printer", "mlircontext"],
  ...["pass-manager", "pattern-application", "transform-dialect"],
];
/** A message that quotes an op, or goes on after a colon, has its reason. */
const BARE = /^failed to [^':]*$|failed( to apply)?$/;
/** A line's tag and its words, up to any IR or number that it quotes. */
const WORDING = /^\[[^\]\n]+\][\p{L} :>-]*/gmu;
/** The very last line often says only that an analysis failed. */
const LINES = 2;

export function givesNoReason(stepName: string | undefined, { message }: Failure): boolean {
  return !!stepName?.startsWith("transform.") && BARE.test(message);
}

export function withDebugLog({ document, prepared }: Run): Document {
  const flag = `--debug-only=${GENERAL.map((type) => `${type}:`)}`;
  return { ...document, flags: `${prepared?.flags ?? document.flags} ${flag}` };
}

/** The last that the failing step has logged. A build without assertions logs nothing. */
export function reasonIn(logged: Run, { signature }: Failure): string[] {
  const failure = failuresOf(logged).find((found) => found.signature === signature);
  const lines = logged.steps[failure?.step ?? -1]?.printed.match(WORDING) ?? [];
  return lines.slice(-LINES).map((line) => line.trimEnd());
}
