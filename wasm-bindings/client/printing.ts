import type { Document } from "./document.ts";

/** How IR is printed, beyond what the document's own flags ask for. */
export interface Printing {
  generic: boolean;
  locations: boolean;
}

/** Printed in place, resources would be left out, and debug info repeated at every op. */
const NEEDS_ALIASES = /dense_resource|distinct\[/;

/** The document whose run prints that way, given the flags in force. Its steps are the same. */
export function printedAs(document: Document, flags: string, printing: Printing): Document {
  const inPlace = printing.locations && !NEEDS_ALIASES.test(document.payload);
  const all = [
    printing.generic && "--mlir-print-op-generic",
    printing.locations && "--mlir-print-debuginfo",
    inPlace && "--mlir-print-local-scope",
    flags,
  ];
  return { ...document, flags: all.filter(Boolean).join(" ") };
}
