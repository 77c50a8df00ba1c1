import { Pencil, Plus, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { edit, editUndoably, useDocument } from "../document/store.ts";
import { useSelectedStep } from "../run/selection.ts";
import { useRun } from "../run/store.ts";
import { IconButton } from "../ui/IconButton.tsx";
import { Tab } from "../ui/Tab.tsx";
import { CodeEditor } from "./CodeEditor.tsx";
import { FileNameField } from "./FileNameField.tsx";
import { useReveal } from "./reveal.ts";
import { startSchedule } from "./skeleton.ts";

/** The schedule and the named files, as tabs. */
export function SchedulePane() {
  const schedule = useDocument((state) => state.document.schedule);
  const files = useDocument((state) => state.document.files);
  const [wanted, setWanted] = useState("schedule");
  const [renaming, setRenaming] = useState(false);
  const names = ["schedule", ...files.map((file) => file.name)];
  const active = names.includes(wanted) ? wanted : "schedule";

  const stepSource = useSelectedStep(useRun((state) => state.current))?.place.source;
  useEffect(() => {
    const show = (source: string | undefined): void => {
      if (source && source !== "payload" && source !== "flags") setWanted(source);
    };
    if (!document.activeElement?.closest(".editor")) show(stepSource);
    return useReveal.subscribe(({ place }) => show(place?.source));
  }, [stepSource]);

  const change = (name: string, fields: Partial<(typeof files)[number]>): void =>
    edit({ files: files.map((file) => (file.name === name ? { ...file, ...fields } : file)) });
  const add = (): void => {
    let name = "library.mlir";
    for (let number = 2; names.includes(name); number++) name = `library${number}.mlir`;
    edit({ files: [...files, { name, text: "" }] });
    setWanted(name);
    setRenaming(true);
  };
  const remove = (): void =>
    editUndoably({ files: files.filter((file) => file.name !== active) }, `Removed ${active}`);

  return (
    <div className="pane">
      <div className="bar">
        {names.map((name) =>
          renaming && name === active ? (
            <FileNameField
              key={name}
              name={name}
              taken={names}
              onDone={(renamed) => {
                if (renamed !== name) change(name, { name: renamed });
                setWanted(renamed);
                setRenaming(false);
              }}
            />
          ) : (
            <Tab
              key={name}
              label={name === "schedule" ? "Schedule" : name}
              active={name === active}
              onSelect={() => setWanted(name)}
            />
          ),
        )}
        <IconButton icon={Plus} label="Add a file that the flags can name" onClick={add} />
        <span className="grow" />
        {active === "schedule" && schedule === "" && (
          <button type="button" className="button link" onClick={startSchedule}>
            Start a schedule
          </button>
        )}
        {active !== "schedule" && (
          <>
            <IconButton icon={Pencil} label="Rename the file" onClick={() => setRenaming(true)} />
            <IconButton icon={Trash2} label="Remove the file" onClick={remove} />
          </>
        )}
      </div>
      <CodeEditor
        source="schedule"
        label="Schedule"
        hint="A Transform schedule, unless the payload holds its own."
        text={schedule}
        hidden={active !== "schedule"}
        onChange={(text) => edit({ schedule: text })}
      />
      {files.map(({ name, text }) => (
        <CodeEditor
          key={name}
          source={name}
          label={name}
          hint="A Transform library, an IRDL file, or anything else that a flag names."
          text={text}
          hidden={active !== name}
          onChange={(edited) => change(name, { text: edited })}
        />
      ))}
    </div>
  );
}
