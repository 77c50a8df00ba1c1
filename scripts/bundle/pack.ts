import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const build = new URL("../../build/", import.meta.url);

/**
 * Gzips the engine, unless it is the one that was gzipped last. The result is not called .gz, as
 * many servers would send that with a Content-Encoding, and the browser would undo it unasked.
 */
export function packEngine(): void {
  const wasm = readFileSync(new URL("engine/engine.wasm", build));
  const hash = createHash("sha256").update(wasm).digest("hex");
  const [packed, stamp] = [new URL("packed/engine.bin", build), new URL("packed/source", build)];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;
  const partial = new URL("packed/partial", build);
  mkdirSync(new URL("packed", build), { recursive: true });
  writeFileSync(partial, gzipSync(wasm));
  renameSync(partial, packed);
  writeFileSync(stamp, hash);
}
