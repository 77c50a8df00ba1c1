// Each command on a model whose file is larger than a document may be.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { decodeLink } from "#client";
import { FOLD, modelBytecode, modelText, nativeTool } from "../../wasm-bindings/test/models.ts";

const cwd = mkdtempSync(join(tmpdir(), "explorer-"));
afterAll(() => rmSync(cwd, { recursive: true }));
const LARGE = modelBytecode({ layers: 33, width: 512, form: "resource" });
const SMALL = modelText({ layers: 3, width: 256, form: "inline" });
writeFileSync(join(cwd, "large.mlirbc"), LARGE);
writeFileSync(join(cwd, "small.mlir"), SMALL);
const TO_LINALG = "--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named,tosa-to-arith))";

const explorer = (args: string[], input?: Buffer) =>
  spawnSync(process.execPath, [resolve("cli/main.ts"), ...args], {
    cwd,
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });

test("trace prints names, from a file or a pipe", () => {
  for (const { stdout } of [
    explorer(["trace", "large.mlirbc", TO_LINALG, "--text"]),
    explorer(["trace", "-", TO_LINALG, "--step", "1"], LARGE),
  ]) {
    expect(stdout.length).toBeLessThan(200_000);
    expect(stdout).toContain("arith.constant dense_resource<layer_32>");
  }
});

test("opt and trace --weights print what native does", () => {
  const { stdout } = explorer(["opt", "large.mlirbc", TO_LINALG]);
  expect(stdout === `${nativeTool("mlir-opt", LARGE, TO_LINALG)}`).toBe(true);
  const traced = explorer(["trace", "small.mlir", ...FOLD.split(" "), "--weights"]);
  expect(JSON.parse(traced.stdout).output === `${nativeTool("mlir-opt", SMALL, FOLD)}`).toBe(true);
});

test("opt reads a model's aligned resources from any folder, and can write over the model", () => {
  const text = `${modelText({ layers: 2, width: 512, form: "resource" })}`;
  const aligned = nativeTool(
    "mlir-opt",
    text.replaceAll("0x04000000", "0x00100000"),
    "--emit-bytecode",
  );
  const path = join(cwd, "aligned.mlirbc");
  writeFileSync(path, aligned);
  const expected = `${spawnSync(`${process.env.MLIR_NATIVE_TOOLS}/mlir-opt`, [path], { maxBuffer: 2 ** 30 }).stdout}`;
  expect(expected).toContain("0x00100000");
  expect(explorer(["opt", path]).stdout === expected).toBe(true);
  expect(explorer(["opt", "aligned.mlirbc", "-o", "./aligned.mlirbc"]).status).toBe(0);
  expect(readFileSync(path, "utf8") === expected).toBe(true);
});

test("run and check use the data", () => {
  expect(explorer(["run", "large.mlirbc", TO_LINALG]).status).toBe(0);
  const { stdout } = explorer(["check", "large.mlirbc", TO_LINALG, "--quick"]);
  expect(JSON.parse(stdout).verdict).toBe("same");
});

test("link holds a few weights, and refuses many", async () => {
  const { hash } = new URL(explorer(["link", "small.mlir"]).stdout);
  expect((await decodeLink(hash.slice(1))).document.payload === `${SMALL}`).toBe(true);
  expect(explorer(["link", "large.mlirbc"])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("A link cannot hold this model's weights"),
  });
});

test("trace refuses a file that is too large without any weights", () => {
  const { stdout } = explorer(["trace", "-", "--cse"], Buffer.alloc(33 * 2 ** 20, " "));
  expect(JSON.parse(stdout)).toMatchObject({
    outcome: "refused",
    diagnostics: [{ message: expect.stringContaining("limit of 32 MiB") }],
  });
});
