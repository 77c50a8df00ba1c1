import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type BrowserContext, expect, type Page } from "@playwright/test";
import { Explorer } from "./explorer.ts";
import { makeNextRelease, SITE, test } from "./host.ts";

test.use({ serviceWorkers: "allow" });

async function visit(context: BrowserContext, url: string): Promise<Explorer> {
  const explorer = new Explorer(await context.newPage());
  await explorer.visit(url);
  return explorer;
}

/** The opening example does not lower loops, so this takes the whole engine. */
async function expectToWork(explorer: Explorer): Promise<void> {
  const payload = "func.func @f(%n: index) {\n scf.for %i = %n to %n step %n {}\n return\n}";
  await explorer.open({ payload, flags: "--convert-scf-to-cf" });
  await explorer.expectOutcome("ok");
  await expect(explorer.added.filter({ hasText: "cf.cond_br" })).toHaveCount(1);
}

async function untilKept(page: Page): Promise<void> {
  await expect(page.getByRole("button", { name: "ready offline" })).toBeVisible({
    timeout: 90_000,
  });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

/** Has the browser look for a new release, and returns how its installation ended. */
function update(page: Page): Promise<ServiceWorkerState | undefined> {
  return page.evaluate(async () => {
    const { installing, waiting } = await (await navigator.serviceWorker.ready).update();
    while (installing?.state === "installing")
      await new Promise((resolve) => installing.addEventListener("statechange", resolve));
    return (installing ?? waiting)?.state;
  });
}

async function releaseOf({ page }: Explorer): Promise<"first" | "next"> {
  const script = await page.locator("script[src]").first().getAttribute("src");
  return script?.includes("/next-") ? "next" : "first";
}

test("the site fits any host, and has the notices of what it bundles", async ({
  context,
  host,
}) => {
  const files = readdirSync(SITE, { recursive: true, encoding: "utf8" });
  expect(files.filter((name) => statSync(join(SITE, name)).size > 25 * 2 ** 20)).toEqual([]);

  const explorer = await visit(context, host.url);
  await explorer.click("File");
  const opened = context.waitForEvent("page");
  await explorer.page.getByText("Licences of bundled software").click();
  const notices = (await opened).locator("body");
  for (const part of ["LLVM Exceptions", "Henry Spencer", "Emscripten authors", "Rich Felker"])
    await expect(notices).toContainText(part);
  // diff is bundled only in a worker.
  for (const name of ["react-dom", "@codemirror/view", "diff"]) {
    const manifest = readFileSync(join(SITE, "../../node_modules", name, "package.json"), "utf8");
    await expect(notices).toContainText(`${name} ${JSON.parse(manifest).version}`);
  }
});

test("one visit keeps all of it for use offline, once the first diff is up", async ({
  context,
  host,
}) => {
  const first = new Explorer(await context.newPage());
  await first.page.addInitScript(() => {
    const { register } = navigator.serviceWorker;
    navigator.serviceWorker.register = (...args) => {
      document.body.dataset.hadDiff = `${!!document.querySelector(".ir [data-change]")}`;
      return register.apply(navigator.serviceWorker, args);
    };
  });
  await first.visit(host.url);
  await expect(first.page.locator("body")).toHaveAttribute("data-had-diff", "true");
  await untilKept(first.page);
  await first.page.setViewportSize({ width: 320, height: 640 });
  await first.click("File");
  await expect(first.page.getByRole("menu")).toContainText("Ready for use offline");
  await first.page.close();

  host.folder = null;
  const explorer = await visit(context, `${host.url}?from=a-newsletter`);
  await expectToWork(explorer);
  const paths = readdirSync(join(SITE, "assets")).map((name) => `assets/${name}`);
  const sizes = await explorer.page.evaluate(
    (all) => Promise.all(all.map(async (path) => (await (await fetch(path)).blob()).size)),
    paths,
  );
  expect(sizes).toEqual(paths.map((path) => statSync(join(SITE, path)).size));
});

test("an update reaches the next load, and leaves an open tab its own release", async ({
  context,
  host,
}, info) => {
  const old = await visit(context, host.url);
  await untilKept(old.page);
  host.folder = info.outputPath("next");
  await makeNextRelease(host.folder);
  host.requests.length = 0;

  const fresh = await visit(context, host.url);
  expect(await releaseOf(fresh)).toBe("next");
  expect(await update(fresh.page)).toBe("installed");
  await fresh.page.close();
  // A crash or a timeout would do the same: each new worker fetches the glue again.
  await old.openFile("empty.mlir", "module {}");
  await expectToWork(old);
  expect(host.requests.filter((path) => /^assets\/(?!next-)/.test(path))).toEqual([]);

  host.folder = null;
  await old.page.close();
  await expect(async () => {
    await using page = await context.newPage();
    await page.goto(`${host.url}licenses.txt`);
    expect(await page.evaluate(() => caches.keys())).toHaveLength(1);
  }).toPass({ timeout: 30_000 });
  const offline = await visit(context, host.url);
  expect(await releaseOf(offline)).toBe("next");
  await expectToWork(offline);
});

test("half of an update does not displace a whole release", async ({ context, host }, info) => {
  const { page } = await visit(context, host.url);
  await untilKept(page);
  const next = info.outputPath("next");
  await makeNextRelease(next);
  const engine = readdirSync(join(next, "assets")).find((name) => name.endsWith(".bin"));
  rmSync(join(next, "assets", engine as string));
  host.folder = next;
  expect(await update(page)).toBe("redundant");

  host.folder = null;
  const offline = await visit(context, host.url);
  expect(await releaseOf(offline)).toBe("first");
  await expectToWork(offline);
});

test("a copy that was cut short says why, and goes on from there when the network is back", async ({
  context,
  host,
}) => {
  host.faults = [
    { paths: /assets\/amx-/, kind: "stalled", times: 1 },
    { paths: /assets\/spirv-/, kind: "index.html" },
  ];
  const explorer = await visit(context, host.url);
  const { page } = explorer;
  await explorer.click(page.getByRole("button", { name: "Engine:" }));
  const status = page.getByRole("dialog").getByRole("status");
  await expect(status).toContainText("a web page in place of spirv-", { timeout: 90_000 });
  await expect(page.getByRole("button", { name: "ready offline" })).toHaveCount(0);

  await context.setOffline(true);
  host.faults = [];
  host.requests.length = 0;
  await context.setOffline(false);
  await expect(status).toContainText("Ready for use offline", { timeout: 25_000 });
  await untilKept(page);
  expect(host.requests.filter((path) => /engine-/.test(path))).toEqual([]);
  host.folder = null;
  await expectToWork(await visit(context, host.url));
});

test("a copy that another site has deleted is saved again", async ({ context, host }) => {
  const { page } = await visit(context, host.url);
  await untilKept(page);
  await page.evaluate(async () => {
    for (const name of await caches.keys()) await caches.delete(name);
  });
  await page.reload();
  await untilKept(page);
  await page.close();
  host.folder = null;
  await expectToWork(await visit(context, host.url));
});

test("a host's page is not taken for the file that mlir-explorer open served", async ({
  context,
  host,
}) => {
  const { page } = await visit(context, `${host.url}#open-${crypto.randomUUID()}`);
  await expect(page.getByRole("alert")).toContainText("no longer being served");
});
