import { useCallback } from "react";
import type { Inspection, OpDetails } from "#client";
import type { Pick } from "../diff/focus.ts";
import { type Query, useQuery } from "../ui/useQuery.ts";

/** What MLIR knows of the picked op. */
export function useOp(inspection: Inspection, picked: Pick | null): Query<OpDetails | null> {
  const { op, line } = picked ?? {};
  return useQuery(
    useCallback(
      async (signal) =>
        line === undefined
          ? null
          : inspection.describe(op === undefined ? { line } : { op }, signal),
      [inspection, op, line],
    ),
  );
}
