// The engine's module, read into its items. It imports only functions, and has one table and memory.
import assert from "node:assert";
import {
  type Bytes,
  KIND,
  list,
  name,
  Reader,
  readSections,
  SECTION,
  unsigned,
  writeSections,
} from "./binary.ts";

export interface Export {
  name: string;
  kind: number;
  index: number;
}

export interface Module {
  /** A new module with some sections replaced. */
  with(replaced: Record<number, Bytes>): Uint8Array<ArrayBuffer>;
  types: Uint8Array[];
  imports: Uint8Array[];
  /** Of each function, the imported ones first. */
  typeOf: number[];
  /** Of those that are not imported. */
  bodies: Uint8Array[];
  /** The function in each slot of the table. Slot 0 is null. */
  table: (number | undefined)[];
  /** The memory's least and greatest size, as they are written. */
  memory: Uint8Array;
  /** `type` is as it is written, and says whether the global is mutable. */
  globals: { type: Uint8Array; value: number }[];
  exports: Export[];
  data: { address: number; bytes: Uint8Array }[];
}

export function readModule(bytes: Uint8Array): Module {
  const sections = readSections(bytes);
  const items = <T>(id: number, read: (reader: Reader) => T): T[] =>
    new Reader(sections.get(id) as Uint8Array).list(read);
  const importedTypes: number[] = [];
  const imports = items(SECTION.import, (reader) =>
    reader.span(() => {
      assert(reader.name() && reader.name() && reader.byte() === KIND.function);
      importedTypes.push(reader.number());
    }),
  );
  const [table = []] = items(SECTION.element, (reader) => {
    assert(reader.byte() === 0 && reader.constant() === 1);
    return [undefined, ...reader.list(() => reader.number())];
  });
  return {
    with: (replaced) =>
      writeSections(Array.from(sections, ([id, content]) => [id, replaced[id] ?? content])),
    types: items(SECTION.type, (reader) =>
      reader.span(() => [reader.byte(), reader.sized(), reader.sized()]),
    ),
    imports,
    typeOf: [...importedTypes, ...items(SECTION.function, (reader) => reader.number())],
    bodies: items(SECTION.code, (reader) => reader.sized()),
    table,
    memory: (sections.get(SECTION.memory) as Uint8Array).subarray(1),
    globals: items(SECTION.global, (reader) => ({
      type: reader.span(() => [reader.byte(), reader.byte()]),
      value: reader.constant(),
    })),
    exports: items(SECTION.export, (reader) => ({
      name: reader.name(),
      kind: reader.byte(),
      index: reader.number(),
    })),
    data: items(SECTION.data, (reader) => {
      assert(reader.byte() === 0);
      return { address: reader.constant(), bytes: reader.sized() };
    }),
  };
}

export function writeExports(exports: Export[]): Bytes {
  return list(exports.map((each) => [name(each.name), each.kind, unsigned(each.index)]));
}

export const globalName = (index: number): string => `global${index}`;

export function exportsOfGlobals({ globals }: Module): Export[] {
  return globals.map((_, index) => ({ name: globalName(index), kind: KIND.global, index }));
}
