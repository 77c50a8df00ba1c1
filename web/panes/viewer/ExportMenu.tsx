import { Bug, Copy, Download, Ellipsis, FilePlus, GitCompare } from "lucide-react";
import { Log, makeDocument, type Run, type TimelineStep } from "#client";
import { Menu, MenuItem } from "../../base/ui/Menu.tsx";
import { fileNameOf, type IrText, isOfRun } from "../../session/ir/shown.ts";
import { useSession } from "../common/session.ts";
import { copy, downloadIr, exportReproducer } from "../common/transfer.ts";

interface Props {
  run: Run | Log;
  step: TimelineStep | undefined;
  /** The IR that is on screen; in a diff, its later side. */
  ir: IrText | undefined;
}

export function ExportMenu({ run, step, ir }: Props) {
  const session = useSession();
  const files = run instanceof Log ? [] : run.document.files;
  // The IR may be that of a pinned run.
  const source = isOfRun(ir?.origin) ? ir.origin.run : run;
  const weights = source instanceof Log ? undefined : source.weights;
  const start = (payload: string): void =>
    session.open(
      { document: makeDocument({ payload, files, weights }), step: null },
      "Started a document from that IR",
    );
  return (
    <Menu label="Export and compare" face={<Ellipsis />} buttonClass="icon" width={300}>
      {ir !== undefined && (
        <>
          <MenuItem icon={Copy} onSelect={() => copy(session, "the IR", ir.text)}>
            Copy this IR
          </MenuItem>
          <MenuItem
            icon={Download}
            onSelect={() => downloadIr(session, fileNameOf(ir, "mlir"), ir.text, weights)}
          >
            Download this IR
          </MenuItem>
          <MenuItem icon={FilePlus} onSelect={() => start(ir.text)}>
            New document from this IR
          </MenuItem>
        </>
      )}
      {!(run instanceof Log) && (
        <MenuItem
          icon={Bug}
          disabled={!step}
          onSelect={() => step && exportReproducer(session, run, step.id)}
        >
          Download a reproducer for mlir-opt
        </MenuItem>
      )}
      <MenuItem
        icon={GitCompare}
        disabled={!step}
        onSelect={() => step && session.compare({ kind: "steps", base: step.id })}
      >
        Compare other steps with this one
      </MenuItem>
    </Menu>
  );
}
