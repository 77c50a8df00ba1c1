import type { Race } from "#client";
import { keyed } from "../../../base/ui/keyed.ts";
import { PlaceLink } from "../PlaceLink.tsx";

/** `isNew` says that the original has no race. */
export function RaceView({ race, isNew }: { race: Race; isNew: boolean }) {
  return (
    <>
      <p>
        <span className={isNew ? "tone-error" : "tone-warning"}>A race</span> on {race.element}
        {isNew && ", where the original has none"}.
      </p>
      <table aria-label="Both accesses">
        <tbody>
          {keyed(race.accesses).map(([key, { who, writes, op, place }]) => (
            <tr key={key}>
              <th scope="row">{who}</th>
              <td>
                {writes ? "writes" : "reads"} it with <code>{op}</code>{" "}
                {place && <PlaceLink place={place} />}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
