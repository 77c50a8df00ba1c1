import { join } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { glueWithoutUrl } from "./glue.ts";
import { inlineGuard } from "./guard.ts";
import { lazyChunks } from "./lazy-chunks.ts";
import { nativePage } from "./native-page.ts";
import { Notices } from "./notices.ts";
import { emitNotices, emitServiceWorker } from "./site.ts";

export default defineConfig(({ mode }) => {
  const hasWasm = mode !== "native";
  const notices = new Notices();
  return {
    root: join(import.meta.dirname, "../../web"),
    base: "./",
    plugins: [
      react(),
      lazyChunks(),
      inlineGuard,
      notices.collect(),
      emitNotices(notices, hasWasm),
      hasWasm ? emitServiceWorker() : nativePage(),
    ],
    worker: { format: "es", plugins: () => [glueWithoutUrl, notices.collect()] },
    build: {
      outDir: "../build/site",
      // A part of the engine is fetched, which the page's security policy allows only of a file.
      assetsInlineLimit: (path) => (path.endsWith(".bin") ? false : undefined),
      emptyOutDir: true,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1500,
    },
  };
});
