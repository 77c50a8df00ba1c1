// Cuts the engine into modules that share one memory and one table. Part 0, the core, has those
// and the data. A part puts its functions into the table as it is instantiated.
//
// A call to another part goes through the table. Before each such call, `ensure` looks up the
// slot's part, and has the host load that if need be. Binaryen's wasm-split would make an import
// for each of the 200,000 slots instead.
import {
  type Bytes,
  constant,
  join,
  KIND,
  list,
  name,
  OP,
  SECTION,
  segment,
  signed,
  sized,
  TYPE,
  unsigned,
  writeSections,
} from "../wasm/binary.ts";
import type { Reference } from "../wasm/code.ts";
import { exportsOfGlobals, globalName, type Module, writeExports } from "../wasm/module.ts";

export const MAX_PARTS = 256;
/**
 * A byte for each part that says whether it is loaded, and then the part of each slot. They lie at
 * the far end of the stack, which is not put back between jobs.
 */
const LOADED = 2 ** 16;
const PART_OF_SLOT = LOADED + MAX_PARTS;

const LOAD_TYPE = Uint8Array.of(TYPE.function, 1, TYPE.i32, 0);
const ENSURE_TYPE = Uint8Array.of(TYPE.function, 1, TYPE.i32, 1, TYPE.i32);

/** Takes a slot and gives it back, with its function in place. */
function ensureBody(load: number): Bytes {
  const part = [OP.localGet, 0, OP.loadByte, 0, unsigned(PART_OF_SLOT)];
  const isMissing = [part, OP.loadByte, 0, unsigned(LOADED), OP.isZero];
  const fetch = [OP.if, TYPE.none, part, OP.call, unsigned(load), OP.end];
  return [0, isMissing, fetch, OP.localGet, 0, OP.end];
}

/** The functions that fill slots, which are given in order, as segments of neighbouring slots. */
function elementsOf(filled: [slot: number, index: number][]): Bytes {
  const runs: { first: number; indices: Bytes[] }[] = [];
  for (const [slot, index] of filled) {
    const run = runs.at(-1);
    if (run && run.first + run.indices.length === slot) run.indices.push(unsigned(index));
    else runs.push({ first: slot, indices: [unsigned(index)] });
  }
  return list(runs.map(({ first, indices }) => [0, constant(first), list(indices)]));
}

/** `references` and `partOfBody` have an entry for each of the module's bodies. */
export function split(
  module: Module,
  references: Reference[][],
  partOfBody: Uint8Array,
): Uint8Array[] {
  const imported = module.imports.length;
  const partOf = (index: number): number => partOfBody[index - imported] ?? 0;
  const members = Map.groupBy(module.bodies.keys(), (body) => partOfBody[body]);

  const table = [...module.table];
  const slotOf = new Map(table.map((index, slot) => [index, slot]));
  const calledAcross = new Set<number>();
  references.forEach((found, body) => {
    for (const { kind, index } of found)
      if (kind === "call" && partOf(index) !== partOfBody[body]) calledAcross.add(index);
  });
  for (const index of [...calledAcross].sort((a, b) => partOf(a) - partOf(b) || a - b))
    if (!slotOf.has(index)) slotOf.set(index, table.push(index) - 1);
  const partOfSlot = Uint8Array.from(table, (index) => partOf(index ?? 0));
  const slots = Map.groupBy(table.keys().drop(1), (slot) => partOfSlot[slot]);

  function write(part: number): Uint8Array {
    const isCore = part === 0;
    const own = members.get(part) ?? [];
    // The core keeps the engine's imports, and so the numbers of their types.
    const types = isCore ? [...module.types] : [];
    const typeNumbers = new Map(types.map((_, index) => [index, index]));
    const typeNumber = (index: number): number => {
      if (!typeNumbers.has(index))
        typeNumbers.set(index, types.push(module.types[index] as Uint8Array) - 1);
      return typeNumbers.get(index) as number;
    };
    const [loadType, ensureType] = [types.push(LOAD_TYPE) - 1, types.push(ENSURE_TYPE) - 1];
    const load = isCore ? imported : 0;
    const ensure = [OP.call, unsigned(load + 1)];
    const numbers = new Map(own.map((body, at) => [imported + body, load + 2 + at]));
    const numberOf = (index: number): number => numbers.get(index) ?? index;

    function rewrite({ kind, index }: Reference): Bytes {
      const through = (type: number): Bytes => [OP.callIndirect, unsigned(typeNumber(type)), 0];
      if (kind === "block") return signed(typeNumber(index));
      if (kind === "indirect") return [ensure, through(index)];
      if (partOf(index) === part) return [OP.call, unsigned(numberOf(index))];
      const slot = [OP.i32, signed(slotOf.get(index) as number)];
      return [slot, partOf(index) === 0 ? [] : ensure, through(module.typeOf[index] as number)];
    }
    const code = own.map((body) => {
      const bytes = module.bodies[body] as Uint8Array;
      let at = 0;
      const pieces = (references[body] ?? []).map((reference) => {
        const before = bytes.subarray(at, reference.start);
        at = reference.end;
        return [before, rewrite(reference)];
      });
      return sized(join([pieces, bytes.subarray(at)]));
    });
    const functions = own.map((body) => typeNumber(module.typeOf[imported + body] as number));

    const loadImport = [name("parts"), name("load"), KIND.function, unsigned(loadType)];
    const fromCore = (item: string, ...what: Bytes[]): Bytes => [name("core"), name(item), what];
    const tableType = [TYPE.funcref, 1, unsigned(table.length), unsigned(table.length)];
    const coreItems = [
      fromCore("memory", KIND.memory, module.memory),
      fromCore("__indirect_function_table", KIND.table, tableType),
      ...module.globals.map(({ type }, index) => fromCore(globalName(index), KIND.global, type)),
    ];
    const filled = (slots.get(part) ?? []).map((slot): [number, number] => [
      slot,
      numberOf(table[slot] as number),
    ]);
    const mark = segment(LOADED + part, 1);
    const common = {
      [SECTION.type]: list(types),
      [SECTION.import]: list([...(isCore ? module.imports : coreItems), loadImport]),
      [SECTION.function]: list([ensureType, ...functions].map(unsigned)),
      [SECTION.element]: elementsOf(filled),
      [SECTION.code]: list([sized(ensureBody(load)), ...code]),
      [SECTION.data]: list([mark]),
    };
    if (!isCore)
      return writeSections(Object.entries(common).map(([id, content]) => [Number(id), content]));

    const exports = module.exports.map((each) =>
      each.kind === KIND.function ? { ...each, index: numberOf(each.index) } : each,
    );
    const data = module.data.map(({ address, bytes }) => segment(address, bytes));
    data.push(mark, segment(PART_OF_SLOT, partOfSlot));
    return module.with({
      ...common,
      [SECTION.table]: list([tableType]),
      [SECTION.export]: writeExports([...exports, ...exportsOfGlobals(module)]),
      [SECTION.dataCount]: unsigned(data.length),
      [SECTION.data]: list(data),
    });
  }
  return Array.from({ length: members.size }, (_, part) => write(part));
}
