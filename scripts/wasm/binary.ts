// The binary format of a WebAssembly module, as far as the build rewrites it. Binaryen takes ten
// seconds to read and write the engine, where this takes a fraction of one.

export const SECTION = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  table: 4,
  memory: 5,
  global: 6,
  export: 7,
  element: 9,
  code: 10,
  data: 11,
  dataCount: 12,
} as const;
export const KIND = { function: 0, table: 1, memory: 2, global: 3 } as const;
export const TYPE = { i32: 0x7f, i64: 0x7e, funcref: 0x70, function: 0x60, none: 0x40 } as const;
export const OP = {
  if: 0x04,
  end: 0x0b,
  call: 0x10,
  callIndirect: 0x11,
  localGet: 0x20,
  loadByte: 0x2d,
  storeByte: 0x3a,
  i32: 0x41,
  i64: 0x42,
  isZero: 0x45,
} as const;

const HEADER = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

export class Reader {
  readonly bytes: Uint8Array;
  at = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  get isAtEnd(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    return this.bytes[this.at++] as number;
  }

  /** A LEB128 number, taken as unsigned. */
  number(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  sized(): Uint8Array {
    const size = this.number();
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }

  name(): string {
    return new TextDecoder().decode(this.sized());
  }

  list<T>(read: (reader: Reader) => T): T[] {
    return Array.from({ length: this.number() }, () => read(this));
  }

  /** The bytes that `skip` goes over. */
  span(skip: () => unknown): Uint8Array {
    const start = this.at;
    skip();
    return this.bytes.subarray(start, this.at);
  }

  /** The value of a constant expression that is not negative. */
  constant(): number {
    this.byte();
    const value = this.number();
    this.byte();
    return value;
  }
}

/** A byte, or any nesting of them. */
export type Bytes = number | Uint8Array | Bytes[];

function sizeOf(bytes: Bytes): number {
  if (typeof bytes === "number") return 1;
  if (!Array.isArray(bytes)) return bytes.length;
  let size = 0;
  for (const part of bytes) size += sizeOf(part);
  return size;
}

export function join(bytes: Bytes): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(sizeOf(bytes));
  let at = 0;
  const add = (part: Bytes): void => {
    if (typeof part === "number") joined[at++] = part;
    else if (Array.isArray(part)) part.forEach(add);
    else {
      joined.set(part, at);
      at += part.length;
    }
  };
  add(bytes);
  return joined;
}

export function unsigned(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...unsigned(value >>> 7)];
}

/** For a value that is not negative. */
export function signed(value: number): number[] {
  return value < 64 ? [value] : [(value & 127) | 128, ...signed(value >>> 7)];
}

export const sized = (bytes: Bytes): Bytes => [unsigned(sizeOf(bytes)), bytes];
export const name = (text: string): Bytes => sized(new TextEncoder().encode(text));
export const list = (items: Bytes[]): Bytes => [unsigned(items.length), items];
export const constant = (value: number): Bytes => [OP.i32, signed(value), OP.end];
/** A data segment that is written to memory as its module is instantiated. */
export const segment = (address: number, data: Bytes): Bytes => [0, constant(address), sized(data)];

/** The contents of each section, by its id. Of the custom ones, only the last is kept. */
export function readSections(module: Uint8Array): Map<number, Uint8Array> {
  const reader = new Reader(module.subarray(HEADER.length));
  const sections = new Map<number, Uint8Array>();
  while (!reader.isAtEnd) sections.set(reader.byte(), reader.sized());
  return sections;
}

export function writeSections(sections: Iterable<[number, Bytes]>): Uint8Array<ArrayBuffer> {
  return join([HEADER, Array.from(sections, ([id, content]) => [id, sized(content)])]);
}
