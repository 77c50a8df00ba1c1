// The same program and values in f64, where a difference that is only rounding goes away.
import { floatBits, floatOf, mantissaOf, type Type, type Value } from "../native/values.ts";

/** The result does not verify if the text casts between floats, or to their bits. */
export function widenText(text: string): string {
  return text
    .replace(
      /0x([\dA-F]{4,8})(?=(?:> : \w+<[^>]*x| : )(b?f16|f32))/g,
      (_, digits: string, type: string) => {
        const bits = floatBits("f64", floatOf(type, BigInt(`0x${digits}`)));
        return `0x${bits.toString(16)}`;
      },
    )
    .replace(/(?<![a-wyzA-Z_%@])(?:b?f16|f32)\b/g, "f64");
}

export function widenValue({ scalar }: Type, value: Value): Value {
  if (!mantissaOf(scalar)) return value;
  return { ...value, bits: value.bits.map((bits) => floatBits("f64", floatOf(scalar, bits))) };
}
