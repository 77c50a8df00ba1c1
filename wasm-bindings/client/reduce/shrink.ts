// Takes the core's candidates in turn, and keeps each that the judge accepts. The search itself is
// core/reduce/Search.cpp.
import { askEach, EngineError } from "../ask.ts";
import { type Document, weightsInUse } from "../document.ts";
import type { Lane } from "../lane.ts";
import type { FileBytes, Job } from "../messages.ts";
import type { Answer, Command, Request } from "../protocol.ts";
import type { Bearing, Proposal } from "../schemas/reduce.ts";
import type { Finding, Judge } from "./judge.ts";

export interface ReduceProgress {
  /** The smallest document so far. */
  best: Document;
  /** How many have been run. */
  tried: number;
  /** What it is trying to have less of, such as "ops". */
  what: string;
}

export interface Setting {
  lane: Lane;
  judge: Judge;
  inputOnly: boolean;
  signal: AbortSignal | undefined;
  onProgress: ((progress: ReduceProgress) => void) | undefined;
}

type Candidate = Extract<Proposal, { type: "candidate" }>;

/** Those after one that is kept are made in vain, so only small ones come many at a time. */
const BATCH = { most: 16, characters: 50_000 };

/** To change and print IR, the names of weights are as good as their data. */
export function filesFor({ weights }: Document): FileBytes[] {
  return weights ? [{ name: ".weights", data: "" }] : [];
}

/** The items up to any crash, as a half-reduced op may crash its own verifier or printer. */
export async function askUntilCrash<C extends Command>(
  { lane, signal }: Pick<Setting, "lane" | "signal">,
  request: Request<C> & { document: Document },
): Promise<Answer<C>[]> {
  const files = filesFor(request.document);
  const items: Answer<C>[] = [];
  try {
    await askEach(lane, { request, files } as Job<C>, { signal }, (item) => items.push(item));
  } catch (error) {
    if (!(error instanceof EngineError) || error.stopped || error.unavailable) throw error;
  }
  return items;
}

/** A document from the core, with the weights of the one that it was made from. */
export function withWeightsOf({ weights }: Document, made: Document): Document {
  return weightsInUse({ ...made, weights }) ? { ...made, weights } : made;
}

/** The line that a failure points at, with the column. */
function placeAtFault({ document, failure }: Finding): string | undefined {
  if (!failure || !("source" in failure.cause)) return undefined;
  const { source, line, column } = failure.cause;
  const text = document.files.find(({ name }) => name === source)?.text ?? document.payload;
  return `${column}:${text.split("\n")[(line ?? 0) - 1]}`;
}

export class Shrinking {
  best: Finding;
  readonly #setting: Setting;
  /** Even one that was kept is not tried again, so the search cannot go in circles. */
  readonly #seen = new Set<string>();

  constructor(setting: Setting, start: Finding) {
    this.#setting = setting;
    this.best = start;
  }

  /** Until nothing more can be gained. `best` stands however this ends. */
  async run(): Promise<void> {
    const zeros = { reduction: 0, source: 0, size: 0, end: 0, variant: 0 };
    let from: Bearing | null = { ...zeros, hasGained: false, printed: [] };
    while (from) from = await this.#tryBatch(from);
  }

  async #tryBatch(from: Bearing): Promise<Bearing | null> {
    const { document, failure } = this.best;
    const cause = failure?.step === null ? failure.cause : undefined;
    const proposals = await askUntilCrash<"propose">(this.#setting, {
      command: "propose",
      document,
      from,
      most: Math.min(BATCH.most, Math.ceil(BATCH.characters / (document.payload.length + 1))),
      inputOnly: this.#setting.inputOnly,
      unverified: cause && "source" in cause ? cause.source : null,
    });
    let next: Bearing | null = null;
    for (const proposal of proposals) {
      if (proposal.type !== "candidate") next = proposal.type === "end" ? null : proposal.skip;
      else if (await this.#isKept(proposal)) return proposal.ifKept;
    }
    return next;
  }

  async #isKept({ document: made, digest, isSame, what, isBlind }: Candidate): Promise<boolean> {
    const { judge, signal, onProgress } = this.#setting;
    const { best } = this;
    if (isSame) return true;
    if (this.#seen.has(digest)) return false;
    this.#seen.add(digest);
    const found = await judge.find(withWeightsOf(best.document, made), best, signal);
    // With lines deleted at random, many another line gives the same syntax error.
    if (found && (!isBlind || placeAtFault(found) === placeAtFault(best))) this.best = found;
    onProgress?.({ best: this.best.document, tried: judge.tried, what });
    return this.best !== best;
  }
}
