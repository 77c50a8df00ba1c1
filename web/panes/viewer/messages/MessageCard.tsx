import { Info, OctagonX, TriangleAlert } from "lucide-react";
import { type Note, Run, type Timeline } from "#client";
import { formatCount } from "../../../base/format.ts";
import { FoldedText } from "../../../base/syntax/FoldedText.tsx";
import { keyed } from "../../../base/ui/keyed.ts";
import { Fixes } from "../../common/Fixes.tsx";
import { PlaceLink } from "../../common/PlaceLink.tsx";
import { ReduceButton } from "../../common/ReduceButton.tsx";
import { StepLink } from "../../common/StepLink.tsx";
import type { Entry } from "./entries.ts";

const ICONS = { error: OctagonX, warning: TriangleAlert, info: Info };
const LONG_NOTE = 320;
const MAX_LENGTH = 20_000;

function NoteLine({ note }: { note: Note }) {
  const text = note.message.trim();
  const { source } = note;
  const place = source !== null && <PlaceLink place={{ ...note, source }} />;
  // A long note usually quotes a whole op or lists every dialect, and would bury the others.
  if (text.length > LONG_NOTE || text.split("\n").length > 3)
    return (
      <li>
        <details>
          <summary>
            {text.slice(0, 70).split("\n")[0]}… {place}
          </summary>
          <pre>
            <FoldedText text={text} limit={MAX_LENGTH} />
          </pre>
        </details>
      </li>
    );
  return (
    <li>
      {text} {place}
    </li>
  );
}

export function MessageCard({
  run,
  entry,
  linkStep,
  onReduce,
}: {
  run: Timeline;
  entry: Entry;
  linkStep: boolean;
  onReduce: (() => void) | undefined;
}) {
  const { label, tone, message, step, count } = entry;
  const Icon = ICONS[tone];
  return (
    <article className="message" data-tone={tone}>
      <header>
        <Icon className={`tone-${tone}`} />
        <strong className={`tone-${tone}`}>{label}</strong>
        {count > 1 && <span className="tag muted">{formatCount(count)} times</span>}
        {linkStep && step !== null && (
          <span>
            in <StepLink run={run} id={step} />
          </span>
        )}
        <span className="grow" />
        {(run.outcome !== "unavailable" || entry.step !== null) && <PlaceLink place={message} />}
        {onReduce && <ReduceButton onClick={onReduce} />}
      </header>
      <pre>
        <FoldedText text={message.message.trim()} limit={MAX_LENGTH} />
      </pre>
      <ul>
        {keyed(message.notes).map(([key, note]) => (
          <NoteLine key={key} note={note} />
        ))}
        {message.stack?.map((call) => (
          <li key={call.step}>
            called from <StepLink run={run} id={call.step} /> {call.detail}{" "}
            <PlaceLink place={call} />
          </li>
        ))}
      </ul>
      {run instanceof Run && <Fixes run={run} fixes={message.fixes} />}
    </article>
  );
}
