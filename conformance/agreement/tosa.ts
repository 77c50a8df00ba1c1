import type { Program } from "./program.ts";
import { BUFFERIZATION, programOf } from "./random.ts";
import { TOSA_ELEMENT_PARTS } from "./tosa-elements.ts";
import { TOSA_SUM_PARTS } from "./tosa-sums.ts";
import { TosaWriter } from "./tosa-writer.ts";
import { Writer } from "./writer.ts";

const PARTS_PER_PROGRAM = 6;
const TO_LINALG = [
  "tosa-optional-decompositions",
  "tosa-to-scf",
  "tosa-to-linalg-named",
  "tosa-to-linalg",
  "tosa-to-arith{include-apply-rescale}",
  "tosa-to-tensor",
  "cse",
];

export function tosaProgram(seed: number): Program {
  const writer = new Writer(`tosa ${seed}`);
  for (let part = 0; part < PARTS_PER_PROGRAM; part++)
    writer.pick([...TOSA_ELEMENT_PARTS, ...TOSA_SUM_PARTS])(new TosaWriter(writer), writer);
  return programOf(seed, writer, [
    [`--pass-pipeline=builtin.module(func.func(${TO_LINALG}))`],
    BUFFERIZATION,
  ]);
}
