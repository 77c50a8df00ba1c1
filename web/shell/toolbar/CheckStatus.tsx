import "../../panes/common/check/check.css";
import { describeCheck } from "#client";
import { plural, shorten } from "../../base/format.ts";
import { VerdictIcon, verdictLabel } from "../../panes/common/check/Verdict.tsx";
import { useCheckOf, useSession, useSessionState, useView } from "../../panes/common/session.ts";
import { shortName } from "../../session/model/steps.ts";
import { documentRun } from "../../session/state.ts";

/** The verdict, in the toolbar. */
export function CheckStatus() {
  const { showCheck } = useSession();
  const run = useSessionState((state) => documentRun(state)?.run);
  const check = useCheckOf(run);
  const [isOn] = useView("check");
  if (!run) return null;
  const kind = isOn ? (check?.verdict ?? "checking") : "off";
  const blamed = run.steps[check?.step ?? -1];
  return (
    <output className="check-status" aria-label="Check" data-verdict={kind}>
      <button
        type="button"
        className="button"
        title={check ? shorten(describeCheck(check, run), 300) : "Does it still compute the same?"}
        onClick={showCheck}
      >
        <VerdictIcon kind={kind} />
        <span className="clip">
          {verdictLabel(kind)}
          <span className="wide-only">
            {check?.verdict === "same" && ` on ${plural(check.inputs, "input")}`}
            {check?.rounding && <span className="muted"> · within rounding</span>}
            {blamed && ` after ${shortName(blamed)}`}
            {check?.reason?.op && <span className="muted"> · {check.reason.op}</span>}
          </span>
        </span>
      </button>
    </output>
  );
}
