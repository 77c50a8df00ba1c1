import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { decodeSaved, encodeSaved, MAX_INPUT_BYTES } from "#client";
import { blank } from "../model/work.ts";
import {
  Browser,
  EXAMPLE,
  fillStorage,
  idle,
  OTHER_EXAMPLE,
  opening,
  type Tab,
} from "./browser.ts";

const fn = (name: string): string => `func.func private @${name}()\n`;

async function type(tab: Tab, payload: string): Promise<void> {
  tab.edit({ payload });
  await idle();
}

const keyOf = (tab: Tab, title: string): string =>
  tab.getState().saved.find((row) => row.title === title)?.key ?? "";

afterEach(() => void vi.restoreAllMocks());

test("a document at the size limit survives a reload, a second tab and opening something else", async () => {
  const browser = new Browser();
  const payload = fn("large").padEnd(MAX_INPUT_BYTES, "// filler\n");
  let tab = await browser.tab();
  tab.open(opening({ payload }), "Opened a file");
  tab = await tab.reload();
  expect(tab.payload() === payload).toBe(true);
  expect((await browser.tab()).payload() === payload).toBe(true);

  // The last keys have not been written yet when the example is opened.
  tab.edit({ flags: "--cse" });
  tab.open(EXAMPLE, "Opened an example");
  tab = await tab.reload();
  expect(tab.payload()).toContain("@example");
  await tab.list();
  await tab.openSaved(tab.getState().saved[0]?.key ?? "");
  expect(tab.payload() === payload).toBe(true);
  expect(tab.getState().work.document.flags).toBe("--cse");
  expect(tab.getState().unkept).toBeNull();
});

test("an example is listed, and persistence asked for, only once it is edited", async () => {
  const browser = new Browser();
  const tab = await browser.tab();
  expect([await tab.list(), browser.persisted]).toEqual([[], 0]);
  await type(tab, fn("a"));
  await type(tab, fn("ab"));
  expect([await tab.list(), browser.persisted]).toEqual([["@ab"], 1]);
});

test("the list gains no copy for a new tab, a duplicated tab or a file that is opened again", async () => {
  const browser = new Browser();
  let tab = await browser.tab();
  await type(tab, fn("monday"));
  for (const day of ["tuesday", "wednesday"]) {
    tab.close();
    tab = await browser.tab();
    await type(tab, fn(day));
  }
  await browser.tab();
  await browser.tab({ kept: tab.kept.copy() });
  tab.open(opening({ payload: fn("wednesday") }), "Opened a link");
  expect(await tab.list()).toEqual(["@wednesday"]);
});

test("pasting other IR over the last visit's document leaves that in the list", async () => {
  const browser = new Browser();
  let tab = await browser.tab();
  await type(tab, fn("yesterday"));
  tab.close();
  tab = await browser.tab();
  for (const payload of ["", "module @pasted {}", fn("again")]) await type(tab, payload);
  expect(await tab.list()).toEqual(["@again", "@yesterday"]);
});

test("two tabs that edit one document each keep their own", async () => {
  const browser = new Browser();
  const first = await browser.tab();
  await type(first, fn("first"));
  const second = await browser.tab();
  await type(second, fn("second"));
  expect(await second.list()).toEqual(["@second", "@first"]);
  second.edit({ payload: fn("second2") });
  first.edit({ payload: fn("first2") });
  expect((await first.list()).sort()).toEqual(["@first2", "@second2"]);
  expect((await first.reload()).payload()).toBe(fn("first2"));
  expect((await second.reload()).payload()).toBe(fn("second2"));
});

test("two edits of one example are told apart by the line that was edited", async () => {
  const tab = await new Browser().tab();
  const flags = "--cse";
  for (const factor of [4, 8]) {
    tab.open(
      opening({ payload: fn("f"), schedule: "a\n  unroll 2\nb", flags }, { isStock: true }),
      "",
    );
    await idle();
    tab.edit({ schedule: `a\n  unroll ${factor}\nb` });
    await idle();
  }
  await tab.list();
  expect(tab.getState().saved).toMatchObject([
    { title: "@f", detail: "unroll 8", lines: 4, isOpen: true },
    { title: "@f", detail: "unroll 4", lines: 4, isOpen: false },
  ]);
});

