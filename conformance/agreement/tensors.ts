// What random programs on whole tensors are written with.
import { range, shaped, type Writer } from "./writer.ts";

export interface Tensor {
  name: string;
  shape: number[];
  element: string;
}

export const PRINTERS = ["F32", "I32"].map(
  (kind) =>
    `func.func private @printMemref${kind}(tensor<*x${kind.toLowerCase()}> {bufferization.access = "read"})`,
);

export const typeOf = ({ shape, element }: Omit<Tensor, "name">): string =>
  shaped("tensor", shape, element);

export const anyShape = (writer: Writer, rank = writer.between(1, 4)): number[] =>
  range(rank).map(() => writer.between(1, 4));

/** `draw` gives the text of each element. */
export function constantTensor(
  writer: Writer,
  shape: number[],
  element: string,
  draw: () => number | string,
): Tensor {
  const nest = ([size, ...inner]: number[]): string => {
    if (size !== undefined) return `[${range(size).map(() => nest(inner))}]`;
    const value = draw();
    return typeof value === "number" && element.startsWith("f") ? value.toFixed(3) : `${value}`;
  };
  const name = writer.constant(`dense<${nest(shape)}>`, typeOf({ shape, element }));
  return { name, shape, element };
}

export function printTensor(writer: Writer, tensor: Tensor): void {
  const element = tensor.element.startsWith("f") ? "f32" : "i32";
  const type = typeOf({ ...tensor, element });
  const cast = { i1: "extui", i48: "trunci", i64: "trunci", f16: "extf" }[tensor.element];
  // The printer shows the strides of a buffer, so it gets a fresh one.
  const wide =
    element === tensor.element
      ? writer.op(`bufferization.alloc_tensor() copy(${tensor.name}) : ${type}`)
      : writer.op(`arith.${cast ?? "extsi"} ${tensor.name} : ${typeOf(tensor)} to ${type}`);
  const unranked = `tensor<*x${element}>`;
  const any = writer.op(`tensor.cast ${wide} : ${type} to ${unranked}`);
  writer.lines.push(`func.call @printMemref${element.toUpperCase()}(${any}) : (${unranked}) -> ()`);
}
