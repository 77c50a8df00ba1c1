// A model's texts have names for its weights, and with those restored they are native mlir-opt's.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import {
  check,
  type Document,
  decodeLink,
  decodeSavedFile,
  encodeLink,
  encodeSaved,
  encodeSavedFile,
  evaluateAt,
  Language,
  MAX_INPUT_BYTES,
  makeDocument,
  type Run,
} from "#client";
import { Engine } from "#client/engine.ts";
import { createNodeEngine, nodePlatform } from "#client/node.ts";
import {
  FOLD,
  hexWeights,
  LOWER,
  type ModelShape,
  modelBytecode,
  modelText,
  nativeTool,
} from "./models.ts";

const engine = createNodeEngine();
afterAll(() => engine.dispose());

const INLINE: ModelShape = { layers: 5, width: 256, form: "inline" };
const RESOURCE: ModelShape = { ...INLINE, form: "resource" };
const SHORT = 100_000;

/** A failure would print megabytes otherwise. */
const digest = (bytes: string | Uint8Array): string =>
  `${Buffer.byteLength(bytes)} bytes, ${createHash("sha256").update(bytes).digest("hex")}`;
const native = (file: string | Buffer, flags = ""): string =>
  digest(nativeTool("mlir-opt", file, flags));

async function open(file: string | Buffer, flags = ""): Promise<Document> {
  return makeDocument({ ...(await engine.importPayload(new Blob([file]))), flags });
}

async function finished(document: Document, earlier?: Run, on = engine): Promise<Run> {
  const run = on.run(document, undefined, earlier);
  await run.finished;
  return run;
}

async function whole(run: Run, text = run.output): Promise<string> {
  expect(run.diagnostics).toEqual([]);
  expect(text?.length).toBeLessThan(SHORT);
  return digest(await (await engine.restoreWeights(text ?? "", run.weights)).bytes());
}

describe.each([
  ["inline text", modelText(INLINE)],
  ["inline bytecode", modelBytecode(INLINE)],
  ["text with resources", modelText(RESOURCE)],
  ["bytecode with resources", modelBytecode(RESOURCE)],
])("%s", (_, file) => {
  test.each([
    FOLD,
    LOWER,
    `${FOLD} --mlir-print-op-generic`,
    "--mlir-elide-elementsattrs-if-larger=8 --mlir-elide-resource-strings-if-larger=64",
  ])("gives native's output with %s", async (flags) => {
    const document = await open(file, flags);
    expect(document.payload.length).toBeLessThan(SHORT);
    const run = await finished(document);
    expect(await whole(run)).toBe(native(file, flags));
    expect(run.record.size).toBeLessThan(SHORT);
  });

  test("has names in every view, and each constant once", async () => {
    const run = await finished(await open(file, FOLD));
    const [before, after] = await run.replays.texts([
      { step: 0, side: "before" },
      { step: 0, side: "after" },
    ]);
    // mlir-opt ends its output with an empty line.
    expect(await whole(run, `${before}\n`)).toBe(native(file));
    expect(await whole(run, `${after}\n`)).toBe(native(file, "--tosa-layerwise-constant-fold"));
    expect(await whole(run, await run.replays.output())).toBe(native(file, FOLD));
    // The given ones, and their transposes.
    expect((run.weights?.data.size ?? 0) / (5 * 256 * 256 * 4)).toBeCloseTo(2, 2);

    const valid: boolean[] = [];
    await run.replays.survey((item) => item.type === "step" && valid.push(item.valid));
    expect(valid).toEqual([true, true]);
    const { applied } = await run.replays.rewrites(0);
    const rewrite = await run.replays.rewriteTexts(
      0,
      applied.find((a) => a.hasDiff),
    );
    expect(rewrite.after.length).toBeLessThan(SHORT);
    const reproducer = await engine.restoreWeights(await run.replays.reproducer(0), run.weights);
    expect(native(await reproducer.text(), FOLD)).toBe(native(file, FOLD));
  });

  test("computes what the whole text computes, and translates as native does", async () => {
    const run = await finished(await open(file, LOWER));
    const plain = await finished(
      makeDocument({ payload: await engine.importFile(file), flags: "--cse" }),
    );
    const { results } = await evaluateAt(engine, run, null);
    expect(results).toHaveLength(1);
    expect(results).toEqual((await evaluateAt(engine, plain, null)).results);

    const inspection = run.replays.inspect(null);
    expect(await inspection.functions()).toHaveLength(1);
    const lowered = nativeTool("mlir-opt", file, LOWER);
    const globalsOf = (text: unknown): string => digest(`${text}`.match(/^@.*/gm)?.join() ?? "");
    expect(globalsOf((await inspection.translate()).llvmIR)).toBe(
      globalsOf(nativeTool("mlir-translate", lowered, "--mlir-to-llvmir")),
    );
  });
});

