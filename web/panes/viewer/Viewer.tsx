import "./viewer.css";
import type { ComponentType } from "react";
import { gapOf } from "#client";
import type { Viewed } from "../../session/model/screen.ts";
import type { DrawerProps } from "../common/drawer.ts";
import { useScreen, useView } from "../common/session.ts";
import { useFindKey } from "../common/useFindKey.ts";
import { ComparisonBanner } from "./ComparisonBanner.tsx";
import { DiffView } from "./diff/DiffView.tsx";
import { FindContext, useFinding } from "./find/finding.ts";
import { useGraphSide } from "./graph/useGraphSide.ts";
import { IrView } from "./IrView.tsx";
import { Messages } from "./messages/Messages.tsx";
import { EarlierStrip, NoIr } from "./NoIr.tsx";
import { ViewerBar } from "./ViewerBar.tsx";

interface Props {
  Drawer: ComponentType<DrawerProps>;
}

function RunViewer({ viewed, Drawer }: Props & { viewed: Viewed }) {
  const { current, subject, ir, earlier, isLoading } = viewed;
  const { step } = subject;
  const [view] = useView("ir");
  const [graphSide] = useGraphSide();
  const side = view === "graph" ? graphSide : view === "before" ? view : "after";
  const shown = ir?.shown ?? null;
  const finding = useFinding();
  const drawn = ir ?? earlier;
  const text = ir && (view === "graph" || view === "llvm") && (
    <DiffView key={`${ir.key} ${side}`} texts={ir.shown} layout={side} />
  );
  return (
    <>
      <ViewerBar current={current} step={step} shown={shown} side={side} />
      <Drawer current={current} step={step} shown={shown} isLoading={isLoading} text={text}>
        <ComparisonBanner subject={subject} />
        <Messages current={current} step={step} />
        {shown?.missing && (
          <p className="remark missing-ir">
            {shown.missing}{" "}
            {!(step && gapOf(step)) && <span className="muted">Below is the IR before it.</span>}
          </p>
        )}
        <EarlierStrip viewed={viewed} />
        {drawn ? (
          <div className="ir" data-outdated={!ir} aria-busy={isLoading}>
            <FindContext value={finding}>
              <IrView drawable={drawn} view={view} isOutdated={!ir} />
            </FindContext>
          </div>
        ) : (
          <NoIr viewed={viewed} />
        )}
      </Drawer>
    </>
  );
}

export function Viewer({ Drawer, isLoadingMlir }: Props & { isLoadingMlir: boolean }) {
  const onFindKey = useFindKey();
  const id = useScreen("id");
  const viewed = useScreen("viewed");
  const current = useScreen("current");
  // A run that could not load it stays on screen while the next attempt is made.
  const waiting = isLoadingMlir && (current?.run.outcome ?? "running") === "running";
  return (
    <section className="pane viewer" aria-label="Viewer" onKeyDown={onFindKey}>
      {waiting ? (
        <p className="empty welcome">
          Loading MLIR into this tab. It all runs here, and nothing that you type leaves it.
        </p>
      ) : (
        viewed && <RunViewer key={id} viewed={viewed} Drawer={Drawer} />
      )}
    </section>
  );
}
