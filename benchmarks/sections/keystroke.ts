import type { Locator } from "@playwright/test";
import { tabMemory } from "../browser.ts";
import { example } from "../inputs.ts";
import { repeat } from "../measure.ts";
import { DIFF, openDocument, timeUntil, withExplorer } from "../page.ts";
import { COMPARISON, compare, table } from "../report.ts";
import type { Section } from "../section.ts";
import { stock } from "../stock.ts";

/** The digit after `prefix` becomes each of `digits` in turn, which alters the diff on screen. */
const EDITS = [
  { name: "01-tile-matmul", editor: "Schedule", prefix: "tile_sizes [16, ", digits: "48" },
  { name: "02-matmul-to-llvm", editor: "Schedule", prefix: "tile_sizes [", digits: "42" },
  { name: "10-peel-and-unroll", editor: "Payload", prefix: "arith.constant 2", digits: "62" },
  { name: "13-unroll-affine", editor: "Schedule", prefix: "factor = ", digits: "34" },
];

async function selectCharacterAfter(editor: Locator, prefix: string): Promise<void> {
  await editor.focus();
  await editor.evaluate((element, sought) => {
    const found = element.textContent.indexOf(sought);
    if (found < 0) throw new Error(`The example no longer has "${sought}"`);
    let offset = found + sought.length;
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    let node = walker.nextNode() as Text;
    for (; offset >= node.length; node = walker.nextNode() as Text) offset -= node.length;
    getSelection()?.setBaseAndExtent(node, offset, node, offset + 1);
  }, prefix);
}

export const keystroke: Section = async ({ plan, browser }) => {
  const title = "Keystroke to new diff, against stock wasm in a fresh worker";
  const row = table(title, ["Example", ...COMPARISON]);
  for (const { name, editor, prefix, digits } of EDITS) {
    const { document } = example(name);
    const cost = await withExplorer(browser, async (explorer) => {
      const { page } = explorer;
      await openDocument(explorer, document);
      await selectCharacterAfter(explorer.editor(editor), prefix);
      let edits = 0;
      const { milliseconds } = await repeat(plan, async () => {
        await explorer.idle();
        const digit = digits.charAt(edits++ % digits.length);
        const milliseconds = await timeUntil(page, DIFF, () => page.keyboard.press(digit));
        await page.keyboard.press("Shift+ArrowLeft");
        return { milliseconds };
      });
      return { milliseconds, bytes: await tabMemory(browser) };
    });
    row(name, ...compare(cost, await stock(plan, browser, document), 0.05));
  }
};
