import "../../common/check/check.css";
import type { Check, FunctionVerdict, Run, TimelineStep } from "#client";
import { plural } from "../../../base/format.ts";
import { Capped } from "../../../base/ui/Capped.tsx";
import { MAX_EFFORT } from "../../../session/checking.ts";
import { DifferenceView } from "../../common/check/DifferenceView.tsx";
import { StopText } from "../../common/check/StopText.tsx";
import { VerdictIcon, verdictLabel } from "../../common/check/Verdict.tsx";
import { StepLink } from "../../common/StepLink.tsx";
import { useCheckOf, useSession, useSessionState, useView } from "../../common/session.ts";
import { Evidence } from "./Evidence.tsx";

const ORDER = ["differs", "unknown", "same", "unchanged"];

function FunctionRow({
  run,
  item,
  step,
}: {
  run: Run;
  item: FunctionVerdict;
  step: TimelineStep | undefined;
}) {
  const here = item.steps.find((entry) => entry.step === step?.id);
  return (
    <div className="function-verdict" data-function={item.function}>
      <VerdictIcon kind={item.verdict} />
      <div>
        {item.function && (
          <>
            <code>@{item.function}</code>:{" "}
          </>
        )}
        {verdictLabel(item.verdict)}
        {item.verdict === "same" && ` on ${plural(item.inputs, "input")}`}
        {item.verdict === "same" && item.rounding && ", within rounding"}
        {item.difference && (
          <>
            {" "}
            after <StepLink run={run} id={item.difference.step} />
          </>
        )}
        {here &&
          here.inputs > 0 &&
          item.verdict !== "differs" &&
          (item.verdict !== "same" || here.inputs < item.inputs) && (
            <span className="muted"> · after the selected step, same on {here.inputs}</span>
          )}
        <Evidence run={run} item={item} />
      </div>
    </div>
  );
}

function Result({ run, check, step }: { run: Run; check: Check; step: TimelineStep | undefined }) {
  const { functions, reason } = check;
  const blamed = functions.find(({ difference }) => step && difference?.step === step.id);
  const shown = check.step === step?.id ? check : (blamed ?? check);
  const sorted = functions.toSorted((a, b) => ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict));
  return (
    <>
      {shown.difference && (
        <DifferenceView
          run={run}
          name={shown.function ?? ""}
          difference={shown.difference}
          from={shown.from}
        />
      )}
      {reason && !functions.some((item) => item.reason?.message === reason.message) && (
        <div className="function-verdict">
          <VerdictIcon kind="unknown" />
          <p>
            Not checked{functions.length > 0 && " to the end"}. <StopText stop={reason} />
          </p>
        </div>
      )}
      {(functions.length > 1 || !shown.difference) && (
        <Capped items={sorted} limit={30}>
          {(item) => <FunctionRow run={run} item={item} step={step} />}
        </Capped>
      )}
    </>
  );
}

export function CheckTab({ run, step }: { run: Run; step: TimelineStep | undefined }) {
  const { toggleChecking, checkHarder } = useSession();
  const check = useCheckOf(run);
  const [isOn] = useView("check");
  const effort = useSessionState((state) => state.check.effort);
  return (
    <div className="scroll checking">
      {check && <Result run={run} check={check} step={step} />}
      {isOn && !check && <p className="muted">Running the payload before and after…</p>}
      <footer>
        <label>
          <input type="checkbox" checked={isOn} onChange={toggleChecking} /> Check that each run
          computes the same
        </label>
        {isOn && check?.verdict !== "differs" && (
          <button
            type="button"
            className="link"
            disabled={effort >= MAX_EFFORT}
            onClick={checkHarder}
          >
            Try ten times as hard
          </button>
        )}
      </footer>
    </div>
  );
}
