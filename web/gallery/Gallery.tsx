import "./gallery.css";
import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { open } from "../document/store.ts";
import { FilterField } from "../ui/FilterField.tsx";
import { MenuItem, Popover } from "../ui/Popover.tsx";
import { Prose } from "../ui/Prose.tsx";
import { examples } from "./examples.ts";

function ExampleList() {
  const [search, setSearch] = useState("");
  const found = examples.filter(({ title, topic, about }) =>
    `${title} ${topic} ${about}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  return (
    <div className="gallery">
      <FilterField label="Search the examples" value={search} onChange={setSearch} />
      {[...Map.groupBy(found, (example) => example.topic)].map(([topic, members]) => (
        <section key={topic}>
          <h3>{topic}</h3>
          {members.map(({ name, title, about, outcome, work }) => (
            <MenuItem key={name} onSelect={() => open(work, `Opened “${title}”`)}>
              <span className="grow">
                <strong>{title}</strong>{" "}
                {outcome !== "ok" && <span className="tag tone-error">{outcome}</span>}
                <span className="gallery-about">
                  <Prose text={about} />
                </span>
              </span>
            </MenuItem>
          ))}
        </section>
      ))}
      {found.length === 0 && <p className="empty">No example mentions that.</p>}
    </div>
  );
}

export function Gallery() {
  const face = (
    <>
      Examples <ChevronDown className="muted wide-only" />
    </>
  );
  return (
    <Popover label="Examples" face={face} width={480}>
      <ExampleList />
    </Popover>
  );
}
