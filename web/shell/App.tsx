import "./app.css";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { useSession } from "../panes/common/session.ts";
import { NoticeList } from "./overlays/NoticeList.tsx";
import { OverlayContext, type OverlayName } from "./overlays/overlay.ts";
import { commandsOf } from "./palette/commands.ts";
import { onShortcut } from "./palette/shortcut-keys.ts";
import { ReduceDialog } from "./reduce/ReduceDialog.tsx";
import { useSharing } from "./share/useSharing.ts";
import { Toolbar } from "./toolbar/Toolbar.tsx";
import { UnkeptSign } from "./UnkeptSign.tsx";
import { Workspace } from "./Workspace.tsx";

const workspace = <Workspace />;

export function App() {
  const session = useSession();
  const [shown, show] = useState<OverlayName | null>(null);
  const overlays = useMemo(() => ({ shown, show }), [shown]);
  const sharing = useSharing();
  const commands = commandsOf(show, sharing.share);
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => onShortcut(event, commands, session));
  useEffect(() => {
    // Capturing lets these work inside the editors too.
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    window.addEventListener("keydown", listener, true);
    return () => window.removeEventListener("keydown", listener, true);
  }, []);
  return (
    <OverlayContext value={overlays}>
      <Toolbar commands={commands} sharing={sharing} />
      <UnkeptSign />
      {workspace}
      <ReduceDialog />
      <NoticeList />
    </OverlayContext>
  );
}
