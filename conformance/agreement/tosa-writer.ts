import { constantTensor, printTensor, type Tensor, typeOf } from "./tensors.ts";
import type { Writer } from "./writer.ts";

/** A tensor, or the values of a `!tosa.shape`. */
type Operand = Tensor | number[];

export class TosaWriter {
  readonly writer: Writer;

  constructor(writer: Writer) {
    this.writer = writer;
  }

  /** Floats are in quarters, so that their sums are exact in any order. */
  data(shape: number[], element: string, least = -100, greatest = 100): Tensor {
    return constantTensor(this.writer, shape, element, () => {
      if (element === "i1") return this.writer.pick(["true", "false"]);
      return this.writer.between(least, greatest) / (element.startsWith("f") ? 4 : 1);
    });
  }

  /** Of `f32`, with many NaNs and ties. */
  withNaNs(shape: number[]): Tensor {
    return constantTensor(this.writer, shape, "f32", () =>
      this.writer.pick(["0x7FC00000", -3, -1.5, 1, 2, 2]),
    );
  }

  scalar(value: number, element: string): Tensor {
    return constantTensor(this.writer, [1], element, () => value);
  }

  zeroPoint(element: string): Tensor {
    return this.scalar(element === "i8" ? this.writer.between(-20, 20) : 0, element);
  }

  nanMode(): string {
    return `nan_mode = #tosa.nan_mode<${this.writer.pick(["PROPAGATE", "IGNORE"])}>`;
  }

  /** The text of an op in the generic form, up to its results' types. */
  call(name: string, operands: Operand[], attributes: string[] = []): string {
    const typed = operands.map((operand) => {
      if (!Array.isArray(operand)) return [operand.name, typeOf(operand)];
      const type = `!tosa.shape<${operand.length}>`;
      const values = `dense<[${operand}]> : tensor<${operand.length}xindex>`;
      return [this.writer.op(`tosa.const_shape {values = ${values}} : () -> ${type}`), type];
    });
    const [names, types] = [0, 1].map((part) => typed.map((pair) => pair[part]));
    return `"tosa.${name}"(${names}) {${attributes}} : (${types}) ->`;
  }

  op(
    name: string,
    operands: Operand[],
    like: Omit<Tensor, "name">,
    ...attributes: string[]
  ): Tensor {
    const text = `${this.call(name, operands, attributes)} ${typeOf(like)}`;
    return { ...like, name: this.writer.op(text) };
  }

  show(...args: Parameters<TosaWriter["op"]>): void {
    printTensor(this.writer, this.op(...args));
  }

  /** Adds 1,000 first, as a sum that cancels has no digits to compare. */
  showRounded(tensor: Tensor): void {
    const offset = this.data(tensor.shape, tensor.element, 4000, 4000);
    this.show("add", [tensor, offset], tensor);
  }
}

export type TosaPart = (tosa: TosaWriter, writer: Writer) => void;
