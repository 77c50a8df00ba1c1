import { describe, expect, test } from "vitest";
import { diffLines, diffWithinLine, pairLines, type Range, renamesAt } from "../diff/index.ts";

const marked = (line: string, ranges: Range[]): string =>
  ranges
    .reduceRight((s, [from, to]) => `${s.slice(0, from)}«${s.slice(from, to)}»${s.slice(to)}`, line)
    .trim();

/** The changed lines, as a view would show them. */
function draw(beforeText: string, afterText: string): string[] {
  const [before, after] = [beforeText.split("\n"), afterText.split("\n")];
  const { hunks, renaming } = diffLines(beforeText, afterText);
  return hunks.flatMap(({ beforeStart, beforeEnd, afterStart, afterEnd }) => {
    const rows = pairLines(before.slice(beforeStart, beforeEnd), after.slice(afterStart, afterEnd));
    return rows.flatMap(([left, right]) => {
      const [i, j] = [beforeStart + (left ?? 0), afterStart + (right ?? 0)];
      const [a = "", b = ""] = [before[i], after[j]];
      if (left === null) return `+ ${b.trim()}`;
      if (right === null) return `- ${a.trim()}`;
      const marks = diffWithinLine(a, b, renamesAt(renaming, i, j));
      return [`- ${marked(a, marks.before)}`, `+ ${marked(b, marks.after)}`];
    });
  });
}

const func = (...lines: string[]): string =>
  ["func.func @f(%arg0: i32, %arg1: i32) {", ...lines.map((line) => `  ${line}`), "}"].join("\n");

describe("no change:", () => {
  test("renumbered blocks, branched to before they are defined", () => {
    const blocks = (a: string, b: string): string =>
      func(`cf.br ${b}`, `${a}:  // pred: ${b}`, "return", `${b}:  // pred: ^bb0`, `cf.br ${a}`);
    expect(draw(blocks("^bb1", "^bb2"), blocks("^bb2", "^bb3"))).toEqual([]);
  });

  test("renumbered aliases, defined before or after their use", () => {
    const aliased = (map: string, loc: string): string =>
      [
        `${map} = affine_map<(d0) -> (d0)>`,
        func(`%0 = affine.apply ${map}(%arg0) loc(${loc})`),
        `${loc} = loc("a.mlir":1:2)`,
      ].join("\n");
    expect(draw(aliased("#map", "#loc3"), aliased("#map1", "#loc"))).toEqual([]);
  });

  test("one name renamed in two ways, in sibling regions", () => {
    const branches = (a: string, b: string): string =>
      func("scf.if %arg0 {", `${a} = a.x`, `a.y ${a}`, "} else {", `${b} = a.z`, `a.y ${b}`, "}");
    expect(draw(branches("%0", "%0"), branches("%1", "%2"))).toEqual([]);
  });

  test("the uses of a constant that moved", () => {
    const rest = ["a.first", "a.second"];
    const before = func(...rest, "%c1_0 = arith.constant 1", "a.use %c1_0");
    const after = func("%c1 = arith.constant 1", ...rest, "a.use %c1");
    expect(draw(before, after)).toEqual(["+ %c1 = arith.constant 1", "- %c1_0 = arith.constant 1"]);
  });

  test("the uses of an op that was edited", () => {
    const before = func("%0 = a.op %arg0 {n = 1}", "return %0");
    const after = func("%1 = a.op %arg0 {n = 2}", "return %1");
    expect(draw(before, after)).toEqual([
      "- %0 = a.op %arg0 {n = «1»}",
      "+ %1 = a.op %arg0 {n = «2»}",
    ]);
  });
});

