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
    <table className="both-values" aria-label="Both values">
      <thead>
        <tr>
          <td />
          <th>Original</th>
          <th>{later}</th>
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">{what}</th>
          <td>
            <code>{expected}</code>
          </td>
          <td>
            <code className="tone-error">{actual}</code>
          </td>
        </tr>
        {whole && (
          <tr>
            <th scope="row">
              {total > 1 ? `${formatCount(count)} of ${formatCount(total)} differ` : "printed"}
            </th>
            <td>
              <ValueText text={whole.expected} />
            </td>
            <td>
              <ValueText text={whole.actual} />
            </td>
          </tr>
        )}
      </tbody>
    </table>
  );
}
