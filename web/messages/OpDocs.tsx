import { useCallback } from "react";
import { useQuery } from "../ui/useQuery.ts";

type Docs = Record<string, { summary: string; description: string }>;

/** Upstream's documentation of a Transform op, which is where it says when the op fails. */
export function OpDocs({ name, open }: { name: string; open?: boolean }) {
  const { value: docs } = useQuery(
    useCallback(async () => {
      const all: Docs = (await import("#build/engine/op-docs.json")).default;
      return all[name];
    }, [name]),
  );
  if (!docs) return null;
  return (
    <details className="remark op-docs" open={open}>
      <summary>
        Documentation of <code>{name}</code>
        {docs.summary && <span className="muted">: {docs.summary}</span>}
      </summary>
      <pre>{docs.description.trim()}</pre>
    </details>
  );
}
