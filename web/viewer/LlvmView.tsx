import { useCallback } from "react";
import type { Inspection } from "#client";
import { Code } from "../syntax/Code.tsx";
import { Answer } from "../ui/Answer.tsx";
import { shorten } from "../ui/format.ts";
import { copy } from "../ui/transfer.ts";
import { useQuery } from "../ui/useQuery.ts";
import { VirtualList } from "../ui/VirtualList.tsx";

function Listing({ text }: { text: string }) {
  const lines = text.trimEnd().split("\n");
  return (
    <>
      <p className="strip muted">
        <span className="grow clip">
          As from <code>mlir-translate --mlir-to-llvmir</code>
        </span>
        <button type="button" className="button link" onClick={() => copy("the LLVM IR", text)}>
          Copy
        </button>
      </p>
      <VirtualList
        role="region"
        aria-label="LLVM IR"
        tabIndex={0}
        count={lines.length}
        rowHeight={19}
      >
        {(index) => (
          <pre className="llvm-line">
            <Code text={lines[index] ?? ""} />
          </pre>
        )}
      </VirtualList>
    </>
  );
}

export function LlvmView({ inspection }: { inspection: Inspection }) {
  const query = useQuery(useCallback((signal) => inspection.translate(signal), [inspection]));
  return (
    <Answer query={query} task="translate this to LLVM IR">
      {({ llvmIR, errors }) =>
        llvmIR !== null ? (
          <Listing text={llvmIR} />
        ) : (
          <div className="scroll empty">
            <p>This IR cannot be translated to LLVM IR as it is:</p>
            <pre className="llvm-errors">{shorten(errors.join("\n"), 20_000)}</pre>
          </div>
        )
      }
    </Answer>
  );
}
