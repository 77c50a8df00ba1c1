import type { KnipConfig } from "knip";

export default {
  entry: [
    // The programs that the scripts and CMake run.
    "{benchmarks,cli,cli/native,conformance,conformance/*,scripts/*}/main.ts",
    "benchmarks/{library-process,stock-worker}.ts",
    "scripts/{parts/sampler,wasm/preinitialize}.ts",
    "conformance/resume/worker.ts",
    "scripts/{op-docs,tidy,toolchain/progress,bundle/engine-notices,bundle/vite.config}.ts",
    // scripts/protocol makes C++ of what these export.
    "wasm-bindings/client/schemas/*.ts",
    // What scripts/bundle names.
    "wasm-bindings/library/{browser,node}.ts",
    "web/{main.tsx,base/importChunk.ts}",
    "web/shell/{loading/guard/main,native/browser,offline/service-worker}.ts",
    "e2e-tests/**/*.{spec,config}.ts",
    "**/*.test.ts",
  ],
  project: ["**/*.{ts,tsx,css}"],
  // So that a style sheet which nothing imports is found.
  compilers: { css: () => "" },
  // The lint runs before anything is built.
  ignoreUnresolved: [/^#build\//, "#glue", "#parts", "scripts/mlir-explorer"],
  ignoreBinaries: ["clang", "em++"],
  // Only scripts/test names it.
  ignoreDependencies: ["@biomejs/biome"],
  // One schema may have two names.
  exclude: ["duplicates"],
} satisfies KnipConfig;