describe("a change, marked where it is:", () => {
  test("swapped operands", () => {
    expect(draw(func("a.sub %arg0, %arg1"), func("a.sub %arg1, %arg0"))).toEqual([
      "- a.sub «%arg0», «%arg1»",
      "+ a.sub «%arg1», «%arg0»",
    ]);
  });

  test("an operand that keeps its name, but names another value", () => {
    const before = func("%0 = a.old", "%1 = a.other", "%2 = a.use %0, %1");
    const after = func("%0 = a.new", "%1 = a.old", "%2 = a.other", "%3 = a.use %0, %2");
    expect(draw(before, after)).toEqual([
      "+ %0 = a.new",
      "- %2 = a.use «%0», %1",
      "+ %3 = a.use «%0», %2",
    ]);
  });

  test("the uses of two loops' arguments that became one", () => {
    const before = func(
      "%0 = scf.for %i = %arg0 iter_args(%outer = %arg1) {",
      "  %1 = scf.for %j = %arg1 iter_args(%inner = %outer) {",
      "    %2 = a.div %outer, %arg0",
      "    a.add %inner, %2",
      "  }",
      "}",
    );
    const after = func(
      "%n = a.mul %arg0, %arg1",
      "%0 = scf.for %i = %n iter_args(%outer = %arg1) {",
      "  %1 = a.div %outer, %arg0",
      "  a.add %outer, %1",
      "}",
    );
    expect(draw(before, after)).toEqual(
      expect.arrayContaining(["+ %1 = a.div «%outer», %arg0", "+ a.add «%outer», %1"]),
    );
  });

  test("the use of a constant that another replaced", () => {
    const stepping = (n: number): string => func(`%c${n} = arith.constant ${n}`, `a.step %c${n}`);
    expect(draw(stepping(1), stepping(4))).toContain("+ a.step «%c4»");
  });

  test("the use of an alias that stands for something else", () => {
    const mapped = (n: number): string => `#map = affine_map<() -> (${n})>\na.apply #map`;
    expect(draw(mapped(1), mapped(2))).toContain("+ a.apply «#map»");
  });

  test("another result of the same op", () => {
    const using = (n: number): string => func("%0:2 = a.pair", `a.use %0#${n}`);
    expect(draw(using(0), using(1))).toEqual(["- a.use %0#«0»", "+ a.use %0#«1»"]);
  });

  test("text in a string that looks like a name", () => {
    const saying = (name: string): string => func(`${name} = a.say "\\" ${name} {"`);
    expect(draw(saying("%0"), saying("%1"))).toContain('+ %1 = a.say «"\\" %1 {"»');
  });

  test("one dimension of a type", () => {
    expect(diffWithinLine("tensor<4x8xf32>", "tensor<4x16xf32>")).toEqual({
      before: [[9, 10]],
      after: [[9, 11]],
    });
  });
});

describe("hunks follow regions:", () => {
  const loop = (...body: string[]): string[] => [
    "scf.for %i = %arg0 to %arg1 {",
    ...body.map((line) => `  ${line}`),
    "}",
  ];

  test("ops that are wrapped in a loop stay unchanged", () => {
    const body = loop("%0 = a.load %i", "a.store %0");
    const wrapped = ["scf.while {", ...body.map((line) => `  ${line}`), "}"];
    expect(diffLines(func(...body), func(...wrapped)).hunks).toEqual([
      { beforeStart: 1, beforeEnd: 1, afterStart: 1, afterEnd: 2 },
      { beforeStart: 5, beforeEnd: 5, afterStart: 6, afterEnd: 7 },
    ]);
  });

  test("a new loop is drawn whole, beside one that begins and ends like it", () => {
    const before = func(...loop("a.kept %i", "a.old"));
    const after = func(...loop("a.added"), ...loop("a.kept %i"));
    expect(draw(before, after)).toEqual([
      ...loop("a.added").map((l) => `+ ${l.trim()}`),
      "- a.old",
    ]);
  });
});

describe("150,000 lines", () => {
  const chain = (op: (nth: number) => string, from = 0): string =>
    Array.from({ length: 150_000 }, (_, n) => `%${n + from + 1} = ${op(n)} %${n + from}`).join(
      "\n",
    );

  test("of one shape, with a line added at each end", () => {
    const before = `%0 = a.start\n${chain(() => "a.next")}`;
    const after = `%0 = a.start\n%1 = a.next %0\n${chain(() => "a.next", 1).replace(" %1\n", " %0\n")}\na.end`;
    expect(diffLines(before, after)).toMatchObject({ added: 2, removed: 0 });
  });

  test("that all change are one hunk, paired line by line", () => {
    const [before = "", after = ""] = ["arith", "llvm"].map((d) => chain((n) => `${d}.op${n % 7}`));
    expect(diffLines(before, after).hunks).toHaveLength(1);
    const rows = pairLines(before.split("\n"), after.split("\n"));
    expect(rows.every(([i, j]) => i === j)).toBe(true);
  });
});
