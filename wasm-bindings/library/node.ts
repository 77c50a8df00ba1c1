import type { Engine } from "../client/engine.ts";
import { createNodeEngine } from "../client/node.ts";

export * from "./common.ts";

/** Its workers keep the process alive until it is disposed of. */
export function createEngine(): Engine {
  return createNodeEngine();
}
