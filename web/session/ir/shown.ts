// The two texts that the viewer shows, and how they are fetched.
import {
  type Engine,
  EngineError,
  GAPS,
  gapOf,
  type Inspection,
  Log,
  type Point,
  type Printing,
  type Replays,
  Run,
  type TimelineStep,
} from "#client";
import { alignWithItself, type Differ, type Side, type Texts } from "./alignment.ts";

/** What the viewer shows in place of the selected step's own change. */
export type Comparison =
  /** Against the IR after another step, of this run or of the pinned one. */
  | { kind: "steps" | "pinned"; base: number }
  | { kind: "rewrite"; attempt: number; key?: string; name: string };

/** The name of a fold or an erasure has its op already. */
export function titleOfRewrite({ name, op }: { name: string; op: string }): string {
  return [`fold ${op}`, `erase dead ${op}`].includes(name) ? name : `${name} on ${op}`;
}

/** What fetching takes. */
interface Means {
  engine: Engine;
  differ: Differ;
  signal: AbortSignal;
}

interface RunSource {
  run: Run;
  /** Lines in the answers of these are lines of this text, however it is printed. */
  replays: Replays;
}

type Source = RunSource | { run: Log; replays: Log["replays"] };

/** Where in which run or log a text is from. */
export type Origin = Point & Source;
export type RunOrigin = Point & RunSource;

export function isOfRun(origin: Origin | null | undefined): origin is RunOrigin {
  return origin?.run instanceof Run;
}

export interface IrText {
  text: string;
  inspection: Inspection;
  /** Null for a text that is at no step's edge: a run's output, or one inside a pass. */
  origin: Origin | null;
}

export interface Shown extends Texts, Record<Side, IrText> {
  /** Why there is no IR after the step. Both sides are then the IR before it. */
  missing: string | null;
}

export function fileNameOf({ origin }: IrText, extension: string): string {
  return `${origin ? `${origin.side}-step-${origin.step}` : "ir"}.${extension}`;
}

/** A text that no record has, so that it is inspected by reading it back. */
function looseText(text: string, { engine }: Means): IrText {
  return { text, inspection: engine.inspect(text), origin: null };
}

function textOf(origin: Origin, text: string, { engine }: Means): IrText {
  const inspection = isOfRun(origin) ? origin.replays.inspect(origin) : engine.inspect(text);
  return { text, inspection, origin };
}

const LARGE_TEXT = 2 ** 20;

/** A large text gets a task of its own, so that keys are heard in between. */
async function linesOf(text: string): Promise<string[]> {
  if (text.length > LARGE_TEXT) await new Promise((resolve) => setTimeout(resolve));
  return text.split("\n");
}

async function compose(
  before: IrText,
  after: IrText,
  means: Means,
  missing: string | null = null,
): Promise<Shown> {
  const [a, b] = [before.text.trimEnd(), after.text.trimEnd()];
  const alignment = a === b ? null : await means.differ.align(a, b, means.signal);
  const afterLines = await linesOf(b);
  return {
    before,
    after,
    lines: { before: a === b ? afterLines : await linesOf(a), after: afterLines },
    alignment: alignment ?? alignWithItself(afterLines.length),
    missing,
  };
}

async function textAt(origin: Origin, means: Means): Promise<IrText> {
  const { replays, step, side } = origin;
  const [text = ""] = await replays.texts([{ step, side }], { signal: means.signal, urgent: true });
  return textOf(origin, text, means);
}

/** The last that is known of a step: the IR after it, or before it if it did not end. */
function endOf(source: Source, step: TimelineStep): Origin {
  return { ...source, step: step.id, side: step.after === null ? "before" : "after" };
}

async function showStep(source: Source, step: TimelineStep, means: Means): Promise<Shown> {
  const start: Point = { step: step.id, side: "before" };
  const end: Point = { step: step.id, side: "after" };
  let missing =
    step.status === "running" ? "This step is still running." : "This step did not end.";
  const gap = gapOf(step);
  if (gap) missing = GAPS[gap];
  else if (step.after !== null) {
    try {
      const [before = "", after = ""] = await source.replays.texts([start, end], {
        signal: means.signal,
        urgent: true,
      });
      return await compose(
        textOf({ ...source, ...start }, before, means),
        textOf({ ...source, ...end }, after, means),
        means,
      );
    } catch (error) {
      if (!(error instanceof EngineError) || error.stopped || error.unavailable) throw error;
      missing = `The IR after this step could not be printed: ${error.message}`;
    }
  }
  const before = await textAt({ ...source, ...start }, means);
  return compose(before, before, means, missing);
}

