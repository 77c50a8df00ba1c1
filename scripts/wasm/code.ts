// Finds the instructions of a function's body that refer to other items of its module.
import { OP, Reader, TYPE } from "./binary.ts";

export interface Reference {
  /** A call of the function `index`, a call through the table with that type, or a block's type. */
  kind: "call" | "indirect" | "block";
  index: number;
  /** The instruction's bytes. For a block, only those of its type. */
  start: number;
  end: number;
}

/** Where a body's instructions begin, after its locals. */
export function codeOffset(body: Uint8Array): number {
  const reader = new Reader(body);
  reader.list(() => [reader.number(), reader.byte()]);
  return reader.at;
}

const within = (op: number, first: number, last: number): boolean => op >= first && op <= last;

/** Goes over the immediates of any other instruction that Clang makes for the engine. */
function skipImmediates(op: number, reader: Reader): void {
  const numbers = (count: number): void => {
    for (let left = count; left > 0; left--) reader.number();
  };
  // Branches; locals and globals; the memory's size and integer constants.
  if (within(op, 0x0c, 0x0d) || within(op, 0x20, 0x24) || within(op, 0x3f, 0x42)) numbers(1);
  // Loads and stores.
  else if (within(op, 0x28, 0x3e)) numbers(2);
  // br_table.
  else if (op === 0x0e) numbers(reader.number() + 1);
  // Float constants.
  else if (within(op, 0x43, 0x44)) reader.at += op === 0x43 ? 4 : 8;
  else if (op === 0xfc) {
    const extended = reader.number();
    if (extended > 7 && !within(extended, 10, 11)) throw new Error(`Opcode 0xfc ${extended}`);
    // memory.copy and memory.fill name their memories.
    if (extended > 7) numbers(12 - extended);
  } else if (op === 0xfd) {
    const vector = reader.number();
    if (vector <= 11 || within(vector, 84, 93)) numbers(2);
    if (within(vector, 12, 13)) reader.at += 16;
    if (within(vector, 21, 34) || within(vector, 84, 91)) reader.at++;
  } else if (![0x00, 0x01, 0x05, 0x0b, 0x0f, 0x1a, 0x1b].includes(op) && !within(op, 0x45, 0xc4))
    throw new Error(`Opcode ${op}`);
}

export function referencesIn(body: Uint8Array): Reference[] {
  const found: Reference[] = [];
  const reader = new Reader(body);
  reader.at = codeOffset(body);
  while (!reader.isAtEnd) {
    const start = reader.at;
    const op = reader.byte();
    if (op === OP.call) {
      found.push({ kind: "call", index: reader.number(), start, end: reader.at });
    } else if (op === OP.callIndirect) {
      const index = reader.number();
      reader.number();
      found.push({ kind: "indirect", index, start, end: reader.at });
    } else if (within(op, 0x02, OP.if)) {
      const index = reader.number();
      // A type of one value, or of none, is one byte that reads as a negative number.
      if (reader.at > start + 2 || index < TYPE.none)
        found.push({ kind: "block", index, start: start + 1, end: reader.at });
    } else skipImmediates(op, reader);
  }
  return found;
}
