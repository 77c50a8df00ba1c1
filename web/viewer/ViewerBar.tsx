import { ChevronDown, ChevronUp, Columns2 } from "lucide-react";
import type { Step } from "#client";
import { prefer, usePreferences } from "../app/preferences.ts";
import { LineTally } from "../diff/LineTally.tsx";
import { StatusIcon, stepStatus } from "../run/StatusIcon.tsx";
import { nextChange, selectNextChange } from "../run/selection.ts";
import { shortName } from "../run/steps.ts";
import type { Current } from "../run/store.ts";
import { Choices } from "../ui/Choices.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { ExportMenu } from "./ExportMenu.tsx";
import type { View } from "./IrView.tsx";
import type { Shown } from "./shown.ts";

interface Props {
  current: Current;
  step: Step | undefined;
  shown: Shown | null;
  view: View;
  onView(view: View): void;
}

export function ViewerBar({ current: { run }, step, shown, view, onView }: Props) {
  const split = usePreferences((preferences) => preferences.split);
  const alignment = shown && !shown.missing && run.steps.length > 0 ? shown.alignment : null;
  const [before, after] = step ? ["Before", "After"] : ["Input", "Output"];
  return (
    <div className="bar viewer-bar">
      <div className="viewer-title">
        <StatusIcon kind={step ? stepStatus(step) : run.outcome} />
        <h2 className="clip" title={step && `Step ${step.id}: ${step.name} ${step.detail}`}>
          {step ? shortName(step) : "Whole run"} <span className="muted">{step?.detail}</span>
        </h2>
        {alignment &&
          (alignment.added + alignment.removed > 0 ? (
            <LineTally {...alignment} />
          ) : (
            <span className="tally muted">no change</span>
          ))}
        <span className="grow" />
        <IconButton
          icon={ChevronUp}
          label="Previous step with a change"
          disabled={!nextChange(run, step?.id ?? null, -1)}
          onClick={() => selectNextChange(-1)}
        />
        <IconButton
          icon={ChevronDown}
          label="Next step with a change"
          disabled={!nextChange(run, step?.id ?? null, 1)}
          onClick={() => selectNextChange(1)}
        />
      </div>
      <div className="viewer-controls">
        <Choices
          label="View"
          options={{ diff: "Diff", before, after, llvm: "LLVM IR" }}
          value={view}
          onChange={onView}
        />
        <span className="grow" />
        <IconButton
          icon={Columns2}
          label="Side by side"
          aria-pressed={split}
          disabled={view !== "diff"}
          onClick={() => prefer({ split: !split })}
        />
        <ExportMenu
          run={run}
          step={step}
          ir={shown?.[view === "before" ? "before" : "after"].text}
        />
      </div>
    </div>
  );
}
