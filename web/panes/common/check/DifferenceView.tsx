import type { Difference, Run } from "#client";
import { ReduceButton } from "../ReduceButton.tsx";
import { StepLink } from "../StepLink.tsx";
import { useCheckOf, useSession } from "../session.ts";
import { exportReproducer } from "../transfer.ts";
import { BothValues } from "./BothValues.tsx";
import { RaceView } from "./RaceView.tsx";
import { ValueTable } from "./ValueTable.tsx";
import { VerdictIcon } from "./Verdict.tsx";

interface Props {
  run: Run;
  name: string;
  difference: Difference;
  /** The step after which checking began, if the input could not be run. */
  from: number | null;
}

export function DifferenceView({ run, name, difference, from }: Props) {
  const session = useSession();
  const { step, suspects, lasts, promise, arguments: input } = difference;
  // The conclusion has a copy of its function's difference.
  const own = useCheckOf(run)?.functions.find((item) => item.function === name)?.difference;
  const runIt = (): void => {
    session.select(step);
    const order = { function: name, arguments: input.map(({ text }) => text) };
    session.setView({ run: order, runSide: "after", tab: "Run" });
  };
  return (
    <>
      <header>
        <VerdictIcon kind="differs" />
        <strong className="grow">
          <code>@{name}</code> differs after <StepLink run={run} id={step} />
        </strong>
        <button type="button" className="button outlined" onClick={runIt}>
          Run this input
        </button>
        <button
          type="button"
          className="button outlined"
          onClick={() => exportReproducer(session, run, step)}
        >
          Reproducer
        </button>
        {own && (
          <ReduceButton
            keeps="this difference"
            className="button outlined"
            onClick={() => session.reduce(own)}
          />
        )}
      </header>
      {promise !== null && <p className="tone-warning">{promise}.</p>}
      {suspects.length > 0 && (
        <p>
          The cause may be earlier, as it could not be run after{" "}
          {suspects.slice(0, 20).map((id, nth) => (
            <span key={id}>
              {nth > 0 && ", "}
              <StepLink run={run} id={id} />
            </span>
          ))}
          .
        </p>
      )}
      {from !== null && (
        <p className="muted">
          Checking began after <StepLink run={run} id={from} />, whose IR stands for the original.
        </p>
      )}
      {!lasts && <p>A later step hides this: the last IR is right on this input.</p>}
      {difference.race && <RaceView race={difference.race} isNew />}
      <ValueTable
        name="Input"
        rows={input.map(({ type, text }, nth) => ({ label: `%arg${nth}: ${type}`, text }))}
      />
      {!difference.race && <BothValues mismatch={difference} later="After" />}
    </>
  );
}
