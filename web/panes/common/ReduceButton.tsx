import { Scissors } from "lucide-react";
import { isEmbedded } from "../../base/embedded.ts";

interface Props {
  /** What the result still shows, such as "this failure". */
  keeps?: string;
  className?: string;
  onClick(): void;
}

export function ReduceButton({ keeps = "this failure", className = "link", onClick }: Props) {
  if (isEmbedded) return null;
  return (
    <button
      type="button"
      className={`reduce ${className}`}
      title={`Find the smallest document that still has ${keeps}`}
      onClick={onClick}
    >
      <Scissors /> Reduce
    </button>
  );
}
