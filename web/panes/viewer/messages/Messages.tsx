import "./messages.css";
import { failuresOf, hasFailed, type Message, type Timeline, type TimelineStep } from "#client";
import { FoldedText } from "../../../base/syntax/FoldedText.tsx";
import { Capped } from "../../../base/ui/Capped.tsx";
import type { Current } from "../../../session/model/screen.ts";
import { OpDocs } from "../../common/OpDocs.tsx";
import { useSession } from "../../common/session.ts";
import { copy } from "../../common/transfer.ts";
import { CheckRemark } from "./CheckRemark.tsx";
import { entriesOfRun, entriesOfStep } from "./entries.ts";
import { MessageCard } from "./MessageCard.tsx";
import { Remarks } from "./Remarks.tsx";

const MAX_PRINTED_LENGTH = 100_000;

function Printed({ text }: { text: string }) {
  const session = useSession();
  return (
    <article className="message" data-tone="info">
      <header>
        <strong className="tone-info grow">Printed</strong>
        <button
          type="button"
          className="link"
          onClick={() => copy(session, "the printed text", text)}
        >
          Copy
        </button>
      </header>
      <pre>
        <FoldedText text={text.trimEnd()} limit={MAX_PRINTED_LENGTH} />
      </pre>
    </article>
  );
}

/** A Transform op that failed, or that an error names in a schedule which never got to run. */
function opAtFault(run: Timeline, step: TimelineStep | undefined): string | undefined {
  if (step) return step.kind === "transform" && hasFailed(step) ? step.name : undefined;
  return run.steps.length > 0 ? undefined : run.diagnostics[0]?.op;
}

/** For a step, or without one for the whole run. It takes no room when there is nothing to say. */
export function Messages({ current, step }: { current: Current; step: TimelineStep | undefined }) {
  const { run, survey } = current;
  const entries = step ? entriesOfStep(current, step) : entriesOfRun(current);
  const { printed } = step ?? run;
  const documented = entries.length > 0 && opAtFault(run, step);
  const { reduce } = useSession();
  const failures = current.survey && entries.length > 0 ? failuresOf(current.run, survey) : [];
  const reducing = (message: Message) =>
    failures.some(({ cause }) => cause === message) ? () => reduce(message) : undefined;
  return (
    <section className="messages" aria-label="Messages">
      {step && survey && <CheckRemark run={run} step={step} />}
      {step && <Remarks current={current} step={step} />}
      <Capped items={entries} limit={30}>
        {(entry) => (
          <MessageCard
            run={run}
            entry={entry}
            linkStep={!step}
            onReduce={reducing(entry.message)}
          />
        )}
      </Capped>
      {printed !== "" && <Printed text={printed} />}
      {documented && <OpDocs name={documented} />}
      {!step && survey && survey.error !== null && (
        <p className="remark muted">Not every step could be verified and counted: {survey.error}</p>
      )}
    </section>
  );
}
