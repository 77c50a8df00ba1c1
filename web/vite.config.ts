import { statSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const sizeOf = (name: string): number =>
  statSync(new URL(`../build/engine/${name}.wasm`, import.meta.url)).size;

export default defineConfig({
  root: import.meta.dirname,
  base: "./",
  plugins: [react()],
  define: {
    // Content-Length gives the compressed size, but progress is counted after decompression.
    ENGINE_BYTES: { engine: sizeOf("engine"), starter: sizeOf("starter") },
  },
  worker: { format: "es" },
  build: {
    outDir: "../build/site",
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
  },
});
