export interface Command {
  /** What follows the command's name. */
  usage: string;
  summary: string;
  /** Each option as it is written, and its meaning. */
  options: Record<string, string>;
  /** Commands are loaded on demand, to start sooner. Each returns its exit status. */
  load(): Promise<(args: string[]) => Promise<number>>;
}

const documentOptions = {
  "--schedule FILE": "A separate Transform schedule",
  "--chunk N": "Only that // ----- chunk, from 0",
};
const selectedStep = { "--step ID": "The step to select" };
const port = { "--port N": "By default 4380, or else any free one" };

export const commands: Record<string, Command> = {
  open: {
    usage: "FILE [mlir-opt flags] [options]",
    summary: "Open a file in the page, served on this machine",
    options: {
      ...documentOptions,
      ...selectedStep,
      ...port,
      "--no-browser": "Only print the URL",
    },
    load: async () => (await import("./open.ts")).open,
  },
  trace: {
    usage: "FILE [mlir-opt flags] [options]",
    summary: "Print the steps of a run or of a log of IR dumps, as JSON or as diffs",
    options: {
      "--text": "Print each step's diff instead of JSON",
      ...documentOptions,
      "--step ID": "Add that step's IR and handles; with --text, print only that step",
      "--patterns": "With --step, add its patterns and folds",
      "--weights": "Put a model's weights in the JSON's IR, which otherwise has their names",
      "--timeout SECONDS": "By default 60",
    },
    load: async () => (await import("./trace.ts")).trace,
  },
  check: {
    usage: "FILE [mlir-opt flags] [options]",
    summary: "Find the step that changes what a function computes, as JSON",
    options: {
      ...documentOptions,
      "--quick": "Compare only input and output, unless they differ",
      "--opaque": "Run ops of unregistered dialects as calls to external functions",
      "--effort N": "Multiply the budgets and the number of inputs",
      "--seed N": "Generate other inputs",
      "--reproducer": "Add a file for mlir-opt that has the difference in its comments",
      "--timeout SECONDS": "By default 60 for the run, and 240 times the effort for the check",
    },
    load: async () => (await import("./check.ts")).check,
  },
  run: {
    usage: "FILE [mlir-opt flags] [options]",
    summary: "Run a function, and print what it gives as JSON",
    options: {
      ...documentOptions,
      "--function NAME": "By default main, or else the first that is public",
      "--arguments 'A; B'": "Numbers, nested lists or recipes; by default generated",
      "--seed N": "Generate other arguments",
      "--step ID": "Run the IR after that step, not the output",
      "--timeout SECONDS": "By default 60",
    },
    load: async () => (await import("./run.ts")).run,
  },
  reduce: {
    usage: "FILE [mlir-opt flags] [options]",
    summary: "Print the smallest file that it finds with the same failure",
    options: {
      ...documentOptions,
      "--failure KIND": "crash, hang, invalid, error, differs or suppressed; by default the first",
      "--keep TEXT": "Keep that op or text in the output, instead of a failure",
      "--timeout SECONDS": "After how long the first run counts as a hang; by default 60",
    },
    load: async () => (await import("./reduce.ts")).reduce,
  },
  opt: {
    usage: "[FILE] [mlir-opt flags]",
    summary: "Print what mlir-opt prints, and exit as it does",
    options: { "--help": "List mlir-opt's flags and passes" },
    load: async () => (await import("./opt.ts")).opt,
  },
  link: {
    usage: "FILE [mlir-opt flags] [options]",
    summary: "Print a permalink that holds the document",
    options: {
      ...documentOptions,
      ...selectedStep,
      "--base URL": "Where the page is hosted; by default, where serve has it",
    },
    load: async () => (await import("./link.ts")).link,
  },
  serve: {
    usage: "[options]",
    summary: "Serve the page on this machine",
    options: port,
    load: async () => (await import("./serve.ts")).serve,
  },
};
