import { describeMismatch, type Run, type TimelineStep } from "#client";
import { shorten } from "../../../base/format.ts";
import { ReduceButton } from "../../common/ReduceButton.tsx";
import { StepLink } from "../../common/StepLink.tsx";
import { useCheckOf, useSession } from "../../common/session.ts";

/** Above the diff of a step that changed what a function computes, or that may have. */
export function CheckRemark({ run, step }: { run: Run; step: TimelineStep }) {
  const { showCheck, reduce } = useSession();
  const check = useCheckOf(run);
  const blamed = check?.functions.find(({ difference }) => difference?.step === step.id);
  const details = (
    <button type="button" className="link" onClick={showCheck}>
      Show the input
    </button>
  );
  const difference = blamed?.difference;
  if (difference)
    return (
      <p className="remark">
        <span className="tone-error">Changes what it computes:</span> in{" "}
        <code>@{blamed.function}</code>, {shorten(describeMismatch(difference), 300)}.{" "}
        {difference.promise !== null && `${difference.promise}. `}
        {details} <ReduceButton keeps="this difference" onClick={() => reduce(difference)} />
      </p>
    );
  if (!check?.difference?.suspects.includes(step.id)) return null;
  return (
    <p className="remark">
      <span className="tone-warning">May change what it computes:</span> this IR could not be run,
      and that after <StepLink run={run} id={check.step} /> differs. {details}
    </p>
  );
}
