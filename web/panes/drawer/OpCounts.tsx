import type { Leftover, Run, TimelineStep } from "#client";
import { formatCount } from "../../base/format.ts";
import { Capped } from "../../base/ui/Capped.tsx";
import type { CurrentRun } from "../../session/model/screen.ts";
import { dialectColours, indexAfter } from "../common/counts/series.ts";
import { ReduceButton } from "../common/ReduceButton.tsx";
import { StepLink } from "../common/StepLink.tsx";
import { useSession } from "../common/session.ts";

const CATEGORIES: Leftover["category"][] = ["cast", "allocation", "copy", "other"];

function Leftovers({ run, leftovers }: { run: Run; leftovers: Leftover[] }) {
  const { reduceKeeping } = useSession();
  const sorted = leftovers.toSorted(
    (a, b) =>
      CATEGORIES.indexOf(a.category) - CATEGORIES.indexOf(b.category) ||
      a.name.localeCompare(b.name),
  );
  return (
    <section aria-label="Left at the end">
      <h3>Left at the end, and where from</h3>
      <Capped items={sorted} limit={50}>
        {({ name, category, step, count }) => (
          <p className="fact">
            {category !== "other" && <span className="tag tone-warning">{category}</span>}{" "}
            {formatCount(count)} <code>{name}</code> from <StepLink run={run} id={step} />{" "}
            {category !== "other" && run.outcome === "ok" && (
              <ReduceButton keeps="this op in its output" onClick={() => reduceKeeping(name)} />
            )}
          </p>
        )}
      </Capped>
    </section>
  );
}

export function OpCounts({
  current,
  step,
}: {
  current: CurrentRun;
  step: TimelineStep | undefined;
}) {
  const { run, survey } = current;
  const { counts: series, leftovers, error } = survey;
  if (!survey.done) return <p className="empty">Working…</p>;
  const columns = [0, indexAfter(series, step), series.length - 1].map((index) => series[index]);
  return (
    <div className="scroll">
      <div className="topics">
        {error !== null && <p className="wide muted">Could not count to the end: {error}</p>}
        <section>
          <table aria-label="Ops by dialect">
            <thead>
              <tr>
                <th>Dialect</th>
                <th className="number">Input</th>
                <th className="number">After this step</th>
                <th className="number">End</th>
              </tr>
            </thead>
            <tbody>
              {[...dialectColours(series)].map(([dialect, background]) => {
                const [input, here, end] = columns.map((column) =>
                  formatCount(column?.counts[dialect] ?? 0),
                );
                return (
                  <tr key={dialect}>
                    <td>
                      <span className="swatch" style={{ background }} />
                      {dialect}
                    </td>
                    <td className="number">{input}</td>
                    <td className="number">{here}</td>
                    <td className="number">{end}</td>
                  </tr>
                );
              })}
            </tbody>
          </table>
        </section>
        {leftovers.length > 0 && <Leftovers run={run} leftovers={leftovers} />}
      </div>
    </div>
  );
}