test("deleting can be undone, and deleting twice deletes one document", async () => {
  const tab = await new Browser().tab();
  for (const name of ["a", "b", "c"]) {
    tab.open(opening({ payload: fn(name) }), "Opened");
    await idle();
  }
  await tab.list();
  const key = keyOf(tab, "@b");
  await Promise.all([tab.deleteSaved(key), tab.deleteSaved(key)]);
  expect(tab.getState().saved.map((row) => row.isDeleted)).toEqual([false, true, false]);
  expect(await tab.list()).toEqual(["@c", "@a"]);
  tab.press("library");
  expect(await tab.list()).toEqual(["@c", "@b", "@a"]);
});

test("a document that is deleted while open says so in each tab, until it is brought back or edited", async () => {
  const browser = new Browser();
  const tab = await browser.tab();
  await type(tab, fn("secret"));
  const other = await browser.tab();
  await tab.list();
  const key = keyOf(tab, "@secret");
  await tab.deleteSaved(key);
  expect(await tab.list()).toEqual([]);
  for (const each of [tab, other]) {
    expect([each.getState().unkept, each.prepareToLeave()]).toEqual(["deleted", true]);
    expect(each.kept.size).toBe(0);
  }
  await tab.undeleteSaved(key);
  expect(await tab.list()).toEqual(["@secret"]);
  expect([tab.getState().unkept, other.getState().unkept]).toEqual([null, null]);
  await tab.deleteSaved(key);
  await type(tab, fn("again"));
  expect([await tab.list(), tab.getState().unkept]).toEqual([["@again"], null]);
});

test("where storage is full a sign stands and leaving asks, also for a document that was left", async () => {
  const tab = await new Browser().tab();
  await type(tab, fn("kept"));
  expect(tab.prepareToLeave()).toBe(false);
  const full = fillStorage();
  await type(tab, fn("unkept"));
  expect([tab.getState().unkept, tab.prepareToLeave()]).toEqual(["full", true]);
  for (let opens = 0; opens < 40; opens++) tab.open(EXAMPLE, "Opened an example");
  await idle();
  expect([tab.getState().unkeptEarlier, tab.prepareToLeave()]).toEqual([expect.any(String), true]);
  full.mockRestore();
  tab.returnToUnkept();
  expect(await tab.list()).toEqual(["@unkept"]);
  expect([tab.getState().unkept, tab.prepareToLeave()]).toEqual([null, false]);
});

test("a small document survives a reload even so, and one saved as a file lets the tab go", async () => {
  let tab = await new Browser().tab();
  fillStorage();
  await type(tab, fn("unkept"));
  tab = await tab.reload();
  expect([tab.payload(), tab.getState().unkept]).toEqual([fn("unkept"), "full"]);
  expect(decodeSaved(await tab.saveAsFile().text()).document.payload).toBe(fn("unkept"));
  expect(tab.prepareToLeave()).toBe(false);
});

test("leaving asks while the last keys are still being written", async () => {
  const tab = await new Browser().tab();
  tab.edit({ payload: fn("hurried") });
  expect(tab.prepareToLeave()).toBe(true);
  await idle();
  expect(tab.prepareToLeave()).toBe(false);
});

test("keys that a reload kept from being written are there after it, in the same entry", async () => {
  const browser = new Browser();
  const tab = await browser.tab();
  await type(tab, fn("slow"));
  const cut = fillStorage();
  tab.edit({ payload: fn("hurried") });
  tab.close();
  const kept = tab.kept.copy();
  await idle();
  cut.mockRestore();
  const reloaded = await browser.tab({ kept });
  expect([reloaded.payload(), await reloaded.list()]).toEqual([fn("hurried"), ["@hurried"]]);
});

test("two copies of the site keep their work and their preferences apart", async () => {
  const browser = new Browser();
  const stable = await browser.tab({ path: "/stable/" });
  await type(stable, fn("stable"));
  stable.prefer({ theme: "dark" });
  const nightly = await browser.tab({ path: "/nightly/", kept: stable.kept });
  expect(nightly.payload()).toContain("@example");
  expect([await nightly.list(), nightly.getState().preferences.theme]).toEqual([[], null]);
});

