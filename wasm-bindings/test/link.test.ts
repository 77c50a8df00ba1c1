import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_INPUT_BYTES, MLIR_VERSION, makeDocument } from "#client";
import {
  decodeLink,
  encodeLink,
  isLink,
  LinkError,
  MAX_LINK_CHARACTERS,
  type Shared,
} from "#client/link.ts";
import { decodeSaved, encodeSaved, isSaved } from "#client/saved.ts";

const seeded = { seed: 22, numRuns: 200 };
const codeUnit = fc.integer({ min: 0, max: 0xffff }).map((unit) => String.fromCharCode(unit));
const awkward = fc.constantFrom("\ud800", "\udfff", "\ufeff", "\0", '"', "\\", "\r\n", "é", "🙂");
const text = fc.string({ unit: fc.oneof(codeUnit, awkward, fc.string()) });
const anyShared: fc.Arbitrary<Shared> = fc.record({
  document: fc.record({
    payload: text,
    schedule: text,
    flags: text,
    files: fc.array(fc.record({ name: text, text }), { maxLength: 3 }),
    chunk: fc.option(fc.nat()),
  }),
  step: fc.option(fc.nat()),
});

const withPayload = (payload: string): Shared => ({
  document: makeDocument({ payload }),
  step: null,
});
const small = withPayload("module {}");

/** What both fixtures of format 1 hold. Neither they nor this may ever change. */
const version1 = {
  document: {
    payload: '// größe 🙂\nfunc.func private @"f\\n"()\n',
    schedule: "module attributes {transform.with_named_sequence} {}\n",
    flags: "--irdl-file='my dialect.mlir' --cse",
    files: [{ name: "my dialect.mlir", text: "irdl.dialect @mine {}\n" }],
    chunk: 0,
  },
  step: 3,
  mlirVersion: "22.1.8",
};
const fixture = (name: string): string =>
  readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");

/** A link with any content, written from docs/formats.md and not with the code under test. */
function linkOf(deflated: Buffer): string {
  const body = `v1-22.1.8-${deflated.toString("base64url")}`;
  let sum = 2166136261;
  for (const byte of Buffer.from(body)) sum = Math.imul(sum ^ byte, 16777619) >>> 0;
  return `${body}.${sum.toString(16).padStart(8, "0")}`;
}

