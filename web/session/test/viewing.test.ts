import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { decodeLink, decodeSaved, encodeLink } from "#client";
import { loop, onLoops, peel } from "../../../wasm-bindings/test/inputs.ts";
import { positionOf } from "../model/position.ts";
import { stepOf } from "../model/screen.ts";
import { decodeView, encodeView } from "../model/view.ts";
import { isSplit, screenOf } from "../state.ts";
import { Browser, idle, opening, running, type Tab } from "./browser.ts";

const unroll = (factor: number) => `transform.loop.unroll %main {factor = ${factor}} : FOR`;
const TWO_CHANGES = { payload: loop(), schedule: onLoops(`${peel}\n${unroll(2)}`) };

const idOf = (tab: Tab, name: string): number =>
  tab.screen().current?.run.steps.findIndex((step) => step.name.endsWith(name)) ?? -1;

test("the viewer never has one step's IR under another's name, however slowly it loads", async () => {
  const tab = await running(TWO_CHANGES);
  const pairs = new Set<string>();
  tab.subscribe((state) => {
    const { subject, ir, earlier } = screenOf(state).viewed ?? {};
    const origin = ir?.shown.after.origin;
    const ofRun = !origin || origin.run === subject?.run;
    pairs.add(`${subject?.step?.id} ${origin?.step ?? (earlier ? "earlier" : "none")} ${ofRun}`);
  });
  const [peeled, unrolled] = [idOf(tab, "peel"), idOf(tab, "unroll")];
  let release = tab.holdDiffs();
  tab.select(unrolled);
  await vi.waitUntil(() => tab.screen().viewed?.isLoading, 60_000);
  release();
  await idle();

  release = tab.holdDiffs();
  tab.edit({ schedule: onLoops(`${peel}\n${unroll(4)}`) });
  await vi.waitUntil(() => tab.screen().viewed?.isLoading, 60_000);
  release();
  await idle();
  expect([...pairs]).toEqual([
    `${peeled} ${peeled} true`,
    `${unrolled} none true`,
    `${unrolled} ${unrolled} true`,
    `${unrolled} earlier true`,
  ]);
});

test("an edit with a syntax error keeps the last IR, as earlier IR of its own step", async () => {
  const tab = await running(TWO_CHANGES);
  for (const payload of ["func.func", "func.func @"]) {
    tab.edit({ payload });
    await idle();
    expect(tab.screen().viewed).toMatchObject({
      ir: null,
      earlier: { step: { name: "transform.loop.peel" } },
    });
  }
});

test("a link, a saved file and a reload restore the picked line, its tab, the search and the layout", async () => {
  const tab = await running(TWO_CHANGES);
  tab.select(idOf(tab, "unroll"));
  tab.setView({ search: "scf.for" });
  await idle();
  tab.pick({ side: "after", line: 9, via: "text" });
  const seen = {
    picked: { side: "after", line: 9 },
    view: { tab: "Op", search: "scf.for" },
    viewed: { subject: { step: { name: "transform.loop.unroll" } } },
  };

  for (const split of [false, true]) {
    tab.prefer({ split });
    const reader = await new Browser().tab({ runs: true });
    reader.prefer({ split: !split });
    reader.openLink(await decodeLink(await encodeLink(tab.shared())), "Opened a link");
    // Passing it on before it has run loses nothing.
    expect(reader.shared()).toEqual(tab.shared());
    await idle();
    expect(reader.screen()).toMatchObject(seen);
    expect([isSplit(reader.getState()), reader.getState().preferences.split]).toEqual([
      split,
      !split,
    ]);
  }
  const opener = await running({}, decodeSaved(await tab.saveAsFile().text()));
  expect(opener.screen()).toMatchObject(seen);
  expect(isSplit(opener.getState())).toBe(true);
  expect((await tab.reload()).screen()).toMatchObject(seen);
});

test("a link's step is passed on unchanged when its run ends before it is drawn again", async () => {
  const tab = await new Browser().tab({ runs: true });
  tab.open(opening(TWO_CHANGES, { step: 4 }), "Opened");
  const atFirst = tab.screen();
  expect([stepOf(atFirst), positionOf(atFirst).step]).toEqual([undefined, 4]);
  await idle();
  expect(positionOf(atFirst).step).toBe(4);
});

test("a picked line goes with its IR, and one that the IR lacks is not picked", async () => {
  const tab = await running(TWO_CHANGES, {
    step: 2,
    view: { picked: '{"side":"after","line":999}' },
  });
  expect(tab.screen()).toMatchObject({ picked: null, seek: null });
  tab.pick({ side: "after", line: 2, via: "text" });
  tab.select(2);
  expect(tab.screen().picked?.line).toBe(2);
  tab.select(idOf(tab, "unroll"));
  expect(tab.shared().view).not.toHaveProperty("picked");
});

test("any view can be read, and reads the same once it is written again", () => {
  const names = fc.constantFrom(...Object.keys(decodeView({})), "__proto__", "other");
  const values = fc.oneof(
    fc.string(),
    fc.json(),
    fc.constantFrom("on", "off", "llvm", "Op", "before", '{"function":"f","arguments":["1"]}'),
  );
  fc.assert(
    fc.property(fc.dictionary(names, values), (encoded) => {
      const view = decodeView(encoded);
      expect(decodeView(encodeView(view))).toEqual(view);
    }),
    { seed: 5, numRuns: 500 },
  );
  expect(encodeView(decodeView({ ir: "constructor", run: "[", generic: "yes" }))).toEqual({});
});
