// What the native engine's server and its page agree on.

export interface NativeLimits {
  inputBytes: number;
  nesting: number;
  ops: number;
  steps: number;
  /** For each worker. */
  memoryBytes: number;
  timeoutSeconds: number;
}

export interface Plugin {
  kind: "dialect" | "pass";
  path: string;
}

export interface Description {
  mlirVersion: string;
  plugins: (Plugin & { name: string })[];
  limits: NativeLimits;
}

/** The name of the page's `<meta>` that holds the description, as URI-encoded JSON. */
export const DESCRIPTION_META = "native-engine";
export const SECRET_PARAMETER = "secret";
/** A WebSocket to here is a worker. It gives the secret as its subprotocol. */
export const ENGINE_PATH = "/engine";
