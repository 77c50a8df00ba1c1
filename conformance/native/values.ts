// The types that a native run can take and give, and how their values lie in memory.
import { splitList } from "./generic.ts";
import { NotRunnable } from "./tools.ts";

export interface Type {
  /** A pointer is taken for the start of a buffer of one dimension. */
  kind: "value" | "tensor" | "memref" | "pointer";
  /** Null where dynamic, as in `strides`. */
  sizes: (number | null)[];
  strides: (number | null)[];
  offset: number;
  /** The shape of one element: that of a vector, or [2] for a complex number. */
  lanes: number[];
  scalar: string;
}

/** The bits of each scalar, in row-major order. */
export interface Value {
  sizes: number[];
  bits: BigUint64Array;
}

export interface Placement {
  offset: number;
  sizes: number[];
  strides: number[];
}

export const VSCALE = 2;
const MANTISSAS: Record<string, number> = { f16: 10, bf16: 7, f32: 23, f64: 52 };

export const product = (numbers: number[]): number => numbers.reduce((a, b) => a * b, 1);
export const mantissaOf = (scalar: string): number | undefined => MANTISSAS[scalar];
export const widthOf = (scalar: string): number => Number(/\d+$/.exec(scalar)?.[0] ?? 64);

const sizeOf = (text: string): number | null => (text === "?" ? null : Number(text));

function splitShape(text: string): [(number | null)[], string] {
  const [, shape = "", element = ""] = /^((?:(?:\d+|\?)x)*)(.*)/.exec(text) ?? [];
  return [shape.split("x").slice(0, -1).map(sizeOf), element];
}

/** With the lengths that scalable vectors have in the evaluator. */
export function withFixedLengths(text: string): string {
  return text.replace(/(?<=vector<[\dx[\]]*)\[(\d+)\]/g, (_, size) => `${VSCALE * size}`);
}

export function parseType(written: string): Type {
  const text = withFixedLengths(written);
  const [, kind, inside = ""] = /^(tensor|memref)<(.*)>$/.exec(text) ?? [];
  const [shaped = text, layout = ""] = splitList(inside);
  const [sizes, element] = splitShape(shaped);
  const [, container, held = element] = /^(vector|complex)<(.*)>$/.exec(element) ?? [];
  const [lanes, scalar] = splitShape(held);
  const [, strides, offset] = /^strided<\[(.*)\](?:, offset: (\d+))?/.exec(layout) ?? [];
  const isNumber = scalar in MANTISSAS || /^(?:index|[su]?i[1-9]\d*)$/.test(scalar);
  if (!isNumber || widthOf(scalar) > 64 || /^affine_map|^#sparse|^strided.*-/.test(layout))
    throw new NotRunnable(`no value of type ${text.slice(0, 60)} can be passed`);
  return {
    kind: kind === "tensor" || kind === "memref" ? kind : "value",
    sizes,
    strides: strides ? splitList(strides).map(sizeOf) : sizes.map(() => null),
    offset: Number(offset ?? 0),
    lanes: container === "complex" ? [2] : (lanes as number[]),
    scalar,
  };
}

/** LLVM packs the bits of a vector's last dimension, and pads them to a power of two. */
function rowBytes({ lanes, scalar }: Type): number {
  return 2 ** Math.max(0, Math.ceil(Math.log2(((lanes.at(-1) ?? 1) * widthOf(scalar)) / 8)));
}

export const elementBytes = (type: Type): number =>
  rowBytes(type) * product(type.lanes.slice(0, -1));

/** Dynamic strides are the compact ones. */
export function placementOf(type: Type, sizes: number[]): Placement {
  const strides = [...sizes];
  for (let at = sizes.length - 1, next = 1; at >= 0; at--) {
    const stride = type.strides[at] ?? next;
    strides[at] = stride;
    next = stride * (sizes[at] ?? 1);
  }
  return { offset: type.offset, sizes, strides };
}

/** Visits each scalar in order, with the position of its first bit. */
function eachScalar(type: Type, where: Placement, visit: (nth: number, bit: number) => void): void {
  const [last, row, width] = [type.lanes.at(-1) ?? 1, rowBytes(type) * 8, widthOf(type.scalar)];
  const [count, bits] = [product(type.lanes), elementBytes(type) * 8];
  let nth = 0;
  const descend = (depth: number, at: number): void => {
    const size = where.sizes[depth];
    if (size === undefined)
      for (let lane = 0; lane < count; lane++)
        visit(nth++, at * bits + Math.floor(lane / last) * row + (lane % last) * width);
    else for (let i = 0; i < size; i++) descend(depth + 1, at + i * (where.strides[depth] ?? 0));
  };
  descend(0, where.offset);
}

function copyBits(
  from: Uint8Array,
  start: number,
  to: Uint8Array,
  at: number,
  count: number,
): void {
  const step = count % 8 === 0 ? 8 : 1;
  for (let bit = 0; bit < count; bit += step) {
    const [source, target] = [start + bit, at + bit];
    const part = ((from[Math.floor(source / 8)] ?? 0) >> (source % 8)) & (2 ** step - 1);
    const index = Math.floor(target / 8);
    to[index] = (to[index] ?? 0) | (part << (target % 8));
  }
}

export function encode(type: Type, { sizes, bits }: Value): Uint8Array {
  const where = placementOf(type, sizes);
  const last = sizes.reduce((sum, size, at) => sum + (size - 1) * (where.strides[at] ?? 0), 0);
  const bytes = new Uint8Array(bits.length && (where.offset + last + 1) * elementBytes(type));
  const [source, width] = [new Uint8Array(bits.buffer), widthOf(type.scalar)];
  eachScalar(type, where, (nth, bit) => copyBits(source, nth * 64, bytes, bit, width));
  return bytes;
}

export function decode(type: Type, where: Placement, bytes: Uint8Array): Value {
  const bits = new BigUint64Array(product([...where.sizes, ...type.lanes]));
  const [target, width] = [new Uint8Array(bits.buffer), widthOf(type.scalar)];
  eachScalar(type, where, (nth, bit) => copyBits(bytes, bit, target, nth * 64, width));
  return { sizes: where.sizes, bits };
}

const scratch = new DataView(new ArrayBuffer(8));

export function floatBits(scalar: string, number: number): bigint {
  scratch.setBigUint64(0, 0n);
  if (scalar === "f64") scratch.setFloat64(0, number);
  else if (scalar === "f16") scratch.setFloat16(0, number);
  else scratch.setFloat32(0, number);
  return scratch.getBigUint64(0) >> BigInt(64 - widthOf(scalar));
}

export function floatOf(scalar: string, bits: bigint): number {
  scratch.setBigUint64(0, bits << BigInt(64 - widthOf(scalar)));
  if (scalar === "f64") return scratch.getFloat64(0);
  return scalar === "f16" ? scratch.getFloat16(0) : scratch.getFloat32(0);
}
