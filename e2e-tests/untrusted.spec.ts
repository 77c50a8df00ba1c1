import { expect, test } from "./explorer.ts";
import { match, REDUNDANT, schedule } from "./inputs.ts";

const MARKUP = "<img src=injected onerror=alert(1)>";

test("markup in a link stays text wherever it is shown", async ({ explorer, page }) => {
  await explorer.open({
    payload: `func.func @"${MARKUP}"() { return }`,
    schedule: schedule([
      match("%func", "func.func"),
      `transform.debug.emit_remark_at %func, "${MARKUP}" : !op`,
      `transform.print %func {name = "${MARKUP}"} : !op`,
    ]),
    files: [{ name: MARKUP, text: "" }],
  });
  await expect(explorer.messages).toContainText(MARKUP);
  await explorer.click(explorer.step(/print/));
  await expect(explorer.messages).toContainText(MARKUP);
  await expect(explorer.handle("%func")).toContainText("<img");
  await explorer.click(explorer.line(MARKUP));
  await expect(explorer.region("Op")).toContainText("<img");
  await page.locator(".cm-lintRange").first().hover();
  await expect(page.locator(".cm-tooltip")).toContainText(MARKUP);
  await expect(page.locator("img[src=injected]")).toHaveCount(0);
});

test("the policy blocks inline script, and flags reach only the document's files", async ({
  explorer,
  page,
}) => {
  await explorer.open({ payload: REDUNDANT, flags: "--irdl-file=index.html" });
  await expect(explorer.status).toHaveAttribute("data-outcome", /error|refused/);
  await expect(explorer.messages).toContainText("index.html");
  await expect(explorer.messages).not.toContainText("doctype");

  const violated = await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        const script = document.createElement("script");
        script.textContent = "document.title = 'ran'";
        document.head.append(script);
      }),
  );
  expect(violated).toBe("script-src-elem");
  await expect(page).toHaveTitle("MLIR Explorer");
});
