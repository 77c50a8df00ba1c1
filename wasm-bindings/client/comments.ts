/** Adds lines to the comments at the top of a file that the core has written for stock mlir-opt. */
export function withComments(file: string, lines: string[]): string {
  // A name may hold anything, and must neither end the comment nor begin a command for lit.
  const comments = lines.map((line) => `// ${line.replace(/[\r\n]|(?<=RUN):/g, " ")}\n`).join("");
  return file.replace("\n\n", () => `\n${comments}\n`);
}
