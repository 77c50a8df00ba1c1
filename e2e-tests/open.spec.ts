import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { modelText } from "../wasm-bindings/test/models.ts";
import { Explorer } from "./explorer.ts";

const CLI = join(import.meta.dirname, "../scripts/mlir-explorer");
const DIALECT = "irdl.dialect @toy { irdl.operation @noop }";
const PAYLOAD = `func.func @from_disk() {
  %dead = arith.constant 1 : i32
  "toy.noop"() : () -> ()
  return
}
`;

let command: ChildProcess | undefined;
test.afterEach(() => void command?.kill());

/** Returns the URL that the command prints, and the one that it gives the browser. */
async function open(args: string[], input = ""): Promise<{ printed: string; launched: string }> {
  const cwd = test.info().outputPath("cwd");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "in.mlir"), PAYLOAD);
  writeFileSync(join(cwd, "my toy.mlir"), DIALECT);
  writeFileSync(join(cwd, "url"), "");
  writeFileSync(join(cwd, "browser"), '#!/bin/sh\nprintf %s "$1" >url', { mode: 0o755 });
  const env = { ...process.env, BROWSER: join(cwd, "browser") };
  command = spawn(CLI, ["open", ...args, "--port=0"], { cwd, env });
  command.stdin?.end(input);
  const [line] = await once(command.stdout as NodeJS.ReadableStream, "data");
  const launched = (): string => readFileSync(join(cwd, "url"), "utf8");
  await expect.poll(launched).toContain("http://127.0.0.1:");
  return { printed: /http\S+/.exec(line)?.[0] as string, launched: launched() };
}

test("open shows a file with its flags and the files that they name", async ({ page, browser }) => {
  const { printed, launched } = await open(["in.mlir", "--irdl-file=my toy.mlir", "--cse"]);
  const explorer = new Explorer(page);
  await explorer.visit(launched);
  await explorer.expectOutcome("ok");
  await expect(explorer.editor("Payload")).toContainText("@from_disk");
  await expect(explorer.removed).toContainText("arith.constant 1");
  await page.reload();
  await explorer.idle();
  await expect(explorer.removed).toContainText("arith.constant 1");

  // What other users could read among the browser's arguments is spent.
  await using otherPage = await browser.newPage();
  const other = new Explorer(otherPage);
  await other.visit(launched);
  await expect(otherPage.getByText("no longer being served")).toBeVisible();
  await other.followLink(printed);
  await other.idle();
  await expect(other.editor("Payload")).toContainText("@from_disk");
});

test("open takes standard input that no URL could hold", async ({ page }) => {
  const noise = randomBytes(3 * 2 ** 20)
    .toString("base64")
    .replace(/.{1,96}/g, "// $&\n");
  const { launched } = await open(["-", "--allow-unregistered-dialect", "--cse"], noise + PAYLOAD);
  const explorer = new Explorer(page);
  await explorer.visit(launched);
  await expect(explorer.removed).toContainText("arith.constant 1");
});

test("open takes a model with its weights", async ({ page }) => {
  const model = modelText({ layers: 2, width: 512, form: "resource" });
  const explorer = new Explorer(page);
  await explorer.visit((await open(["-", "--cse"], `${model}`)).launched);
  await explorer.expectOutcome("ok");
  await expect(page.getByText("2 MiB of weights")).toBeVisible();
});