const isInPieces = ({ document, prepared }: Run): boolean =>
  document.chunk === null && !!prepared?.chunks.length;

async function outputOf({ run, replays }: RunSource, means: Means): Promise<IrText | null> {
  if (run.output === null) return null;
  // What mlir-opt printed has external resources too, which would shift a later chunk's lines.
  const isAsPrinted = replays === run.replays && !isInPieces(run);
  const text = isAsPrinted ? run.output : await replays.output(means.signal);
  return { text, inspection: replays.inspect(null), origin: null };
}

export function describeChunk({ prepared }: Run, chunk: number): string {
  return `Chunk ${chunk + 1}, line ${prepared?.chunks[chunk]}`;
}

/** `chunks` are those that the text holds, which the engine has joined with markers. */
function withHeadings(shown: Shown, run: Run, chunks: number[]): Shown {
  const starts = [1];
  shown.lines.after.forEach((line, index) => {
    if (line === "// -----") starts.push(index + 2);
  });
  const headings = chunks.map(
    (chunk, nth) => [starts[nth] ?? 0, describeChunk(run, chunk)] as const,
  );
  return { ...shown, headings: new Map(headings) };
}

async function showLog(log: Log, means: Means): Promise<Shown | null> {
  const [first, last] = [log.wholeText("before"), log.wholeText("after")];
  if (!first || !last) return null;
  return compose(looseText(first, means), looseText(last, means), means);
}

async function showRun(source: RunSource, means: Means): Promise<Shown | null> {
  const { run } = source;
  const output = await outputOf(source, means);
  // Each chunk has an input of its own, so all of them together have none to compare with.
  const inPieces = isInPieces(run);
  if (output && inPieces)
    return withHeadings(await compose(output, output, means), run, run.outputChunks);
  if (output && run.steps.length === 0) return compose(output, output, means);
  const { lastPoint } = run;
  if (!lastPoint) return null;
  const input = await textAt({ ...source, step: 0, side: "before" }, means);
  if (inPieces || run.outcome === "running") {
    const missing =
      run.outcome === "running" ? "The run is still going." : "The run has no output.";
    const shown = await compose(input, input, means, missing);
    return inPieces ? withHeadings(shown, run, [run.steps[0]?.chunk ?? 0]) : shown;
  }
  const last = await textAt({ ...source, ...lastPoint }, means).catch((error) => {
    if (!(error instanceof EngineError) || error.stopped || error.unavailable) throw error;
    return error;
  });
  if (last instanceof EngineError) {
    const missing = `The last IR of the run could not be printed: ${last.message}`;
    return output ? compose(input, output, means) : compose(input, input, means, missing);
  }
  // Flags can make the output differ from the IR after the last step.
  return compose(input, !output || output.text.trim() === last.text.trim() ? last : output, means);
}

export interface Subject extends Printing {
  run: Run | Log;
  /** Undefined for the run as a whole. */
  step: TimelineStep | undefined;
  comparison: Comparison | null;
  pinned: Run | null;
  /** Runs and steps are updated in place, so what matters about their progress is spelled out. */
  progress: string;
}

/** Null when the run has no IR to show, as after a syntax error. */
export async function show(
  subject: Subject,
  tools: Omit<Means, "signal">,
  signal: AbortSignal,
): Promise<Shown | null> {
  const { run, step, comparison, pinned } = subject;
  const means = { ...tools, signal };
  const printed = (of: Run): RunSource => ({ run: of, replays: of.replaysAs(subject) });
  // A log's IR is shown as it was printed.
  const sourceOf = (of: Run | Log): Source =>
    of instanceof Log ? { run: of, replays: of.replays } : printed(of);
  if (!step) return run instanceof Log ? showLog(run, means) : showRun(printed(run), means);
  const source = sourceOf(run);
  if (comparison?.kind === "rewrite" && run instanceof Run) {
    const found = await printed(run).replays.rewriteTexts(step.id, comparison, means.signal);
    // A link of format 1 has no key, and its number may lead to another rewrite.
    if (titleOfRewrite(found) !== comparison.name)
      throw new EngineError(
        "The step's rewrites came in another order. Choose it again in Rewrites",
      );
    const { before, after } = found;
    return compose(looseText(before, means), looseText(after, means), means);
  }
  const baseRun = comparison?.kind === "pinned" ? pinned : run;
  const base = comparison && "base" in comparison && baseRun?.steps[comparison.base];
  if (!baseRun || !base) return showStep(source, step, means);
  const before = await textAt(endOf(sourceOf(baseRun), base), means);
  return compose(before, await textAt(endOf(source, step), means), means);
}
