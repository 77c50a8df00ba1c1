import { randomBytes } from "node:crypto";
import { constants, deflateRawSync, deflateSync } from "node:zlib";
import { MLIR_VERSION } from "#client/document.ts";
import { MAX_INPUT_BYTES } from "#client/limits.ts";
import { expect, test } from "./explorer.ts";
import { loop, MATCH_LOOP, nestedModules, PEEL_AND_UNROLL, schedule, unroll } from "./inputs.ts";

/** A well-formed link, just short enough for Chromium, whose payload is 1.3 GiB of one letter. */
function inflatingLink(): string {
  const unfinished = { finishFlush: constants.Z_FULL_FLUSH };
  const start = deflateSync('{"document":{"payload":"', unfinished);
  const mebibyte = deflateRawSync("a".repeat(2 ** 20), unfinished);
  const data = Buffer.concat([start, ...Array(1331).fill(mebibyte)]);
  const body = `v1-${MLIR_VERSION}-${data.toString("base64url")}`;
  const fnv = Buffer.from(body).reduce(
    (hash, byte) => Math.imul(hash ^ byte, 16777619),
    2166136261,
  );
  return `#${body}.${(fnv >>> 0).toString(16).padStart(8, "0")}`;
}

test("100 nested regions run, print and can be inspected", async ({ explorer }) => {
  const body = "%dead = arith.addi %x, %x : i32\nmemref.store %x, %m[] : memref<i32>\n";
  const nest = `${"scf.if %c {\n".repeat(100)}${body}${"}\n".repeat(100)}`;
  const payload = `func.func @deep(%c: i1, %x: i32, %m: memref<i32>) {\n${nest}return\n}`;
  await explorer.open({ payload, flags: "--cse" });
  await explorer.expectOutcome("ok");
  await explorer.click(explorer.removed);
  await expect(explorer.region("Op").getByRole("button", { name: "scf.if" })).toHaveCount(100);
});

test("what is past a limit is refused, and the page lives on", async ({ explorer, page }) => {
  await explorer.open({ payload: nestedModules(50_000) });
  await explorer.expectOutcome("refused");
  await expect(explorer.messages).toContainText(/nest/i);

  const payload = loop("long", 8_000_000);
  await explorer.open({ payload, schedule: schedule([MATCH_LOOP, unroll("%loop", 1_000_000)]) });
  await explorer.expectOutcome("refused");

  await explorer.openFile("huge.mlir", Buffer.alloc(MAX_INPUT_BYTES + 1, " "));
  await expect(page.getByRole("alert")).toContainText("larger than the limit");
  await explorer.followLink(inflatingLink());
  await expect(page.getByRole("alert").last()).toContainText("This link was not opened");
  await expect(explorer.editor("Payload")).toContainText("@long");

  await explorer.open(PEEL_AND_UNROLL);
  await explorer.expectOutcome("ok");
});

test("Share says when a link is too long, and offers a file", async ({ explorer, page }) => {
  const incompressible = (bytes: number): string => `// ${randomBytes(bytes).toString("hex")}\n`;
  await explorer.open({ payload: incompressible(3000) });
  await explorer.click("Share");
  await expect(page.getByRole("dialog")).toContainText("too long for a Discord message");
  await explorer.press("Escape");

  const payload = incompressible(900_000);
  await explorer.openFile("big.mlir", payload);
  const saved = await explorer.download("Share", "Save as a file");
  await expect(page.getByRole("dialog")).toContainText("too long for a browser");
  expect(JSON.parse(saved).document.payload).toBe(payload);
});
