import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { listening } from "../../../../test/support/listening.js";
import { openGuardProxy } from "./guard-proxy.js";

test.for([
  { name: "a declared origin is reached", isDeclared: true, blockPrivate: false, isReached: true },
  { name: "the guard refuses a declared origin", isDeclared: true, blockPrivate: true, isReached: false },
  { name: "an undeclared origin is not dialled", isDeclared: false, blockPrivate: false, isReached: false },
])("$name, by a request and by a tunnel", async ({ isDeclared, blockPrivate, isReached }) => {
  const { server, origin, port } = await listening((_, response) => response.end());
  let sockets = 0;
  server.on("connection", () => sockets++);
  const failures: string[] = [];
  const proxy = await openGuardProxy({
    network: { blockPrivate, proxy: "none" },
    csp: { connectDomains: [isDeclared ? origin : "https://*.example.invalid"] },
    own: [],
    onFailure: async (_, error) => void failures.push(error.code),
  });
  onTestFinished(() => proxy.close());
  const status = (method, path, event) =>
    once(request(proxy.origin, { method, path, agent: false }).end(), event).then(
      ([answer, socket]) => [socket?.destroy(), answer.resume().statusCode][1],
      () => "closed",
    );
  const outcomes = [
    await status("CONNECT", `127.0.0.1:${port}`, "connect"),
    await status("GET", `${origin}/`, "response"),
  ];
  expect([outcomes, sockets]).toEqual(isReached ? [[200, 200], 2] : [["closed", "closed"], 0]);
  expect(failures).toEqual(blockPrivate ? ["GUARD_PRIVATE", "GUARD_PRIVATE"] : []);
});