test("keeping nothing deletes what was kept, holds in every tab and after a reload, and can be undone", async () => {
  const browser = new Browser();
  const tab = await browser.tab();
  await type(tab, fn("old"));
  tab.open(opening({ payload: fn("secret") }), "Opened");
  await idle();
  const other = await browser.tab();
  await tab.keepNothing();
  await type(tab, fn("secret2"));
  await type(other, fn("secret3"));
  expect(await tab.list()).toEqual([]);
  for (const each of [tab, other]) {
    expect([each.getState().unkept, each.prepareToLeave()]).toEqual(["off", true]);
    expect([each.kept.size, Object.keys(each.getState().bookmark ?? {})]).toEqual([0, ["id"]]);
  }
  const fresh = await other.reload();
  expect([fresh.payload(), fresh.getState().unkept]).toEqual([EXAMPLE.document.payload, "off"]);
  expect(fresh.prepareToLeave()).toBe(false);

  tab.press("library");
  expect(await tab.list()).toEqual(expect.arrayContaining(["@old", "@secret2"]));
  expect([tab.getState().unkept, fresh.getState().unkept]).toEqual([null, null]);
});

test("the autosaves and preferences of release 0.1 open whole, in each copy, and only once", async () => {
  const fixture = new URL("../../../wasm-bindings/test/fixtures/version-1.json", import.meta.url);
  const saved = readFileSync(fixture, "utf8");
  const { document, step } = decodeSaved(saved);
  const withView = JSON.stringify({
    ...JSON.parse(saved),
    document: { ...document, payload: fn("viewed") },
    view: { ir: "after", split: "on", tab: "Run", run: '{"function":"f","seed":2}', check: "off" },
  });
  const browser = new Browser();
  const { local, prefix } = browser;
  local.setItem(`${prefix}:work:1-1`, `1700000002000\n${saved}`);
  local.setItem(`${prefix}:work:2-2`, `1700000001000\n${withView}`);
  local.setItem(`${prefix}:work:3-3`, `1700000000000\n${saved}`);
  local.setItem(`${prefix}:work:4-4`, "1700000003000\n{ damaged");
  local.setItem("mlir-explorer:preferences", '{"state":{"theme":"dark","split":true},"version":0}');

  let tab = await browser.tab();
  expect(tab.getState().work.document).toEqual(document);
  expect(tab.shared().step).toBe(step);
  expect(tab.getState().preferences).toMatchObject({ theme: "dark", split: true });
  expect(await tab.list()).toHaveLength(2);
  await tab.openSaved(keyOf(tab, "@viewed"));
  expect(tab.screen().view).toMatchObject({
    ir: "after",
    split: true,
    tab: "Run",
    run: { function: "f", seed: 2 },
    check: false,
  });
  await type(tab, fn("edited"));
  tab = await tab.reload();
  expect(await tab.list()).toHaveLength(2);
  expect(await (await browser.tab({ path: "/other/" })).list()).toContain("@viewed");

  // A tab that is reloaded into this release has its own document.
  const kept = (await new Browser().tab()).kept;
  kept.clear();
  kept.setItem(`${prefix}:document`, withView);
  const upgraded = await browser.tab({ kept });
  expect([upgraded.payload(), upgraded.screen().view.ir]).toEqual([fn("viewed"), "after"]);

  await tab.keepNothing();
  expect([...local.values()].join()).not.toContain("payload");
  expect([...local.keys()].filter((key) => key.includes(":work:"))).toEqual([]);
});

test.each([
  ["an example", OTHER_EXAMPLE],
  ["a blank document", blank()],
])("%s is not listed after a reload or Back, and is as it was", async (_, stock) => {
  let tab = await new Browser().tab();
  const { document, name, about } = stock;
  tab.open(stock, "Opened");
  const { bookmark } = tab.getState();
  tab = await tab.reload();
  expect(tab.getState().work).toMatchObject({ document, name, about, isOwn: false });
  tab.open(EXAMPLE, "Opened");
  tab = await tab.reload();
  await tab.returnTo(bookmark);
  expect([tab.getState().work.document, await tab.list()]).toEqual([document, []]);
});

test("typing that passes through the text of another document leaves that document alone", async () => {
  const tab = await new Browser().tab();
  await type(tab, fn("four"));
  tab.open(EXAMPLE, "Opened");
  await type(tab, fn("four"));
  await type(tab, fn("fourteen"));
  expect(await tab.list()).toEqual(["@fourteen", "@four"]);
});

