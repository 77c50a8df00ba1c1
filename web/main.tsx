import "./app/theme.css";
import "./ui/controls.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { countInputAsActivity, whileBusy } from "./app/activity.ts";
import { startChecking } from "./check/store.ts";
import { restoreWork, startAutosave } from "./document/autosave.ts";
import { acceptDroppedFiles } from "./document/files.ts";
import { startWith } from "./document/store.ts";
import { Embed } from "./embed/Embed.tsx";
import { isEmbedded } from "./embed/embedded.ts";
import { firstExample } from "./gallery/examples.ts";
import { selectedStepId } from "./run/selection.ts";
import { startRunning } from "./run/store.ts";
import { followLinks } from "./share/links.ts";

async function start(): Promise<void> {
  countInputAsActivity();
  if (!isEmbedded) {
    startWith(restoreWork() ?? firstExample);
    startAutosave();
    acceptDroppedFiles();
  }
  await followLinks();
  if (!isEmbedded) startChecking();
  startRunning(selectedStepId);
  createRoot(document.getElementById("root") as HTMLElement).render(
    isEmbedded ? <Embed /> : <App />,
  );
}

void whileBusy(start());
