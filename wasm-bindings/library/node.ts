export { createNodeEngine as createEngine } from "../client/node.ts";
export * from "./common.ts";
