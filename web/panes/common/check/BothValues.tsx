import type { Mismatch } from "#client";
import { formatCount } from "../../../base/format.ts";
import { StopText } from "./StopText.tsx";
import { ValueTable } from "./ValueTable.tsx";

export function BothValues({ mismatch, later }: { mismatch: Mismatch; later: string }) {
  const { what, expected, actual, count, total, whole, fault } = mismatch;
  if (fault)
    return (
      <p>
        <span className="tone-error">
          {fault.fault === "endless-loop" ? "An endless loop" : "Undefined behaviour"}
        </span>
        , where the original has none: <StopText stop={fault} />
      </p>
    );
  return (
    <>
      {whole && (
        <p>
          <code>{what}</code> is <code className="tone-error">{actual}</code>, not{" "}
          <code>{expected}</code>.
          {total > 1 && (
            <span className="muted">
              {" "}
              {formatCount(count)} of {formatCount(total)} elements differ.
            </span>
          )}
        </p>
      )}
      <ValueTable
        name="Both values"
        rows={[
          {
            label: whole ? "Original" : `Original, ${what}`,
            text: whole?.expected ?? expected ?? "",
          },
          { label: whole ? later : `${later}, ${what}`, text: whole?.actual ?? actual ?? "" },
        ]}
      />
    </>
  );
}
