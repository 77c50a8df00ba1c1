import type { Plugin } from "rolldown";

/**
 * Emscripten's glue can fetch the engine from beside itself. It never does here, as it is handed
 * the module, but a bundler that saw that URL would ship the engine once more, uncompressed.
 */
export const glueWithoutUrl = {
  name: "glue-without-url",
  transform: {
    order: "pre",
    filter: { id: /engine\.mjs$/ },
    handler: (code: string) => code.replaceAll("import.meta.url", '""'),
  },
} satisfies Plugin;
