import { describeEnding } from "./ask.ts";
import { MAX_PRINTED_CHARACTERS } from "./limits.ts";
import type { Ending, JobEvent } from "./messages.ts";
import type { Begin, End, Message, Point, Prepared, RunEvent, State } from "./protocol.ts";
import { RunRecord } from "./record.ts";
import { type Diagnostic, Timeline, type TimelineStep } from "./timeline.ts";

/** A step of a run. */
export interface Step extends TimelineStep, Begin, Pick<End, "relocated" | "changedItself"> {
  depth: number;
  children: number[];
  /** It failed silenceably, and native mlir-opt says nothing of that. */
  suppressed: boolean;
  /** It ran on the clone of an alternative that was then thrown away. */
  rolledBack: boolean;
  milliseconds: number;
  /** The silenceable failures that began here, reported in the end or not. */
  failures: Message[];
}

export function isRunStep(step: TimelineStep): step is Step {
  return "children" in step;
}

export const LEFT_DANGLING = "It left a use of a value that it had erased";

const CALLS = new Set([
  "transform.include",
  "transform.foreach_match",
  "transform.collect_matching",
]);

/** What is known of a run so far. It is built from the engine's events, and only grows. */
export abstract class Trace extends Timeline<Step> {
  /** The final IR, when the outcome is ok. */
  output: string | null = null;
  /** If several chunks run in turn, those whose IR is in the output, in its order. */
  readonly outputChunks: number[] = [];
  prepared: Prepared | null = null;
  /** The latest moment that the run is known to reach. */
  lastPoint: Point | null = null;
  /** Each payload that it went through, with the number of steps that had begun by then. */
  readonly states: (State & { begun: number })[] = [];
  readonly record = new RunRecord();

  readonly #open: Step[] = [];
  readonly #seen = new Map<string, Diagnostic>();
  readonly #decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  #printedCharacters = 0;
  #corrupter: Step | undefined;