test("each chunk has its weights, and a schedule's handles can be seen", async () => {
  const schedule = `module attributes {transform.with_named_sequence} {
    transform.named_sequence @__transform_main(%root: !transform.any_op) {
      %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
      %g = transform.apply_registered_pass "tosa-layerwise-constant-fold" to %f : (!transform.any_op) -> !transform.any_op
      transform.yield
    }
  }`;
  const file = `${modelText(RESOURCE)}// -----\n${modelText({ ...INLINE, seed: 1 })}`;
  const run = await finished({ ...(await open(file)), schedule });
  expect(await whole(run)).toBe(native(file, "--split-input-file --tosa-layerwise-constant-fold"));
  const step = run.steps.findLastIndex(({ name }) => name === "transform.apply_registered_pass");
  const { handles } = await run.replays.details({ step, side: "after" });
  expect(handles.at(-1)?.entries).toMatchObject([{ line: 2 }]);
});

test("bytecode keeps its locations", async () => {
  const [file, flags] = [modelBytecode(INLINE), `${FOLD} --mlir-print-debuginfo`];
  expect(await whole(await finished(await open(file, flags)))).toBe(native(file, flags));
});

test("Check runs the weights that a pass has made", async () => {
  const run = await finished(await open(modelText(INLINE), FOLD));
  expect((await check(engine, run, { quick: true })).verdict).toBe("same");
});

test("a document that was not imported as a model keeps its constants in its texts", async () => {
  const payload = `${modelText(INLINE)}`;
  const run = await finished(makeDocument({ payload, flags: FOLD }));
  expect([run.weights, digest(run.output ?? "")]).toEqual([undefined, native(payload, FOLD)]);
  expect(digest(await run.replays.output())).toBe(native(payload, FOLD));
  expect(await open(modelText({ ...INLINE, layers: 1 }))).not.toHaveProperty("weights");
});

describe("constants of other kinds", () => {
  const COUNT = 2 ** 18;
  const hex = `"0x${hexWeights(COUNT, 1)}"`;
  const typed = (type: string): string => `dense<${hex}> : tensor<${type}>`;
  const returning = (op: string, type: string): string =>
    `func.func @f() -> ${type} {\n  %0 = ${op}\n  return %0 : ${type}\n}\n`;
  const SPIRV = returning(
    `spirv.Constant ${typed(`${COUNT}xf32`)} : !spirv.array<${COUNT} x f32>`,
    `!spirv.array<${COUNT} x f32>`,
  );
  const decimals = Array.from({ length: COUNT }, (_, at) => at).join(", ");
  const flags = "--allow-unregistered-dialect --canonicalize";

  test.each([
    ["in an op that insists on data", SPIRV],
    ["in an array", `module attributes {a.b = [${typed(`${COUNT}xi32`)}]} {}`],
    [
      "in an unregistered op",
      `"a.b"() <{p = ${typed(`${2 * COUNT}xbf16`)}}> {q = ${typed(`${COUNT}xi32`)}} : () -> ()`,
    ],
    ["of bits", `memref.global @g : memref<${32 * COUNT}xi1> = dense<${hex}>`],
    ["of complex numbers", `memref.global @g : memref<${COUNT / 2}xcomplex<f32>> = dense<${hex}>`],
    [
      "that is a splat",
      `memref.global @g : memref<${COUNT}xi32> = dense<"0x${"07".repeat(4 * COUNT)}">`,
    ],
    ["in decimals", `memref.global @g : memref<${COUNT}xi32> = dense<[${decimals}]>`],
    [
      "after a quote in a comment",
      `// a " and {\r\nmemref.global @g : memref<${COUNT}xi32> = dense<${hex}>\r\n`,
    ],
  ])("%s", async (_, text) => {
    for (const file of [
      text,
      nativeTool("mlir-opt", text, "--allow-unregistered-dialect --emit-bytecode"),
    ]) {
      // A small file is no model.
      if (file.length < 2 ** 20) continue;
      const run = await finished(await open(file, flags));
      expect(await whole(run)).toBe(native(file, flags));
      expect(await whole(run, await run.replays.output())).toBe(native(file, flags));
    }
  });

  test("the editor finds no fault with a name, and can format it", async () => {
    const language = new Language(engine.lane("language"));
    for (const file of [SPIRV, modelText(RESOURCE), modelText(INLINE)]) {
      const { payload: text } = await open(file);
      const edited = { uri: "file:///payload", text, dialect: "" };
      expect((await language.request("textDocument/diagnostic", edited)).items).toEqual([]);
      if (file === SPIRV) continue;
      const { edits, skipped } = await language.request("mlir/format", edited);
      expect([skipped, JSON.stringify(edits).includes("0x")]).toEqual([[], false]);
    }
  });
});

