// A document and what came of it, as Markdown for an issue. Whatever a user wrote goes inside
// code marks that it cannot close, so none of it is read as markup or as a mention.
import { type Document, isReduced, MLIR_VERSION, weightsInUse } from "#client";
import { GITHUB_COMMENT, GITHUB_LINK } from "./places.ts";

export interface Account {
  document: Document;
  /** Null leaves the link out. */
  url: string | null;
  /** In the page's own words, such as "Failed". */
  outcome: string;
  /** The run's diagnostics, as a compiler prints them, and any miscompile. */
  messages: string;
  step: {
    id: number;
    name: string;
    /** What the diff is of, if not of the step's own change. `how` is in the page's own words. */
    against?: { how: string; name: string };
    diff: string;
  } | null;
  /** From the input to the output, when no step is selected. */
  wholeDiff?: string;
}

/** A longer text is folded, so that the issue stays readable. */
const MAX_OPEN_LINES = 40;

function ticksAround(text: string, least: number): string {
  let length = least;
  for (const [run] of text.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return "`".repeat(length);
}

function code(text: string): string {
  const ticks = ticksAround(text, 1);
  const line = text.replace(/\s/g, " ");
  return `${ticks}${/^[^ `](.*[^ `])?$/.test(line) ? line : ` ${line} `}${ticks}`;
}

function block(caption: string, language: string, text: string): string[] {
  if (text.trim() === "") return [];
  const ticks = ticksAround(text, 3);
  const fenced = `${ticks}${language}\n${text.trimEnd()}\n${ticks}`;
  const lines = fenced.split("\n").length - 2;
  if (lines <= MAX_OPEN_LINES) return [caption, fenced];
  return [caption, `<details><summary>${lines} lines</summary>`, fenced, "</details>"];
}

function stepParts({ id, name, against, diff }: NonNullable<Account["step"]>): string[] {
  const caption = `**Step ${id}**, ${code(name)}${against ? `: ${against.how} ${code(against.name)}` : ""}`;
  return diff === "" ? [caption] : block(caption, "diff", diff);
}

function linkParts(url: string): string[] {
  if (url.length <= GITHUB_LINK.limit) return [`[Step through it in MLIR Explorer](<${url}>)`];
  const summary = "Step through it in MLIR Explorer: paste this into the address bar";
  return [`<details><summary>${summary}</summary>`, `\`\`\`text\n${url}\n\`\`\``, "</details>"];
}

/** Those of a reduced document, whose RUN lines are all for stock tools. */
function commandsOf(document: Document): string {
  if (!isReduced(document) || document.flags.trim() !== "") return "";
  const lines = document.payload.match(/(?<=^\/\/ RUN: ).*/gm) ?? [];
  return lines
    .map((line) => line.replace("%s", "reduced.mlir"))
    .join("\n")
    .replace(/%(mlir_\w+_utils)/g, "$LLVM_LIB/lib$1.so");
}

export function toMarkdown(account: Account): string {
  const { document, url, outcome, messages, step, wholeDiff = "" } = account;
  const { payload, schedule, flags, files, chunk } = document;
  const parts = [
    `**${outcome}** with MLIR ${MLIR_VERSION}.`,
    ...block("**Command**", "sh", commandsOf(document)),
    ...block("**Flags**", "text", flags),
    ...block(`**Payload**${chunk === null ? "" : `, chunk ${chunk + 1}`}`, "mlir", payload),
    ...(weightsInUse(document)
      ? ["The payload has names in the place of the model's weights."]
      : []),
    ...block("**Schedule**", "mlir", schedule),
    ...files.flatMap(({ name, text }) => block(`**File** ${code(name)}`, "mlir", text)),
    ...block("**Messages**", "text", messages),
    ...(step ? stepParts(step) : block("**Whole run**", "diff", wholeDiff)),
  ];
  const link = url === null ? [] : linkParts(url);
  // A link that takes the comment past its limit would keep the rest from being posted.
  const fits = (all: string[]): boolean => all.join("\n\n").length < GITHUB_COMMENT.limit;
  if (fits([...parts, ...link]) || !fits(parts)) parts.push(...link);
  return `${parts.join("\n\n")}\n`;
}
