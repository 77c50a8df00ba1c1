/** What would end a comment, or make it a command for lit or for --verify-diagnostics. */
const DIRECTIVE = /[\r\n]|(?<=RUN):|(?<=expected)-(?=error|warning|remark|note)/g;

/** Adds lines to the comments at the top of a file that the core has written for stock mlir-opt. */
export function withComments(file: string, lines: string[]): string {
  const comments = lines.map((line) => `// ${line.replace(DIRECTIVE, " ")}\n`).join("");
  return file.replace("\n\n", () => `\n${comments}\n`);
}
