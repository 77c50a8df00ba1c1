// Prints the licence notices of what is linked into the engine.
//
// Usage: engine-notices.ts LLVM_SOURCE EMSCRIPTEN_ROOT
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { formatNotice } from "./notices.ts";

const [llvm = "", emscripten = ""] = process.argv.slice(2);
const support = join(llvm, "llvm/lib/Support");
const system = join(emscripten, "system/lib");

/** Each with its licence file or, if it has none, the source whose comment holds its licence. */
const parts: Record<string, string> = {
  LLVM: join(llvm, "llvm/LICENSE.TXT"),
  MLIR: join(llvm, "mlir/LICENSE.TXT"),
  "LLVM's system interface": join(llvm, "llvm/include/llvm/Support/LICENSE.TXT"),
  "LLVM's regular expressions": join(support, "COPYRIGHT.regex"),
  "BLAKE3, in LLVM": join(support, "BLAKE3/LICENSE"),
  "xxHash, in LLVM": join(support, "xxhash.cpp"),
  "MD5, in LLVM": join(support, "MD5.cpp"),
  "Unicode conversions, in LLVM": join(support, "ConvertUTF.cpp"),
  "Unicode data, in LLVM": join(support, "UnicodeNameToCodepointGenerated.cpp"),
  Emscripten: join(emscripten, "LICENSE"),
  musl: join(system, "libc/musl/COPYRIGHT"),
  "libc++": join(system, "libcxx/LICENSE.TXT"),
  "libc++abi": join(system, "libcxxabi/LICENSE.TXT"),
  "compiler-rt": join(system, "compiler-rt/LICENSE.TXT"),
};

for (const [title, path] of Object.entries(parts)) {
  const text = readFileSync(path, "utf8");
  const comments = text.match(/\/\*.*?\*\//gs) ?? [];
  const notice = path.endsWith(".cpp") ? comments.find((each) => /copyright/i.test(each)) : text;
  if (!notice) throw new Error(`${path} has no licence notice`);
  process.stdout.write(formatNotice(title, notice));
}
