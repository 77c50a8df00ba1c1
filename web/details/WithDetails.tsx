import "./details.css";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { useFocus } from "../diff/focus.ts";
import { Boundary } from "../ui/Boundary.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { Tab } from "../ui/Tab.tsx";
import { useMedia } from "../ui/useMedia.ts";
import { type Context, TABS, type TabName } from "./tabs.tsx";

/** The tabs that open unasked on a step that they apply to, in order of preference. */
const VOLUNTEERS: TabName[] = ["Pipeline", "Handles"];

/** Puts a drawer under the IR, with a tab for each view that has something to say. */
export function WithDetails({
  children,
  ...subject
}: Omit<Context, "picked"> & { children: ReactNode }) {
  const picked = useFocus((state) => state.picked);
  const roomy = useMedia("(width >= 860px) and (height >= 600px)");
  const [wanted, setWanted] = useState<TabName | "closed" | null>(roomy ? null : "closed");
  const [height, setHeight] = useState(34);
  useEffect(() => {
    // The outline follows the text, so it stays in front when a line is picked.
    if (picked) setWanted((tab) => (tab === "Outline" ? tab : "Op"));
  }, [picked]);

  const views = new Map(
    (Object.keys(TABS) as TabName[])
      .map((name) => [name, TABS[name]({ ...subject, picked })] as const)
      .filter(([, view]) => view),
  );
  const active =
    wanted === "closed"
      ? undefined
      : [wanted, ...(roomy ? VOLUNTEERS : [])].find((name) => name !== null && views.has(name));

  const tabs = views.size > 0 && (
    <nav className="bar details-tabs" aria-label="Details">
      {[...views.keys()].map((name) => (
        <Tab key={name} label={name} active={name === active} onSelect={() => setWanted(name)} />
      ))}
      <span className="grow" />
      {active && (
        <IconButton
          icon={ChevronDown}
          label="Close the details"
          onClick={() => setWanted("closed")}
        />
      )}
    </nav>
  );
  return (
    <>
      <Group
        orientation="vertical"
        className="grow"
        onLayoutChanged={({ details }) => details && setHeight(details)}
      >
        <Panel id="ir" minSize={80}>
          <div className="pane">{children}</div>
        </Panel>
        {active && (
          <>
            <Separator aria-label="Resize the details" />
            <Panel id="details" defaultSize={`${roomy ? height : 55}%`} minSize={100}>
              <div className="pane">
                {tabs}
                <section className="pane details" aria-label={active}>
                  <Boundary key={active}>{views.get(active)}</Boundary>
                </section>
              </div>
            </Panel>
          </>
        )}
      </Group>
      {!active && tabs}
    </>
  );
}
