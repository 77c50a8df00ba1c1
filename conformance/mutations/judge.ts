// What becomes of one mutant.
import { join } from "node:path";
import { describeCheck, type Engine } from "#client";
import { readTable } from "../measuring.ts";
import type { Native } from "../native/tools.ts";
import { confirm } from "../verdicts/confirm.ts";
import type { Draw } from "./draw.ts";
import { consult, type Opinion } from "./oracle.ts";
import { checkSteps } from "./steps.ts";

const LABELS = readTable(join(import.meta.dirname, "causes.tsv"));
const GROUNDS: Record<Opinion["kind"], string> = {
  equivalent: "equal after canonicalization",
  alike: "alike under mlir-runner",
  apart: "mlir-runner tells them apart",
  open: "mlir-runner cannot tell",
};

export interface Settings {
  effort: number;
  /** Confirms each "differs" natively too. */
  confirms: boolean;
}

export interface Judgement {
  outcome: "caught" | "missed" | "not checked" | "equivalent" | "left out";
  /** Who or what says so. */
  ground: string;
  /** It counts as a miss, and has no label. */
  isUnexamined: boolean;
  /** Those that were checked, without the mutant. */
  versions: string[];
  details: string[];
}

/**
 * A subject counts if Check calls it the same without the mutation: after its real steps, or else,
 * as when a step's promise can be broken, with the version to be mutated as the input.
 */
async function baseline(
  engine: Engine,
  { versions }: Draw,
  effort: number,
): Promise<string[] | string> {
  let reason = "";
  for (const chain of versions.length > 1 ? [versions, versions.slice(-1)] : [versions]) {
    const { found, run } = await checkSteps(engine, chain, effort);
    run.dispose();
    if (found.verdict === "same") return chain;
    reason = `${found.reason?.kind ?? found.verdict}: ${found.reason?.op ?? found.reason?.message.slice(0, 60)}`;
  }
  return reason;
}

export async function judge(
  engine: Engine,
  native: Native,
  drawn: Draw,
  settings: Settings,
): Promise<Judgement> {
  const versions = await baseline(engine, drawn, settings.effort);
  const leftOut = (ground: string): Judgement => ({
    outcome: "left out",
    ground,
    isUnexamined: false,
    versions: drawn.versions,
    details: [],
  });
  if (typeof versions === "string") return leftOut(versions);
  const { found, last, run } = await checkSteps(
    engine,
    [...versions, drawn.mutant.text],
    settings.effort,
  );
  const details = [`Check: ${describeCheck(found, run).slice(0, 400)}`];
  const confirmation =
    settings.confirms && found.difference
      ? await confirm(engine, native, run, found.function ?? "", found.difference)
      : undefined;
  run.dispose();
  if (!last?.changed) return leftOut("the mutation changes nothing");
  if (confirmation)
    details.push(`Confirmation: ${confirmation.by ?? "none"}: ${confirmation.detail}`);
  if (found.step === last.id) {
    const ground = confirmation ? `confirmed by ${confirmation.by ?? "nothing"}` : "differs";
    return { outcome: "caught", ground, isUnexamined: false, versions, details };
  }

  const opinion = await consult(native, versions, drawn.mutant.text, drawn.function, drawn.seed);
  details.push(`Oracle: ${opinion.kind}: ${opinion.detail}`);
  const [, , label, cause] =
    LABELS.find(([seed, digest]) => seed === `${drawn.seed}` && digest === drawn.digest) ?? [];
  if (label) details.push(`Label: ${label}: ${cause}`);
  const isEquivalent = label
    ? label === "equivalent"
    : opinion.kind === "equivalent" || opinion.kind === "alike";
  const lapse = found.verdict === "unknown" ? "not checked" : "missed";
  return {
    outcome: isEquivalent ? "equivalent" : lapse,
    ground: `${GROUNDS[opinion.kind]}${label ? `, labelled ${label}` : ""}`,
    isUnexamined: !isEquivalent && !label,
    versions,
    details,
  };
}
