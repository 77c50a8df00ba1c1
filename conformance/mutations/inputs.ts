// The oracle's inputs. It shares no code with Check's own search.
import type { Input } from "../native/observe.ts";
import { floatBits, mantissaOf, product, type Type, widthOf } from "../native/values.ts";

const MOST_INPUTS = 150;
/** Over all inputs, though there is always one. */
const MOST_SCALARS = 3_000_000;
const SIZES = [0, 1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 33, 67];
const SPECIALS = [0, -0, 1, -1, Infinity, -Infinity, Number.NaN, 6e4, -6e4, 1e-4];

type Random = () => number;

/** Park and Miller's generator. */
function randomFrom(seed: number): Random {
  let state = 1 + ((seed * 7919) % 2147483646);
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

const pick = <T>(random: Random, choices: T[]): T =>
  choices[Math.floor(random() * choices.length)] as T;

/** Ways to draw the numbers of one argument. */
function stylesOf(random: Random, scalar: string, constants: number[], size: number): Random[] {
  const near = (by: number): number => pick(random, constants) + by * pick(random, [-1, 0, 0, 1]);
  const upTo = (most: number) => (): number => Math.floor(random() * (most + 1));
  if (mantissaOf(scalar))
    return [
      () => Math.round(random() * 16 - 8) / 4,
      () => random() * 2 - 1,
      () => random() * 4,
      () => -random() * 4,
      () => (random() - 0.5) * 500,
      () => near(0.25),
      () => pick(random, SPECIALS),
      () => pick(random, [Number.NaN, -0, 1]),
      () => (random() < 0.3 ? pick(random, SPECIALS) : random() * 4 - 2),
    ];
  if (scalar === "index")
    return [() => 0, upTo(2), upTo(size), () => size, () => Math.abs(near(1)), upTo(70)];
  const top = 2 ** (widthOf(scalar) - 1);
  return [
    upTo(1),
    upTo(size),
    () => random() * 20 - 10,
    () => near(1),
    () => (random() * 2 - 1) * top,
    () => pick(random, [-top, -1, 0, 1, top - Math.max(1, top / 2 ** 52)]),
  ];
}

/** Sizes are often all equal, as most programs need some of them to be. */
export function inputsFor(parameters: Type[], text: string, seed: number): Input[] {
  const random = randomFrom(seed);
  const numbers = text.match(/(?<=[ <x([])-?\d+(?:\.\d+e[-+]\d+)?/g) ?? [];
  const constants = [0, ...new Set(numbers.map(Number))].filter(
    (number) => Math.abs(number) < 2 ** 53,
  );
  const declared = parameters.flatMap(({ sizes }) => sizes.filter((size) => size !== null));
  const likely = constants.filter(
    (number) => Number.isInteger(number) && number > 0 && number <= 1024,
  );
  const inputs: Input[] = [];
  for (let tries = 0, room = MOST_SCALARS; tries < MOST_INPUTS; tries++) {
    const anySize = (): number =>
      pick(
        random,
        pick(random, [
          SIZES,
          SIZES,
          [1, ...declared],
          [1, ...likely],
          [2, ...likely.map((n) => 2 * n + 1)],
        ]),
      );
    const size = anySize();
    const choices = random() < 0.6 ? [size] : [size, anySize()];
    const shapes = parameters.map(({ sizes, kind }) =>
      sizes.map((fixed) => fixed ?? (kind === "pointer" ? 256 : pick(random, choices))),
    );
    const counts = parameters.map(({ lanes }, nth) => product([...(shapes[nth] ?? []), ...lanes]));
    const total = counts.reduce((a, b) => a + b, 0);
    const isFixed = parameters.every(({ sizes }) => !sizes.includes(null));
    if (isFixed ? total > (inputs.length ? room : 5 * room) : total > room / 8) continue;
    room -= total;
    const [isUniform, style] = [random() < 0.5, random()];
    const values = parameters.map(({ scalar }, nth) => {
      const next = pick(
        isUniform ? () => style : random,
        stylesOf(random, scalar, constants, size),
      );
      const bitsOf = mantissaOf(scalar)
        ? (): bigint => floatBits(scalar, next())
        : (): bigint => BigInt(Math.round(next()));
      return {
        sizes: shapes[nth] ?? [],
        bits: BigUint64Array.from({ length: counts[nth] ?? 0 }, bitsOf),
      };
    });
    inputs.push({ values, answer: pick(random, [0, 1, 2, 3, 8]) });
  }
  return inputs;
}
