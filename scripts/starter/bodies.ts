// Rewrites the function bodies of a wasm module and nothing else. Binaryen could, but it takes
// ten seconds to read and write the engine, where this takes a fraction of one.

const CODE_SECTION = 10;
const HEADER_BYTES = 8;

/** Reads an unsigned LEB128 number, and returns it with the offset that follows. */
function readNumber(bytes: Uint8Array, start: number): [value: number, end: number] {
  let value = 0;
  for (let at = start, scale = 1; ; scale *= 128) {
    const byte = bytes[at++] as number;
    value += (byte & 127) * scale;
    if (byte < 128) return [value, at];
  }
}

export function encodeNumber(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...encodeNumber(value >>> 7)];
}

/** Where a body's instructions begin, after its locals. Their types take one byte each. */
export function codeOffset(body: Uint8Array): number {
  let [groups, at] = readNumber(body, 0);
  while (groups-- > 0) at = readNumber(body, at)[1] + 1;
  return at;
}

export function mapBodies(
  module: Uint8Array,
  replace: (body: Uint8Array, index: number) => Uint8Array[],
): Uint8Array<ArrayBuffer> {
  let section = HEADER_BYTES;
  let [size, content] = readNumber(module, section + 1);
  while (module[section] !== CODE_SECTION) {
    section = content + size;
    [size, content] = readNumber(module, section + 1);
  }
  let [count, at] = readNumber(module, content);
  const parts: Uint8Array[] = [module.subarray(content, at)];
  for (let index = 0; index < count; index++) {
    const [length, start] = readNumber(module, at);
    at = start + length;
    const pieces = replace(module.subarray(start, at), index);
    const total = pieces.reduce((sum, piece) => sum + piece.length, 0);
    parts.push(Uint8Array.from(encodeNumber(total)), ...pieces);
  }
  const code = Buffer.concat(parts);
  const head = Uint8Array.from(encodeNumber(code.length));
  return Buffer.concat([module.subarray(0, section + 1), head, code, module.subarray(at)]);
}
