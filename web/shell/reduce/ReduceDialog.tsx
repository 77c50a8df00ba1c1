import "./reduce.css";
import { X } from "lucide-react";
import { type FormEvent, memo, useMemo } from "react";
import { type Document, linesOf, type ReduceProgress } from "#client";
import { formatCount, plural, shorten } from "../../base/format.ts";
import { Code } from "../../base/syntax/Code.tsx";
import { IconButton } from "../../base/ui/IconButton.tsx";
import { keyed } from "../../base/ui/keyed.ts";
import { Modal } from "../../base/ui/Modal.tsx";
import { useSession, useSessionState } from "../../panes/common/session.ts";

const SHOWN_LINES = 60;

function Question() {
  const { reduceKeeping } = useSession();
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    reduceKeeping(String(new FormData(event.currentTarget).get("keep")));
  };
  return (
    <form onSubmit={submit}>
      <label>
        Find the smallest input whose output still has this op or text. The flags and the schedule
        stay as they are.
        <input
          name="keep"
          className="field"
          placeholder="builtin.unrealized_conversion_cast"
          required
          // biome-ignore lint/a11y/noAutofocus: it is all that the dialog asks.
          autoFocus
          autoComplete="off"
          spellCheck={false}
        />
      </label>
      <button type="submit" className="button primary">
        Reduce
      </button>
    </form>
  );
}

const Best = memo(({ best }: { best: Document | undefined }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing to focus
  <section className="scroll" aria-label="The best result so far" tabIndex={0}>
    {best && <pre className="muted">mlir-opt {shorten(best.flags, 400)}</pre>}
    {keyed(best?.payload.split("\n", SHOWN_LINES) ?? []).map(([key, line]) => (
      <pre key={key}>
        <Code text={line.slice(0, 200)} />
      </pre>
    ))}
  </section>
));

function Progress({ progress }: { progress: ReduceProgress | null }) {
  const { stopReducing } = useSession();
  const best = progress?.best;
  const left = useMemo(() => best && linesOf(best), [best]);
  return (
    <>
      <Best best={best} />
      <footer>
        <progress aria-label="Reducing" />
        <span className="grow clip">
          {progress ? (
            <>
              {plural(left ?? 0, "line")} left
              <span className="muted wide-only">
                {" "}
                · try {formatCount(progress.tried)}, with fewer {progress.what}
              </span>
            </>
          ) : (
            "Running it again…"
          )}
        </span>
        <button type="button" className="button outlined" disabled={!best} onClick={stopReducing}>
          Stop and open this
        </button>
      </footer>
    </>
  );
}

export function ReduceDialog() {
  const { cancelReducing } = useSession();
  const reduction = useSessionState((state) => state.reduction);
  if (!reduction) return null;
  return (
    <Modal
      label="Reduce"
      className="reducing"
      onClose={cancelReducing}
      holdsWork={reduction.phase === "running"}
    >
      {(close) => (
        <>
          <div className="bar">
            <strong className="grow" aria-hidden>
              Reduce
            </strong>
            <IconButton icon={X} label="Cancel" onClick={close} />
          </div>
          {reduction.phase === "asking" && <Question />}
          {reduction.phase === "running" && <Progress progress={reduction.progress} />}
          {reduction.phase === "failed" && <p role="alert">{reduction.reason}.</p>}
        </>
      )}
    </Modal>
  );
}
