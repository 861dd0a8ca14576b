import { isLoopbackName } from "../../../wire/target/remote-settings.js";
import { isHttpTarget } from "../../../wire/target/target.js";
import { breach, expectAll, expectResult, expectStatus, skip, unexpected } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "../link/answer.js";
import { type SideRequest, sideRequest } from "../link/side-request.js";
import { type Probes, shared } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { requireServed } from "../traffic/browse.js";
import { askAnonymously } from "../traffic/protection.js";
import { unknownMethod } from "./jsonrpc.js";
import { requireStatelessOnly } from "./versioning.js";

const foreignOrigin = shared(async (server) => {
  await requireServed(server);
  return server.ask(server.ordinaryMethod, undefined, {
    what: "A request from a foreign website's origin",
    headers: { Origin: `https://${INVENTED.host}` },
    isFaulty: true,
  });
});

export const HTTP: Probes = {
  async "http/origin-validated"(server) {
    const answer = await foreignOrigin(server);
    if (answer.isRefusal) return;
    const { target } = server.finder;
    if (!isHttpTarget(target) || !isLoopbackName(new URL(target.url).hostname)) {
      skip("The server accepts a foreign origin, which is allowed if it is not on loopback.");
    }
    const isOpen = await servesRebinding(server, new URL(target.url));
    expectAll([unexpected(answer, `a refusal${isOpen ? ". Any website can reach this server by DNS rebinding" : ""}`)]);
  },

  async "http/origin-forbidden"(server) {
    const answer = await foreignOrigin(server);
    if (!answer.isRefusal) skip("The server refused no origin.");
    expectStatus(answer, 403);
  },

  async "http/unknown-method-404"(server) {
    const answer = await unknownMethod(server);
    expectAll([(answer.status !== 404 || answer.code !== -32601) && unexpected(answer, "HTTP 404 and error -32601")]);
  },

  async "http/get-delete-405"(server) {
    await requireStatelessOnly(server);
    const answers = [
      await askDirectly(server, { what: "GET", method: "GET", headers: { Accept: "text/event-stream" } }),
      await askDirectly(server, { what: "DELETE", method: "DELETE" }),
    ];
    expectAll(answers.map((answer) => answer.status !== 405 && unexpected(answer, "HTTP 405")));
  },

  async "http/no-sessions"(server) {
    await requireStatelessOnly(server);
    await requireServed(server);
    const answer = await server.ask(server.ordinaryMethod, undefined, {
      what: "A request with a session id and a Last-Event-ID",
      headers: { "Mcp-Session-Id": INVENTED.name, "Last-Event-ID": "1" },
      isFaulty: true,
    });
    for (const each of [server.opening, answer]) {
      if (each.header("mcp-session-id") !== undefined)
        breach(`${each.what} was answered with an Mcp-Session-Id.`, each);
    }
    expectResult(answer);
  },
};

/** A page whose name now points here sends that name as the Host too. It has no credentials, and no certificate fits. */
async function servesRebinding(server: ServerUnderTest, { protocol, port }: URL): Promise<boolean> {
  if (protocol !== "http:") return false;
  const host = port ? `${INVENTED.host}:${port}` : INVENTED.host;
  const answer = await askAnonymously(server, "A request for a foreign host", { Host: host, Origin: `http://${host}` });
  return answer.result !== undefined;
}

/** A request to the endpoint, with the user's headers and outside the session in use. */
export function askDirectly(server: ServerUnderTest, request: SideRequest): Promise<Answer> {
  const { target } = server.finder;
  if (server.obstacle) throw server.obstacle;
  return isHttpTarget(target) ? sideRequest(target, server.settings, request) : skip("The server has no URL.");
}