test("leaving asks while a document that was just left is still being written", async () => {
  const tab = await new Browser().tab();
  tab.edit({ payload: fn("hurried") });
  tab.open(EXAMPLE, "Opened");
  expect(tab.prepareToLeave()).toBe(true);
  expect([await tab.list(), tab.prepareToLeave()]).toEqual([["@hurried"], false]);
});

test("going back to a deleted document does not store it again", async () => {
  const tab = await new Browser().tab();
  await type(tab, fn("secret"));
  tab.open(EXAMPLE, "Opened");
  await tab.list();
  await tab.deleteSaved(keyOf(tab, "@secret"));
  tab.undo();
  expect([await tab.list(), tab.getState().unkept]).toEqual([[], "deleted"]);
  tab.press("library");
  expect([await tab.list(), tab.getState().unkept]).toEqual([["@secret"], null]);
});

test("a full storage has no sign over what it holds, and deleting makes room for the rest", async () => {
  const tab = await new Browser().tab();
  await type(tab, fn("old"));
  tab.open(EXAMPLE, "Opened");
  await idle();
  const full = fillStorage();
  tab.undo();
  expect([await tab.list(), tab.getState().unkept]).toEqual([["@old"], null]);
  tab.open(opening({ payload: fn("new") }), "Opened");
  expect([await tab.list(), tab.getState().unkept]).toEqual([["@old"], "full"]);
  full.mockRestore();
  await tab.deleteSaved(keyOf(tab, "@old"));
  expect([await tab.list(), tab.getState().unkept]).toEqual([["@new"], null]);
});

test("a deletion that cannot be undone for want of room can be tried again", async () => {
  const tab = await new Browser().tab();
  await type(tab, fn("mine"));
  await tab.list();
  await tab.deleteSaved(keyOf(tab, "@mine"));
  const full = fillStorage();
  tab.press("library");
  expect(await tab.list()).toEqual([]);
  full.mockRestore();
  tab.press("library");
  expect(await tab.list()).toEqual(["@mine"]);
});

test("undoing Keep nothing makes no copy of what another tab has open", async () => {
  const browser = new Browser();
  const other = await browser.tab();
  await type(other, fn("theirs"));
  const tab = await browser.tab();
  tab.open(opening({ payload: fn("mine") }), "Opened");
  await idle();
  await tab.keepNothing();
  await idle();
  tab.press("library");
  expect(await tab.list()).toEqual(["@mine", "@theirs"]);
});

test("Back and at once Forward stays on the document of the later page", async () => {
  let tab = await new Browser().tab();
  await type(tab, fn("earlier"));
  const earlier = tab.getState().bookmark;
  tab.openLink(opening({ payload: fn("later") }), "Opened a link");
  tab = await tab.reload();
  await Promise.all([tab.returnTo(earlier), tab.returnTo(tab.getState().bookmark)]);
  expect(tab.payload()).toBe(fn("later"));
});

test("documents of release 0.1 that there is no room for are told of, and come later", async () => {
  const browser = new Browser();
  const saved = encodeSaved(opening({ payload: fn("old") }));
  browser.local.setItem(`${browser.prefix}:work:1-1`, `1700000000000\n${saved}`);
  const full = fillStorage();
  const tab = await browser.tab();
  expect(tab.getState().notices[0]?.text).toMatch(/Could not take over.*No room/);
  full.mockRestore();
  expect(await (await tab.reload()).list()).toEqual(["@old"]);
});

test("a document that is reached by the list and by Back is one document", async () => {
  let tab = await new Browser().tab();
  await type(tab, fn("mine"));
  const { bookmark } = tab.getState();
  tab.openLink(opening({ payload: fn("theirs") }), "Opened a link");
  tab = await tab.reload();
  await tab.list();
  await tab.openSaved(keyOf(tab, "@mine"));
  await tab.returnTo(bookmark);
  await type(tab, fn("edited"));
  tab.undo();
  await tab.openSaved(keyOf(tab, "@mine"));
  await type(tab, fn("again"));
  tab.undo();
  tab.undo();
  expect(await tab.list()).toEqual(["@again", "@theirs"]);
});
