import { useState } from "react";
import type { Rewrites as Recorded, Run, TimelineStep } from "#client";
import { formatCount } from "../../base/format.ts";
import { FoldedText } from "../../base/syntax/FoldedText.tsx";
import { Answer } from "../../base/ui/Answer.tsx";
import { Choices } from "../../base/ui/Choices.tsx";
import { FilterField } from "../../base/ui/FilterField.tsx";
import { Tree } from "../../base/ui/Tree.tsx";
import { useQuery } from "../../base/ui/useQuery.ts";
import { VirtualList } from "../../base/ui/VirtualList.tsx";
import { titleOfRewrite } from "../../session/ir/shown.ts";
import { useScreen, useSession } from "../common/session.ts";

function Applied({ applied }: { applied: Recorded["applied"] }) {
  const { compare } = useSession();
  const comparison = useScreen("comparison");
  const [withoutDiff, setWithoutDiff] = useState<string | null>(null);
  const shown = comparison?.kind === "rewrite" ? comparison : null;
  const selected = shown ? (shown.key ?? shown.attempt) : withoutDiff;
  if (applied.length === 0) return <p className="empty">No pattern or fold applied.</p>;
  return (
    <Tree
      label="Applied rewrites"
      rows={applied.map((rewrite) => ({ ...rewrite, depth: 1 }))}
      selected={applied.findIndex(({ key, attempt }) => key === selected || attempt === selected)}
      onSelect={({ attempt, key, hasDiff, name, op }) => {
        setWithoutDiff(hasDiff ? null : key);
        compare(
          hasDiff ? { kind: "rewrite", attempt, key, name: titleOfRewrite({ name, op }) } : null,
        );
      }}
    >
      {({ kind, name, op, made, hasDiff }) => (
        <>
          <span className={kind === "pattern" ? "tag tone-info" : "tag muted"}>{kind}</span>
          <code className="grow clip" title={[name, ...made].join("\n")}>
            <span className="syntax-op">{op}</span> {kind === "pattern" && name}
            {made.length > 0 && <span className="muted"> → {made.join(", ")}</span>}
          </code>
          {!hasDiff && (
            <span className="muted" title="In a dialect conversion the IR is half rewritten">
              no diff
            </span>
          )}
        </>
      )}
    </Tree>
  );
}

function Direct({ direct }: { direct: Recorded["direct"] }) {
  if (direct.length === 0) return <p className="empty">No op was copied or replaced directly.</p>;
  return (
    <VirtualList
      role="list"
      aria-label="Copies and replacements"
      tabIndex={0}
      count={direct.length}
      rowHeight={26}
    >
      {(index) => {
        const { how, op, made, count } = direct[index] as Recorded["direct"][number];
        return (
          <p className="remark clip">
            <span className="tag muted">{how}</span>{" "}
            <code>
              <span className="syntax-op">{op}</span>
              {how !== "copy" && ` → ${made}`}
            </code>
            {count > 1 && <span className="muted"> ({formatCount(count)} times)</span>}
          </p>
        );
      }}
    </VirtualList>
  );
}

function Rejected({ rejected }: { rejected: Recorded["rejected"] }) {
  if (rejected.length === 0) return <p className="empty">No pattern was tried in vain.</p>;
  const explainedFirst = rejected.toSorted((a, b) => Number(!a.reason) - Number(!b.reason));
  return (
    <VirtualList
      role="list"
      aria-label="Rejected patterns"
      tabIndex={0}
      count={rejected.length}
      rowHeight={44}
    >
      {(index) => {
        const { name, op, reason, count } = explainedFirst[index] as Recorded["rejected"][number];
        return (
          <div className="remark">
            <p className="clip" title={name}>
              <code>
                <span className="syntax-op">{op}</span> {name}
              </code>
            </p>
            <p className="muted">
              <FoldedText text={reason || "It gave no reason."} limit={2000} />
              {count > 1 && ` (${formatCount(count)} times)`}
            </p>
          </div>
        );
      }}
    </VirtualList>
  );
}

/** Recording takes a slower replay, so it happens only while this view is open. */
export function Rewrites({ run, step }: { run: Run; step: TimelineStep }) {
  const query = useQuery(["rewrites", step], (signal) => run.replays.rewrites(step.id, signal));
  const [list, setList] = useState<"applied" | "direct" | "rejected">("applied");
  const [filter, setFilter] = useState("");
  const passes = (rewrite: { name?: string; op: string; made?: string | string[] }): boolean =>
    [rewrite.name, rewrite.op, rewrite.made]
      .flat()
      .join(" ")
      .toLowerCase()
      .includes(filter.trim().toLowerCase());
  return (
    <Answer query={query} task="record the rewrites">
      {({ applied, direct, rejected, truncated }) => (
        <>
          <div className="strip">
            <FilterField
              label="Filter by pattern, op or op made"
              value={filter}
              onChange={setFilter}
            />
            {truncated && <span className="tone-warning">Only the first were recorded</span>}
            <Choices
              label="Outcome"
              options={{
                applied: `${formatCount(applied.length)} applied`,
                direct: `${formatCount(direct.reduce((sum, { count }) => sum + count, 0))} direct`,
                rejected: `${formatCount(rejected.length)} did not match`,
              }}
              value={list}
              onChange={setList}
            />
          </div>
          {list === "applied" && <Applied key={step.id} applied={applied.filter(passes)} />}
          {list === "direct" && <Direct direct={direct.filter(passes)} />}
          {list === "rejected" && <Rejected rejected={rejected.filter(passes)} />}
        </>
      )}
    </Answer>
  );
}
