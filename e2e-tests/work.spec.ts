import { Explorer, expect, linkTo, test } from "./explorer.ts";
import { loop, PEEL_AND_UNROLL } from "./inputs.ts";

test("edits survive a reload, a second tab and a crash of the tab", async ({
  explorer,
  page,
  context,
}) => {
  await explorer.open(PEEL_AND_UNROLL);
  await explorer.editor("Payload").fill(loop("first"));
  await page.reload();
  await explorer.idle();
  await expect(explorer.editor("Payload")).toContainText("@first");

  const second = new Explorer(await context.newPage());
  await second.visit();
  await expect(second.editor("Payload")).toContainText("@first");
  await second.fill(second.editor("Payload"), loop("second"));
  await page.reload();
  await explorer.idle();
  await expect(explorer.editor("Payload")).toContainText("@first");

  // A crash gives the page no last chance to save.
  const crashed = second.page.waitForEvent("crash");
  (await context.newCDPSession(second.page)).send("Page.crash").catch(() => {});
  await crashed;
  const third = new Explorer(await context.newPage());
  await third.visit();
  await expect(third.editor("Payload")).toContainText("@second");
  await third.choose("File", "@first");
  await expect(third.editor("Payload")).toContainText("@first");
});

test("a duplicated tab does not overwrite the one that it came from", async ({
  explorer,
  page,
}) => {
  await explorer.open(PEEL_AND_UNROLL);
  await explorer.fill(explorer.editor("Payload"), loop("original"));
  const popup = page.waitForEvent("popup");
  await page.evaluate(() => void window.open(location.href));
  const twin = new Explorer(await popup);
  await twin.idle();
  await twin.fill(twin.editor("Payload"), loop("twin"));
  await twin.click("File");
  await expect(twin.page.getByRole("dialog")).toContainText("@original");
  await expect(twin.page.getByRole("dialog")).toContainText("@twin");
});

test("opening an example, a link or a saved file can be undone", async ({ explorer, page }) => {
  const payload = explorer.editor("Payload");
  await explorer.open(PEEL_AND_UNROLL);
  await explorer.fill(payload, loop("mine"));
  await explorer.click(explorer.step("loop.unroll"));
  const saved = await explorer.download("File", "Save the document");

  await explorer.openExample("Software-pipeline a loop");
  await expect(payload).toContainText("@square");
  await explorer.click("Undo");
  await expect(payload).toContainText("@mine");

  await page.goto("about:blank");
  await explorer.open({ payload: loop("theirs") });
  await explorer.openFile("work.json", saved);
  await expect(explorer.selectedStep).toContainText("loop.unroll");
  const back = page.getByRole("button", { name: /^Go back to before/ });
  await explorer.click(back);
  await expect(payload).toContainText("@theirs");
  await explorer.click(back);
  await expect(payload).toContainText("@mine");
});

test("a cut-off or newer link says so, and leaves the work alone", async ({ explorer, page }) => {
  await explorer.open({ payload: loop("mine") });
  const link = await linkTo(PEEL_AND_UNROLL);
  const bad: [string, RegExp][] = [
    [link.slice(0, -40), /cut off/],
    [link.replace(/(#\D*)1/, "$1999"), /newer version/],
  ];
  for (const [url, message] of bad) {
    await explorer.followLink(url);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(explorer.editor("Payload")).toContainText("@mine");
  }
});

test("full storage is reported", async ({ explorer, page }) => {
  await explorer.open(PEEL_AND_UNROLL);
  await page.evaluate(() => {
    for (let size = 2 ** 22, key = 0; size >= 1; ) {
      try {
        localStorage.setItem(`filler${key++}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await explorer.fill(explorer.editor("Payload"), loop("unsaved"));
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await page.evaluate(() => localStorage.clear());
  await explorer.fill(explorer.editor("Payload"), loop("saved"));
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("disabled storage is reported, and the page works without it", async ({ explorer, page }) => {
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied for this document.", "SecurityError");
        },
      });
  });
  await explorer.open(PEEL_AND_UNROLL);
  await explorer.fill(explorer.editor("Payload"), loop("unsaved"));
  await expect(page.getByRole("alert")).toContainText("storage is disabled");
  await explorer.click("Side by side");
  await expect(explorer.added.first()).toBeVisible();
});
