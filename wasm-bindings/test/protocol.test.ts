import { globSync, readFileSync } from "node:fs";
import * as v from "valibot";
import { expect, onTestFinished, test } from "vitest";
import { evaluate, evaluateAt, Language, makeDocument, reduce } from "#client";
import { Engine } from "#client/engine.ts";
import { nodePlatform } from "#client/node.ts";
import { runEventSchema } from "#client/schemas/run.ts";
import { parseExample } from "../../examples/parse.ts";

const commands = {};
for (const file of "check document flags inspect reduce replay run views weights".split(" "))
  Object.assign(commands, (await import(`../client/schemas/${file}.ts`))[`${file}Commands`]);

test("every message of the engine has the shape that the protocol gives it", async () => {
  const seen = new Set();
  const faults = [];
  const engine = new Engine({
    compile: nodePlatform.compile,
    spawn(onMessage) {
      let command = "";
      const worker = nodePlatform.spawn((message) => {
        if (message.type === "item") {
          const { issues } = v.safeParse(commands[command].answer, message.item);
          if (issues) faults.push(`${command}: ${v.summarize(issues)}`);
          seen.add(command === "run" ? message.item.type : command);
        }
        onMessage(message);
      });
      return {
        terminate: worker.terminate,
        post(message) {
          command = message.job?.request.command;
          worker.post(message);
        },
      };
    },
  });
  onTestFinished(() => engine.dispose());

  for (const path of globSync("examples/*.mlir")) {
    const { document } = parseExample(path, await engine.importFile(readFileSync(path)));
    const run = engine.run(document);
    await run.finished;
    const step = run.steps.findLast((candidate) => candidate.changed)?.id;
    if (step === undefined) continue;
    const point = { step, side: "after" };
    const [text] = await run.replays.texts([point]);
    const { applied } = await run.replays.rewrites(step);
    const rewrite = applied.find((candidate) => candidate.hasDiff);
    if (path.includes("peel-runs-empty-loop")) {
      await Promise.all([evaluate(engine, text), evaluateAt(engine, run, point)]);
      await reduce(engine, run);
      await reduce(engine, run, { keep: "memref.load" });
    }
    const inspection = engine.inspect(text);
    await Promise.all([
      run.replays.details(point),
      run.replays.survey(() => {}),
      run.replays.history(point, text.split("\n").findIndex((line) => /^ +%\S+ = /.test(line)) + 1),
      run.replays.search("arith.constant"),
      run.outcome === "ok" && run.replays.output(),
      Array.fromAsync(run.replays.excerpts([step])),
      run.replays.reproducer(step),
      rewrite && run.replays.rewriteTexts(step, rewrite),
      inspection.children(0, { offset: 0, limit: 50 }),
      inspection.describe({ op: 1 }),
      inspection.linesOf("func.return"),
      inspection.translate(),
      inspection.functions(),
      inspection.graph({ kind: "control", op: 0 }),
    ]);
  }
  await engine.readCommandLine(["-", "--irdl-file", "toy.mlir"]);
  await engine.run(makeDocument({ payload: "module {}\n// -----\nmodule {}\n" })).finished;
  const earlier = engine.run(makeDocument({ payload: "module {}", flags: "--cse" }));
  await earlier.finished;
  await engine.run({ ...earlier.document, flags: "--cse --cse" }, undefined, earlier).finished;
  const model = `module attributes {a.b = [dense<[${[...Array(300).keys()]}]> : tensor<300xi32>]} {}`;
  const run = engine.run(
    makeDocument(await engine.importPayload(new Blob([model.padEnd(2 ** 20)]))),
  );
  await run.finished;
  await engine.restoreWeights(run.output, run.weights);
  await engine.validate(makeDocument({ chunk: 1 }));
  const language = new Language(engine.lane("language"));
  await Promise.all([language.flags(), language.typing("-p=any(")]);
  await language.renameInFlags(makeDocument({ flags: "--irdl-file=a" }), "a", "b");
  await engine.opt(["--show-dialects"], { files: [], onOutput() {} });

  expect(faults).toEqual([]);
  const events = runEventSchema.options.map((option) => option.entries.type.literal);
  expect([...seen].sort()).toEqual(
    [...Object.keys(commands).filter((name) => name !== "run"), ...events].sort(),
  );
});
