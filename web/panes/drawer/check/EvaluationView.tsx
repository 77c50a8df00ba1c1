import { describeGap, type Evaluation } from "#client";
import { plural, shorten } from "../../../base/format.ts";
import { BothValues } from "../../common/check/BothValues.tsx";
import { RaceView } from "../../common/check/RaceView.tsx";
import { StopText } from "../../common/check/StopText.tsx";
import { ValueTable } from "../../common/check/ValueTable.tsx";
import { VerdictIcon } from "../../common/check/Verdict.tsx";

const MAX_PRINTED_LENGTH = 100_000;

function outputsOf({ results, buffers, printed, calls, callCount }: Evaluation) {
  const outputs = [...results, ...buffers].map(({ name, type, text }) => ({
    label: `${name}: ${type}`,
    text,
  }));
  if (printed !== "")
    outputs.push({ label: "printed", text: shorten(printed.trimEnd(), MAX_PRINTED_LENGTH) });
  const more = callCount > calls.length ? ["…"] : [];
  if (callCount > 0)
    outputs.push({
      label: plural(callCount, "external call"),
      text: [...calls, ...more].join("\n"),
    });
  return outputs;
}

interface Props {
  evaluation: Evaluation;
  /** Has the check look for the step that makes this input differ. */
  onTrace(): void;
}

export function RunVerdict({ evaluation, onTrace }: Props) {
  const { stop, compared, mismatch, rounding } = evaluation;
  const kind = mismatch ? "differs" : compared ? "same" : stop ? "unknown" : "unchanged";
  return (
    <>
      <VerdictIcon kind={kind} />
      <p>
        {compared && (
          <strong>
            {mismatch ? "Differs from" : "Same as"} the original{rounding && ", within rounding"}.{" "}
          </strong>
        )}
        {stop && (
          <>
            <strong className="tone-error">
              {stop.kind === "undefined" ? "Undefined behaviour" : "Not run"}:
            </strong>{" "}
            <StopText stop={stop} />{" "}
          </>
        )}
        {!stop && !compared && (
          <>
            <strong>It returned.</strong>{" "}
            <span className="muted">It was not compared with another version.</span>
          </>
        )}
        {mismatch && (
          <button type="button" className="link" onClick={onTrace}>
            Find the step
          </button>
        )}
      </p>
    </>
  );
}

export function Outputs({ evaluation }: Pick<Props, "evaluation">) {
  const { stop, mismatch, rounding, race } = evaluation;
  const outputs = outputsOf(evaluation);
  return (
    <>
      {race && <RaceView race={race} isNew={Boolean(mismatch?.race)} />}
      {mismatch && !mismatch.fault && !mismatch.race && (
        <BothValues mismatch={mismatch} later="Here" />
      )}
      {rounding && <p className="muted">At the most, {describeGap(rounding)}.</p>}
      <ValueTable name="Output" rows={outputs} />
      {!stop && outputs.length === 0 && (
        <p className="muted">It has no result, and changed and printed nothing.</p>
      )}
    </>
  );
}
