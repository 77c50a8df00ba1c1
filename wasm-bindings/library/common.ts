// What the package exports in Node and in browsers alike. docs/library.md describes it.
export * from "../client/index.ts";
export { Language } from "../client/language.ts";
export { decodeLink, encodeLink } from "../client/link.ts";
export { decodeSaved, encodeSaved, LinkError, type Opened, type Shared } from "../client/saved.ts";
export * from "../diff/index.ts";
