import { useEffect, useState } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { useReveal } from "../editor/reveal.ts";
import { Sources } from "../editor/Sources.tsx";
import { Timeline } from "../timeline/Timeline.tsx";
import { Boundary } from "../ui/Boundary.tsx";
import { Choices } from "../ui/Choices.tsx";
import { useMedia } from "../ui/useMedia.ts";
import { Viewer } from "../viewer/Viewer.tsx";

const sources = (
  <Boundary>
    <Sources />
  </Boundary>
);
const timeline = (
  <Boundary>
    <Timeline />
  </Boundary>
);
const viewer = (
  <Boundary>
    <Viewer />
  </Boundary>
);

function Columns() {
  return (
    <Group>
      <Panel defaultSize="31%" minSize={220} collapsible>
        {sources}
      </Panel>
      <Separator aria-label="Resize the editors" />
      <Panel defaultSize="23%" minSize={200}>
        {timeline}
      </Panel>
      <Separator aria-label="Resize the timeline" />
      <Panel minSize={340}>{viewer}</Panel>
    </Group>
  );
}

/** On a phone the editors and the steps take turns. Both stay laid out, to keep their state. */
function Pages() {
  const [page, setPage] = useState<"source" | "steps">("steps");
  useEffect(() => useReveal.subscribe(() => setPage("source")), []);
  return (
    <>
      <div className="pages">
        <div inert={page !== "source"}>{sources}</div>
        <div inert={page !== "steps"}>
          <Group orientation="vertical">
            <Panel defaultSize="27%" minSize={70}>
              {timeline}
            </Panel>
            <Separator aria-label="Resize the timeline" />
            <Panel minSize={160}>{viewer}</Panel>
          </Group>
        </div>
      </div>
      <nav className="page-switch">
        <Choices
          label="Page"
          options={{ source: "Source", steps: "Steps" }}
          value={page}
          onChange={setPage}
        />
      </nav>
    </>
  );
}

export function Workspace() {
  return <main>{useMedia("(width < 860px)") ? <Pages /> : <Columns />}</main>;
}
