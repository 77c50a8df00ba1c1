import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Message } from "#client";
import { fix } from "../document/store.ts";
import { suppressedSteps } from "../run/steps.ts";
import type { Current } from "../run/store.ts";
import { shorten } from "../ui/format.ts";
import { wordAt } from "./positions.ts";

const MAX_UNDERLINES = 500;
const MAX_TOOLTIP_LENGTH = 600;

export function underlines(text: Text, source: string, { run, survey }: Current): Diagnostic[] {
  const hidden = suppressedSteps(run).flatMap((step) =>
    step.failures.map(
      (failure): Message => ({
        ...failure,
        severity: "warning",
        message: `Suppressed: ${failure.message}`,
      }),
    ),
  );
  const breaker = run.steps[survey.breaker ?? -1];
  const broke = breaker && survey.steps.get(breaker.id)?.brokeIR;
  if (broke)
    hidden.push({ ...broke, ...breaker.place, message: `Makes the IR invalid: ${broke.message}` });

  const found = new Map<string, Diagnostic>();
  for (const message of [...run.diagnostics, ...hidden]) {
    if (message.source !== source || message.line === null) continue;
    if (found.size === MAX_UNDERLINES) break;
    found.set(`${message.line}:${message.column}:${message.message}`, {
      ...wordAt(text, message),
      severity:
        message.severity === "error" || message.severity === "warning" ? message.severity : "info",
      message: shorten(message.message, MAX_TOOLTIP_LENGTH),
      actions: message.fixes.map((repair) => ({
        name: repair.title,
        apply: () => fix(run.document, repair),
      })),
    });
  }
  return [...found.values()];
}
