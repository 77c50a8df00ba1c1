import { statSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  root: import.meta.dirname,
  base: "./",
  plugins: [react()],
  define: {
    // Content-Length gives the compressed size, but progress is counted after decompression.
    ENGINE_BYTES: statSync(new URL("../build/engine/engine.wasm", import.meta.url)).size,
  },
  worker: { format: "es" },
  build: {
    outDir: "../build/site",
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
  },
});
