import { browserPlatform } from "../client/browser-platform.ts";
import { Engine } from "../client/engine.ts";

export * from "./common.ts";

/** Begins to fetch the engine. */
export function createEngine(): Engine {
  return new Engine(browserPlatform());
}
