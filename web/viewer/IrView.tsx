import { DiffView } from "../diff/DiffView.tsx";
import { Answer } from "../ui/Answer.tsx";
import { useMedia } from "../ui/useMedia.ts";
import { useQuery } from "../ui/useQuery.ts";
import { LlvmView } from "./LlvmView.tsx";
import type { Shown } from "./shown.ts";
import type { OnScreen } from "./useShown.ts";
import { useSplit, type View } from "./view.ts";

const loadGraphs = () => import("../graph/GraphView.tsx");

function Graphs({ shown }: { shown: Shown }) {
  return (
    <Answer query={useQuery(loadGraphs)} task="load the graphs">
      {({ GraphView }) => <GraphView shown={shown} />}
    </Answer>
  );
}

export function IrView({ onScreen: { shown, key }, view }: { onScreen: OnScreen; view: View }) {
  const split = useSplit();
  const narrow = useMedia("(width < 560px)");
  if (view === "graph") return <Graphs shown={shown} />;
  if (view === "llvm") return <LlvmView key={key} ir={shown.after} />;
  const inColumns = split && !narrow && shown.alignment.renaming !== null;
  const layout = view === "diff" ? (inColumns ? "split" : "unified") : view;
  return <DiffView key={`${key} ${view}`} texts={shown} layout={layout} />;
}
