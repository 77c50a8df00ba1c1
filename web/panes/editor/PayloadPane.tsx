import { weightsInUse } from "#client";
import { formatBytes } from "../../base/format.ts";
import { documentRun } from "../../session/state.ts";
import { useSession, useSessionState } from "../common/session.ts";
import { CodeEditor } from "./CodeEditor.tsx";
import { FormatButton } from "./FormatButton.tsx";
import { useDropTarget } from "./useDropTarget.ts";

function ChunkPicker() {
  const { edit, reveal } = useSession();
  const chunk = useSessionState((state) => state.work.document.chunk);
  const starts = useSessionState((state) => documentRun(state)?.run.prepared?.chunks) ?? [];
  if (starts.length === 0 && chunk === null) return null;
  return (
    <select
      className="field"
      aria-label="Chunk"
      value={chunk ?? "all"}
      onChange={({ target }) => {
        const picked = target.value === "all" ? null : Number(target.value);
        edit({ chunk: picked });
        const line = starts[picked ?? -1];
        if (line !== undefined) reveal({ source: "payload", line, column: 1 }, { focus: false });
      }}
    >
      <option value="all">All chunks</option>
      {starts.map((line, index) => (
        <option key={line} value={index}>
          Chunk {index + 1}, line {line}
        </option>
      ))}
      {chunk !== null && chunk >= starts.length && (
        <option value={chunk}>
          Chunk {chunk + 1}
          {chunk > 0 && ", past the end"}
        </option>
      )}
    </select>
  );
}

function WeightsSign() {
  const bytes = useSessionState((state) => weightsInUse(state.work.document)?.data.size);
  if (bytes === undefined) return null;
  return (
    <span
      className="muted clip"
      title="Each large constant is shown as a name, weights_…. Passes see its data, and downloads have it."
    >
      {bytes < 2 ** 20 ? "Under 1 MiB" : formatBytes(bytes)} of weights
    </span>
  );
}

export function PayloadPane() {
  const { edit } = useSession();
  const payload = useSessionState((state) => state.work.document.payload);
  return (
    <div className="pane">
      <div className="bar">
        <h2 className="grow" {...useDropTarget("payload")}>
          Payload
        </h2>
        <WeightsSign />
        <ChunkPicker />
        <FormatButton source="payload" label="Format the payload" />
      </div>
      <CodeEditor
        source="payload"
        label="Payload"
        hint="Paste MLIR here, or drop a file."
        text={payload}
        onChange={(text) => edit({ payload: text })}
      />
    </div>
  );
}
