// A walk through every view and popover of the page, for checks that apply to them all.
// Each leg begins where the one before it ended.
import { type Explorer, expect, linkTo } from "./explorer.ts";
import { CRASH, loop, PEEL_AND_UNROLL, REDUNDANT } from "./inputs.ts";

type Stop = (name: string) => Promise<void>;
type Leg = (explorer: Explorer, stop: Stop) => Promise<void>;

/** On a phone the sources and the steps take turns. */
async function turnTo(explorer: Explorer, name: "Source" | "Steps"): Promise<void> {
  const pages = explorer.page.getByRole("group", { name: "Page", exact: true });
  if (await pages.isVisible()) await explorer.click(pages.getByRole("button", { name }));
}

/** Whatever tabs the drawer has, so that a new one is not left out. */
async function visitTabs(explorer: Explorer, stop: Stop): Promise<void> {
  const tabs = explorer.page.getByRole("tablist", { name: "Details" }).getByRole("tab");
  for (const name of await tabs.allTextContents()) {
    await explorer.details(name);
    await stop(`tab ${name}`);
  }
}

export const TOUR: Record<string, Leg> = {
  async "the toolbar"(explorer, stop) {
    await explorer.visit();
    await stop("first visit");
    for (const button of await explorer.page.locator("button[aria-haspopup]:visible").all()) {
      await explorer.click(button);
      await stop(`popover ${await button.getAttribute("aria-label")}`);
      await explorer.press("Escape");
    }
    for (const [name, key] of Object.entries({ palette: "F1", shortcuts: "?" })) {
      await explorer.press(key);
      await stop(name);
      await explorer.press("Escape");
    }
    await turnTo(explorer, "Source");
    await stop("sources");
    await turnTo(explorer, "Steps");
  },

  async "the drawer"(explorer, stop) {
    await explorer.open(PEEL_AND_UNROLL);
    await explorer.click(explorer.added.filter({ hasText: "scf.for" }).first());
    await visitTabs(explorer, stop);
    await explorer.details("Handles");
    await explorer.click(explorer.handle("%rest").getByRole("button").first());
    await stop("a handle's ops");
    await explorer.fill((await explorer.details("Search")).getByRole("searchbox"), "scf.for");
    await explorer.press("Enter");
    await stop("search results");
    await explorer.openExample("Software-pipeline");
    await explorer.details("Pipeline");
    await stop("tab Pipeline");
  },

  async "the views"(explorer, stop) {
    await explorer.open({ payload: loop(), flags: "--convert-scf-to-cf --convert-to-llvm" });
    for (const name of ["Graph", "Use-def", "Old", "Control flow", "LLVM IR"]) {
      await explorer.click(name);
      await stop(`view ${name}`);
    }
    await explorer.click("Next step with a change");
    await stop("LLVM IR, translated");
    await explorer.click("Graph");
    await explorer.click(explorer.page.getByRole("option", { name: "cf.cond_br" }));
    await stop("a selected node");
    for (const name of ["Diff", "Generic form", "Locations"]) await explorer.click(name);
    await stop("generic form with locations");
  },

  async comparisons(explorer, stop) {
    await explorer.open({ payload: REDUNDANT, flags: "--canonicalize --cse --convert-to-llvm" });
    await explorer.click("Pin this run, to compare edits with it");
    await explorer.choose("Export and compare", "Compare other steps");
    await explorer.click(explorer.step("convert-to-llvm"));
    const split = explorer.page.getByRole("button", { name: "Side by side" });
    if (await split.isVisible()) await explorer.click(split);
    await explorer.details("Rewrites");
    await stop("comparing steps");
  },

  async "a miscompile"(explorer, stop) {
    await explorer.openExample("A peel that changes the result");
    await explorer.click(explorer.step("loop.peel"));
    await explorer.details("Check");
    await stop("a blamed step");
    await explorer.click("Run this input");
    await stop("a run of the blamed input");
  },

  async "a log"(explorer, stop) {
    const dump = (pass: string, ir: string): string =>
      `// -----// IR Dump After ${pass} //----- //\n${ir}\n`;
    const log =
      dump("Inliner (inline)", REDUNDANT) +
      dump("CSE (cse)", REDUNDANT.replace(/ +%b = .*\n/, "").replace("%b", "%a"));
    await explorer.openFile("passes.log", log);
    await explorer.click(explorer.step("cse"));
    await stop("a log");
    await explorer.click("Close the log");
  },

  async failures(explorer, stop) {
    await explorer.open(CRASH);
    await stop("a crash");
    await explorer.press("F1");
    await explorer.page.keyboard.insertText("Reduce, keeping an op");
    await explorer.press("Enter");
    await stop("what to keep in reducing");
    await explorer.press("Escape");
    await explorer.openExample("invalidated");
    await stop("a failed step");
    await explorer.open({ payload: REDUNDANT.replace("arith.addi", "arith.add") });
    await stop("a syntax error");
    await turnTo(explorer, "Source");
    await stop("a syntax error in its source");
  },

  async "the editors"(explorer, stop) {
    const { page } = explorer;
    await explorer.open(PEEL_AND_UNROLL);
    await turnTo(explorer, "Source");
    await explorer.click(explorer.editor("Schedule").getByText("transform.structured.match"));
    await explorer.press("ControlOrMeta+i");
    await expect(page.locator(".doc-card")).toBeVisible();
    await stop("an op's documentation");
    await explorer.press("Escape");
    await explorer.press("ControlOrMeta+f");
    await stop("find and replace");
    await explorer.press("Escape");
    for (const [name, typed] of Object.entries({ Flags: "canon", Payload: "arith.ad" })) {
      await explorer.fill(name === "Flags" ? explorer.flags : explorer.editor(name), "");
      await page.keyboard.type(typed);
      await expect(page.getByRole("listbox")).toBeVisible();
      await explorer.idle();
      await stop(`completion in ${name}`);
      await explorer.press("Escape");
    }
    await explorer.click(explorer.tab("Dialect"));
    await explorer.click("Start a dialect");
    await stop("the Dialect tab");
  },

  async "an embed"(explorer, stop) {
    await explorer.visit((await linkTo(PEEL_AND_UNROLL)).replace("#", "?embed#"));
    await stop("an embed");
    await explorer.click("Source");
    await stop("an embed's source");
  },
};
