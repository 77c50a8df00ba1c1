import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get, type OutgoingHttpHeaders } from "node:http";
import { expect, test } from "@playwright/test";
import { WebSocket } from "ws";
import { makeDocument } from "#client/document.ts";
import { packJob, unpackMessages } from "#client/native/packing.ts";
import { HANG } from "../inputs.ts";
import { type Launch, launch, MAIN, pluginPath } from "./launch.ts";

async function request(server: Launch, path: string, headers: OutgoingHttpHeaders = {}) {
  const [response] = await once(get(server.address.origin, { path, headers }), "response");
  response.resume();
  return response;
}

function connect(server: Launch, secret: string[], headers: OutgoingHttpHeaders): WebSocket {
  return new WebSocket(`ws://${server.address.host}/engine`, secret, { headers });
}

/** A worker that is in the middle of a pass that never ends. */
async function hang(server: Launch): Promise<WebSocket> {
  const socket = connect(server, [server.secret], { origin: server.address.origin });
  await once(socket, "open");
  socket.send(packJob({ request: { command: "run", document: makeDocument(HANG) }, files: [] }));
  await new Promise((resolve) =>
    socket.on("message", (data) => {
      if (unpackMessages(data).some(({ item }) => item?.name === "canonicalize")) resolve(null);
    }),
  );
  expect(server.traces()).toHaveLength(3);
  return socket;
}

test("the page is refused without the secret, or from another origin or host", async () => {
  await using server = await launch();
  const { port, search } = server.address;
  const status = async (path: string, headers = {}) =>
    (await request(server, path, headers)).statusCode;
  const admitted = await request(server, `/${search}`);
  const cookie = admitted.headers["set-cookie"][0].split(";")[0];
  expect(admitted.headers["content-security-policy"]).toBe("frame-ancestors 'self'");
  expect(cookie).not.toContain(server.secret);
  expect(await status("/", { cookie })).toBe(200);
  expect(await status("/", { cookie, host: `localhost:${port}` })).toBe(200);

  expect(await status("/")).toBe(403);
  expect(await status("/index.html")).toBe(403);
  expect(await status(`/?secret=${"0".repeat(server.secret.length)}`)).toBe(403);
  expect(await status("/", { cookie: `${cookie}0` })).toBe(403);
  expect(await status(`/${search}`, { cookie, origin: "https://other.test" })).toBe(403);
  expect(await status(`/${search}`, { cookie, host: `other.test:${port}` })).toBe(403);
  expect(await status("/../mlir-explorer-host", { cookie })).toBe(404);
});

test("the engine is refused without the secret, or from another origin or host", async () => {
  await using server = await launch();
  await using another = await launch();
  const { origin, port, search } = server.address;
  const cookie = (await request(server, `/${search}`)).headers["set-cookie"][0].split(";")[0];
  const secret = [server.secret];
  for (const [protocols, headers] of [
    [[], { origin }],
    [[], { origin, cookie }],
    [[another.secret], { origin }],
    [secret, {}],
    [secret, { origin: "null" }],
    [secret, { origin: "https://other.test" }],
    [secret, { origin: another.address.origin }],
    [secret, { origin: `http://other.test:${port}`, host: `other.test:${port}` }],
  ])
    await expect(once(connect(server, protocols, headers), "open")).rejects.toThrow("403");
  expect(server.traces()).toEqual([]);
  await once(connect(server, secret, { origin }), "open");
});

test("it listens on loopback only", async () => {
  await using server = await launch();
  const port = Number(server.address.port).toString(16).toUpperCase().padStart(4, "0");
  const sockets = readFileSync("/proc/net/tcp", "utf8");
  expect(sockets.match(new RegExp(`\\w+(?=:${port} 0+:0+ 0A)`, "g"))).toEqual(["0100007F"]);
});

test("a worker ends with its socket, and a malformed job ends only that socket", async () => {
  await using server = await launch();
  (await hang(server)).terminate();
  await expect.poll(server.traces).toEqual([]);
  const socket = await hang(server);
  socket.send("no job");
  expect((await once(socket, "close"))[0]).toBe(1011);
  await expect.poll(server.traces).toEqual([]);
  await hang(server);
});

for (const signal of ["SIGINT", "SIGKILL"] as const)
  test(`${signal} leaves no process and no file`, async () => {
    await using server = await launch();
    await hang(server);
    await server.kill(signal);
    await expect.poll(server.traces).toEqual([]);
  });

test("a plugin that does not load stops the launch, with the reason", () => {
  for (const [flag, reason] of [
    ["--load-pass-plugin=absent.so", /pass plugin \S+absent.so.*No such file/],
    [`--load-pass-plugin=${MAIN}`, /invalid ELF header/],
    [`--load-dialect-plugin=${pluginPath("Shifts")}`, /entry point not found/],
    ["--memory=lots", /--memory takes a positive number/],
  ] as const) {
    const { status, stderr } = spawnSync(process.execPath, [MAIN, flag], { encoding: "utf8" });
    expect([status, stderr]).toEqual([1, expect.stringMatching(reason)]);
  }
});