async function refusalOf(opening: Promise<unknown>): Promise<string> {
  const error = await opening.then(
    () => "it was accepted",
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(LinkError);
  return error.message;
}

describe("a link", () => {
  test("gives back any document, and is safe to paste", () =>
    fc.assert(
      fc.asyncProperty(anyShared, async (shared) => {
        const link = await encodeLink(shared);
        expect(link).toMatch(/^[\w.-]+[0-9a-f]$/);
        expect(isLink(link)).toBe(true);
        expect(await decodeLink(link)).toEqual({ ...shared, mlirVersion: MLIR_VERSION });
      }),
      seeded,
    ));

  test("of format 1 opens", async () => {
    expect(await decodeLink(fixture("version-1.link").trim())).toEqual(version1);
  });

  test("gives back the view, and opens without one that makes no sense", async () => {
    const viewed = { ...small, view: { tab: "Counts" } };
    expect(await decodeLink(await encodeLink(viewed))).toMatchObject(viewed);
    expect(decodeSaved(encodeSaved(viewed))).toMatchObject(viewed);
    const odd = linkOf(deflateSync(JSON.stringify({ ...small, view: { tab: [1] } })));
    expect(await decodeLink(odd)).toEqual({ ...small, mlirVersion: MLIR_VERSION });
  });

  test("is no longer for an empty view", async () => {
    expect(await encodeLink({ ...small, view: {} })).toBe(await encodeLink(small));
  });

  test("can be written by another program", async () => {
    expect(await decodeLink(linkOf(deflateSync(JSON.stringify(small))))).toMatchObject(small);
  });

  test("opens with the end of a sentence attached", async () => {
    expect(await decodeLink(`${await encodeLink(small)}).`)).toMatchObject(small);
  });

  test("says that it is cut off, wherever it was cut", async () => {
    const link = await encodeLink(small);
    for (let length = 2; length < link.length; length++) {
      expect(isLink(link.slice(0, length))).toBe(true);
      expect(await refusalOf(decodeLink(link.slice(0, length)))).toContain("cut off");
    }
  });

  test("is refused if any one character is wrong", async () => {
    const link = await encodeLink(small);
    for (let at = 0; at < link.length; at++) {
      const wrong = link.slice(0, at) + (link[at] === "0" ? "1" : "0") + link.slice(at + 1);
      expect(await refusalOf(decodeLink(wrong))).toMatch(/damaged|cut off/);
    }
  });

  test("of a newer format says so, whatever follows the version", async () => {
    expect(await refusalOf(decodeLink("v2-anything~at/all"))).toContain("newer version");
  });

  test.each([
    ["is not deflated", Buffer.from("plain")],
    ["is not UTF-8", deflateSync(Buffer.from([0x22, 0xff, 0x22]))],
    ["is not JSON", deflateSync("{")],
    ["is not a document", deflateSync('{"document":{"payload":1},"step":null}')],
  ])("is damaged if its content %s", async (_, content) => {
    expect(await refusalOf(decodeLink(linkOf(content)))).toContain("damaged");
  });

  test.each([
    ["text", `"${"a".repeat(2 * MAX_LINK_CHARACTERS)}`],
    ["brackets", "[".repeat(2 ** 24)],
  ])("that inflates to endless %s is refused before its end is read", async (_, content) => {
    // Reading on to where this was broken off would give "damaged" instead.
    const brokenOff = deflateSync(content).subarray(0, -16);
    expect(await refusalOf(decodeLink(linkOf(brokenOff)))).toContain("limit of 33 MiB");
  });

  test("holds the largest input, even one that is all escapes", async () => {
    const payload = '\n\0\\"'.repeat(MAX_INPUT_BYTES / 4);
    const { document } = await decodeLink(await encodeLink(withPayload(payload)));
    expect(document.payload === payload).toBe(true);
  });

  test("is not made if it would not open", async () => {
    const large = withPayload("a".repeat(MAX_LINK_CHARACTERS));
    expect(await refusalOf(encodeLink(large))).toContain("limit of 33 MiB");
    expect(await refusalOf(encodeLink({ ...small, step: -1 }))).toContain("cannot be saved");
  });

  test.each(["", "top", "vector", "v1x"])("is not the fragment %j", (fragment) => {
    expect(isLink(fragment)).toBe(false);
  });
});

describe("a saved file", () => {
  test("gives back any document, after a trip through UTF-8", async () => {
    await fc.assert(
      fc.property(anyShared, (shared) => {
        const saved = Buffer.from(encodeSaved(shared)).toString();
        expect(isSaved(saved)).toBe(true);
        expect(decodeSaved(saved)).toEqual({ ...shared, mlirVersion: MLIR_VERSION });
      }),
      seeded,
    );
  });

  test("of format 1 opens, also after a Windows editor has saved it", () => {
    const saved = fixture("version-1.json");
    expect(decodeSaved(saved)).toEqual(version1);
    expect(decodeSaved(`\ufeff${saved.replaceAll("\n", "\r\n")}`)).toEqual(version1);
  });

  test.each([
    ["newer version", '{"format": "mlir-explorer", "version": 3, "other": []}'],
    ["damaged", encodeSaved(small).slice(0, -20)],
    ["damaged", encodeSaved(small).replace('"files": []', '"files": 0')],
  ])("is recognized, and refused as %s", (message, saved) => {
    expect(isSaved(saved)).toBe(true);
    expect(() => decodeSaved(saved)).toThrow(LinkError);
    expect(() => decodeSaved(saved)).toThrow(message);
  });

  test.each(["module {}", "{-# external_resources: {} #-}", '// "format": "mlir-explorer"'])(
    "is not the MLIR %j",
    (mlir) => {
      expect(isSaved(mlir)).toBe(false);
    },
  );
});
