/** A program, and how mlir-opt lowers it for mlir-runner. */
export interface Program {
  name: string;
  text: string;
  /** The arguments of each mlir-opt in a pipe. */
  stages: string[][];
  entry: string;
  /** Those of mlir-runner, without its libraries. */
  runner: string[];
  /** Smaller numbers are what rounding leaves of a zero. */
  noise?: number;
  /** Forms that only the evaluator runs, by name: a text, and the flags of mlir-opt for it. */
  twins?: Record<string, { text: string; flags: string[] }>;
}
