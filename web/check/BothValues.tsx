import type { Mismatch } from "#client/schemas/check.ts";
import { formatCount } from "../ui/format.ts";
import { StopText } from "./StopText.tsx";

/** Long values scroll, so the keyboard must be able to reach them. */
export function ValueText({ text }: { text: string }) {
  return (
    <pre className="value" tabIndex={text.length > 40 || text.includes("\n") ? 0 : undefined}>
      {text}
    </pre>
  );
}

export function BothValues({ mismatch, later }: { mismatch: Mismatch; later: string }) {
  const { what, expected, actual, count, total, whole, fault } = mismatch;
  if (fault)
    return (
      <p>
        <span className="tone-error">Undefined behaviour</span>, where the original has none:{" "}
        <StopText stop={fault} />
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
      <table aria-label="Both values">
        <tbody>
          {[
            ["Original", whole?.expected ?? expected],
            [later, whole?.actual ?? actual],
          ].map(([label, text = ""]) => (
            <tr key={label}>
              <th scope="row">{whole ? label : `${label}, ${what}`}</th>
              <td>
                <ValueText text={text} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
