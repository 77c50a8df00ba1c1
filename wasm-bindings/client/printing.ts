import type { Document } from "./document.ts";

/** How IR is printed, beyond what the document's own flags ask for. */
export interface Printing {
  generic: boolean;
  locations: boolean;
}

/** Printed in place, resources would be left out, and debug info repeated at every op. */
const NEEDS_ALIASES = /dense_resource|distinct\[/;

/** The document whose run prints that way. Its steps are the same. */
export function printedAs(
  document: Document,
  { generic, locations }: Printing,
): Document & { printing: string[] } {
  const inPlace = locations && !NEEDS_ALIASES.test(document.payload);
  const printing = [
    generic && "--mlir-print-op-generic",
    locations && "--mlir-print-debuginfo",
    inPlace && "--mlir-print-local-scope",
  ].filter((flag) => flag !== false);
  return { ...document, printing };
}
