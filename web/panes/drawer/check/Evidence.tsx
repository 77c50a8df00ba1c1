import { describeCoverage, describeGap, type FunctionVerdict, type Run } from "#client";
import { formatCount, plural } from "../../../base/format.ts";
import { StopText } from "../../common/check/StopText.tsx";
import { StepLink } from "../../common/StepLink.tsx";

/** What a function's verdict rests on, and what keeps it from meaning all that it seems to. */
export function Evidence({ run, item }: { run: Run; item: FunctionVerdict }) {
  const { verdict, inputs, dropped, coverage, from, rounding, externals, steps, reason } = item;
  const start = steps.findIndex(({ step }) => step === from) + 1;
  const unrun = verdict === "differs" ? [] : steps.slice(start).filter((step) => step.inputs === 0);
  const stopped = unrun.find((step) => step.reason);
  return (
    <ul className="muted">
      {reason && (
        <li>
          <StopText stop={reason} />
        </li>
      )}
      {from !== null && (
        <li>
          Checking began after <StepLink run={run} id={from} />
          {verdict !== "differs" && `, and found no difference on ${plural(inputs, "input")}`}.
        </li>
      )}
      {rounding && verdict !== "differs" && (
        <li>
          Floats round differently from <StepLink run={run} id={rounding.step} /> on:{" "}
          {describeGap(rounding)}.
        </li>
      )}
      {inputs > 0 && verdict !== "differs" && <li>{describeCoverage(coverage)}.</li>}
      {dropped > 0 && inputs > 0 && (
        <li>{plural(dropped, "more input")} dropped, on which the original is undefined.</li>
      )}
      {externals.length > 0 && (
        <li>
          Calls to {externals.map((name) => `@${name}`).join(", ")} are compared by their arguments,
          and any results are made up.
        </li>
      )}
      {inputs > 0 && unrun.length > 0 && (
        <li>
          Not run after {formatCount(unrun.length)} of the {plural(steps.length, "step")} that
          changed it, such as <StepLink run={run} id={(stopped ?? unrun[0])?.step ?? null} />
          {stopped?.reason ? (
            <>
              : <StopText stop={stopped.reason} />
            </>
          ) : (
            ", for lack of budget."
          )}
        </li>
      )}
    </ul>
  );
}
