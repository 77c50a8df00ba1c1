import { CheckStatus } from "../check/CheckStatus.tsx";
import { FileMenu } from "../document/FileMenu.tsx";
import { UndoButton } from "../document/UndoButton.tsx";
import { Gallery } from "../gallery/Gallery.tsx";
import { EngineBadge } from "../native/EngineBadge.tsx";
import { PaletteButton } from "../palette/PaletteButton.tsx";
import { RunStatus } from "../run/RunStatus.tsx";
import { ShareButton } from "../share/ShareButton.tsx";
import logo from "./logo.svg";
import { ThemeToggle } from "./ThemeToggle.tsx";

export function Toolbar() {
  return (
    <header className="toolbar">
      <img src={logo} alt="" width={20} height={20} />
      <h1 className="wide-only">MLIR Explorer</h1>
      <FileMenu />
      <Gallery />
      <UndoButton />
      <RunStatus />
      <CheckStatus />
      <EngineBadge />
      <PaletteButton />
      <ThemeToggle />
      <ShareButton />
    </header>
  );
}
