// The core tests again, on the native engine, and the tests of that engine alone.
import { defineConfig } from "@playwright/test";
import wasm from "./playwright.config.ts";

const port = Number(process.env.E2E_PORT ?? 4391) + 9;
const plugins = [
  "--load-dialect-plugin build/host/plugins/Units.so",
  "--load-pass-plugin build/host/plugins/Shifts.so",
  "--load-pass-plugin build/host/plugins/Faults.so",
];

export default defineConfig({
  ...wasm,
  name: "native",
  testIgnore: [],
  testMatch: [
    "native/*.spec.ts",
    "{check,crashes,debugging,inspector,logs,reduce,stepping,untrusted,weights}.spec.ts",
  ],
  // Those are about the WebAssembly site.
  grepInvert: /while the engine loads|mlir-explorer open/,
  use: { ...wasm.use, baseURL: `http://127.0.0.1:${port}/` },
  webServer: {
    command: `node cli/native/main.ts --port ${port} ${plugins.join(" ")}`,
    cwd: "..",
    // Playwright passes the group on to the tests, as NATIVE_ADDRESS in their environment.
    wait: { stdout: /is at (?<native_address>\S+)/ },
  },
});