test("a run resumes with the weights that the earlier one made, and not with another model's", async () => {
  const file = modelText(INLINE);
  const document = await open(file, FOLD);
  const first = await finished(document);
  const flags = `${FOLD} --cse`;
  const second = await finished({ ...document, flags }, first);
  expect([second.resumedSteps, await whole(second)]).toEqual([2, native(file, flags)]);
  expect(second.weights?.data.size).toBe(first.weights?.data.size);
  expect(second.canResume({ ...document, weights: undefined })).toBe(false);
});

test("an engine whose workers take no blobs gives the same", async () => {
  using other = new Engine({ ...nodePlatform, readsBlobs: false });
  const file = modelBytecode(RESOURCE);
  const parts = await other.importPayload(new Blob([file]));
  const run = await finished(makeDocument({ ...parts, flags: FOLD }), undefined, other);
  expect(await whole(run)).toBe(native(file, FOLD));
});

describe("says so when", () => {
  test("the data of a name is missing", async () => {
    const { payload } = await open(modelText(INLINE));
    const other = await open(modelText({ ...INLINE, seed: 1 }));
    for (const weights of [undefined, other.weights]) {
      const run = await finished(makeDocument({ payload, weights }));
      expect(run.diagnostics).toMatchObject([
        { severity: "warning", line: 3, message: expect.stringContaining("nor of 4 more") },
      ]);
    }
    await expect(engine.restoreWeights(payload, other.weights)).rejects.toThrow("is missing");
  });

  test.each([INLINE, RESOURCE])("the data is damaged ($form)", async (shape) => {
    const document = await open(modelText(shape));
    const bytes = await (document.weights as { data: Blob }).data.bytes();
    const data = new Blob([bytes.fill(1, 1000, 1010)]);
    const run = await finished({ ...document, weights: { id: "other", data } });
    expect([run.outcome, run.diagnostics[0]?.message]).toEqual([
      "error",
      expect.stringContaining("is damaged"),
    ]);
  });

  test("an edit has given a constant another shape", async () => {
    const document = await open(modelText(INLINE));
    const run = await finished({
      ...document,
      payload: document.payload.replace("1x256x256", "1x2"),
    });
    expect(run.diagnostics[0]).toMatchObject({
      line: 3,
      message: expect.stringContaining("262,144 bytes, which do not make a tensor<1x2xf32>"),
    });
  });

  test("a file is too large even without its weights", async () => {
    await expect(open(" ".repeat(MAX_INPUT_BYTES + 1))).rejects.toThrow("limit of 32 MiB");
  });

  test("weights are too many for a link or for LLVM IR", async () => {
    const document = await open(modelBytecode({ layers: 17, width: 512, form: "resource" }));
    const shared = { document: await engine.inlineWeights(document), step: null };
    await expect(encodeLink(shared)).rejects.toThrow("A link cannot hold this model's weights");
    const run = await finished(document);
    await expect(run.replays.inspect(null).translate()).rejects.toThrow("limit of 16 MiB");
  });
});

test("a link holds few weights in its payload, and none that are no longer used", async () => {
  const file = modelText(RESOURCE);
  const document = await open(file);
  const linked = async (document: Document) =>
    (await decodeLink(await encodeLink({ document, step: null }))).document;
  expect(digest((await linked(await engine.inlineWeights(document))).payload)).toBe(digest(file));
  expect(await linked({ ...document, payload: "" })).toEqual(makeDocument({}));
});

describe("a saved file", () => {
  test("holds the weights, and is refused when it is cut off", async () => {
    const file = modelBytecode(INLINE);
    const shared = { document: await open(file, FOLD), step: 1 };
    const saved = encodeSavedFile(shared);
    const { document, step } = await decodeSavedFile(saved);
    expect([step, await whole(await finished(document))]).toEqual([1, native(file, FOLD)]);
    await expect(decodeSavedFile(saved.slice(0, -1))).rejects.toThrow("cut off");
    expect(() => encodeSaved(shared)).toThrow("encodeSavedFile");
  });

  test("of format 2 opens", async () => {
    const fixture = readFileSync(new URL("fixtures/version-2.bin", import.meta.url));
    const run = await finished((await decodeSavedFile(new Blob([fixture]))).document);
    expect(await whole(run)).toBe(
      native(modelText({ layers: 1, width: 16, form: "inline" }), FOLD),
    );
  });
});