  /** The innermost step that is running, or the one to blame if the run was cut short. */
  get activeStep(): Step | undefined {
    return (this.outcome !== "running" && this.#corrupter) || this.#open.at(-1);
  }

  /** The innermost step of the last failure that nothing dropped. */
  get lastFailure(): Step | undefined {
    return this.steps.findLast(
      ({ status, suppressed, matcher }) => status !== "ok" && !suppressed && !matcher,
    );
  }

  /** The step since which the IR has used a value that no longer exists. Anything may happen next. */
  get corrupter(): Step | undefined {
    return this.#corrupter;
  }

  protected follow(event: JobEvent<"run">): void {
    if (event.type === "write")
      this.#print(this.#decoders[event.stream].decode(event.bytes, { stream: true }));
    if (event.type !== "item" || event.item.type === "checkpoint") return;
    if (this.record.weights.take(event.item, event.bytes)) return;
    if (event.bytes) this.record.append(event.bytes);
    this.#take(event.item);
  }

  #take(event: RunEvent): void {
    switch (event.type) {
      case "prepared":
        this.prepared = event;
        break;
      case "begin":
        this.#begin(event);
        break;
      case "end": {
        const { type: _, dangling, ...fields } = event;
        const step = Object.assign(this.#open.pop() as Step, fields);
        if (step.changed) this.#corrupter = dangling ? (this.#corrupter ?? step) : undefined;
        this.#reach({ step: step.id, side: "after" });
        if (step.name === "transform.alternatives") this.#markRolledBack(step);
        break;
      }
      case "suppressed":
        for (const id of event.steps) (this.steps[id] as Step).suppressed = true;
        break;
      case "diagnostic":
        this.#report(event.diagnostic, event.step);
        break;
      case "state":
        this.states.push({ step: event.step, digest: event.digest, begun: this.steps.length });
        break;
      case "chunkDone":
        this.outputChunks.push(event.chunk);
        break;
      case "result":
        this.outcome = event.outcome;
        this.output = event.output;
        for (const step of this.#open) step.status = "stopped";
        if (this.#corrupter)
          this.#blame(this.#corrupter, LEFT_DANGLING, event.outcome === "ok" ? "warning" : "error");
        // Bad option values and --verify-diagnostics are told only to standard error.
        if (event.outcome === "error" && !this.#saidWhy()) {
          const said = this.printed.trim();
          this.printed = "";
          if (said) this.#blame(undefined, said);
          else this.#blame(this.lastFailure, "mlir-opt failed without saying why");
        }
        break;
    }
  }

  protected conclude(ending: Ending, timeoutSeconds: number): void {
    if (ending.type === "done" || this.outcome !== "running") return;
    // --help and --version end that way.
    if (ending.type === "exit" && ending.status === 0) {
      this.outcome = "ok";
      return;
    }
    if (ending.type === "unavailable") {
      this.outcome = ending.type;
      for (const step of this.#open.splice(0)) step.status = "stopped";
      this.#corrupter = undefined;
      this.#blame(undefined, ending.message, "error", "engine");
      return;
    }
    const status = ending.type === "timeout" || ending.type === "stopped" ? ending.type : "crash";
    this.outcome = ending.type === "exhausted" ? "refused" : status;
    for (const step of this.#open) step.status = status;
    const step = this.activeStep;
    const reason = describeEnding(ending, timeoutSeconds);
    if (!step || step.after === null) {
      this.#blame(step, reason, "error", "payload");
      return;
    }
    step.status = status;
    this.#blame(step, `${LEFT_DANGLING}, and then ${reason}`);
  }

  #blame(
    step: Step | undefined,
    reason: string,
    severity: Message["severity"] = "error",
    source = "flags",
  ): void {
    const message = step ? `${step.name}: ${reason}` : reason;
    const place = step?.place ?? { source, line: null, column: null };
    this.#report({ severity, message, ...place, notes: [], fixes: [] }, step?.id ?? null);
  }

  /** Some Transform ops fail with a remark. */
  #saidWhy(): boolean {
    return this.diagnostics.some(
      ({ severity, step }) => severity === "error" || this.steps[step ?? -1]?.failures.length,
    );
  }

  #begin(begin: Begin): void {
    const step: Step = {
      ...begin,
      depth: this.#open.length,
      children: [],
      status: "running",
      suppressed: false,
      rolledBack: false,
      changed: false,
      relocated: false,
      changedItself: false,
      milliseconds: 0,
      after: null,
      failures: [],
      diagnostics: [],
      printed: "",
    };
    this.activeStep?.children.push(step.id);
    this.steps.push(step);
    this.#open.push(step);
    this.#reach({ step: step.id, side: "before" });
  }

  #reach(point: Point): void {
    this.lastPoint = point;
    this.record.reach(point);
  }

  /** All rounds but the last were thrown away, and the last too if it failed. */
  #markRolledBack(alternatives: Step): void {
    const children = alternatives.children.map((id) => this.steps[id] as Step);
    const last = children.at(-1);
    const kept = last?.status === "ok" ? children.find((c) => c.round === last.round) : undefined;
    for (const step of this.steps.slice(alternatives.id + 1, kept?.id)) step.rolledBack = true;
  }

  #report(message: Message, id: number | null): void {
    const step = id === null ? undefined : this.steps[id];
    const stack: Diagnostic["stack"] = [];
    for (let at = step; at && at.parent !== null; ) {
      at = this.steps[at.parent] as Step;
      if (CALLS.has(at.name))
        stack.push({ ...at.place, step: at.id, name: at.name, detail: at.detail });
    }
    const key = JSON.stringify([message, stack.map((call) => [call.source, call.line])]);
    let diagnostic = this.#seen.get(key);
    if (!diagnostic) {
      diagnostic = { ...message, step: id, count: 0, stack };
      this.#seen.set(key, diagnostic);
      this.diagnostics.push(diagnostic);
    }
    diagnostic.count++;
    if (step && !step.diagnostics.includes(diagnostic)) step.diagnostics.push(diagnostic);
  }

  #print(text: string): void {
    if (this.#printedCharacters > MAX_PRINTED_CHARACTERS) return;
    this.#printedCharacters += text.length;
    const cut = this.#printedCharacters > MAX_PRINTED_CHARACTERS;
    (this.activeStep ?? this).printed += cut ? "\n[The rest is too long to keep.]\n" : text;
  }
}
