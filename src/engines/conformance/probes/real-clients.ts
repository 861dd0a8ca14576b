import { headerIn } from "../../../wire/protocol/wire-rules/context.js";
import { Breach, breach, expectResult, skip } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "../link/answer.js";
import { dial } from "../link/opening.js";
import type { ProbeClient } from "../link/probe-client.js";
import { sideRequest } from "../link/side-request.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { requireServed } from "../traffic/browse.js";
import { bareTarget } from "../traffic/protection.js";

// A balancer that picks one of two replicas at random gets through them all once in 4096 runs.
const TRIES_WITHOUT_COOKIES = 12;
// These are only named in a header. The second is the MCP Inspector's, which a server that picks origins is likely to allow.
const PAGE_ORIGINS = [`https://${INVENTED.host}`, "http://localhost:6274"];

/** Requests as other clients than ours send them. */
export const REAL_CLIENTS: Probes = {
  async "http/charset-accepted"(server) {
    await requireServed(server);
    const answer = await server.ask(server.ordinaryMethod, undefined, {
      what: "A request with a charset in its Content-Type",
      headers: { "Content-Type": "application/json; charset=utf-8" },
      isFaulty: true,
    });
    expectResult(answer);
  },

  async "http/works-without-cookies"(server) {
    await requireServed(server);
    await server.ask(server.ordinaryMethod);
    const setsCookies = hasSent(await server.client(), "cookie");
    for (let tries = 0; setsCookies && tries < TRIES_WITHOUT_COOKIES; tries++) {
      const overrides = { what: "A request without the server's cookies", headers: { Cookie: "" }, isFaulty: true };
      const answer = await server.ask(server.ordinaryMethod, undefined, overrides);
      if (answer.result) continue;
      if (!(await server.ask(server.ordinaryMethod)).result) skip("The request fails with the cookies too.");
      breach(`${answer.what} ${answer.outcome}, so a client that keeps no cookies cannot use this server.`, answer);
    }
  },

  async "http/cors-complete"(server) {
    for (const origin of PAGE_ORIGINS) {
      const { opening, hasToken } = await openFrom(server, origin);
      if (!opening.result) continue;
      const needed = [...headersOfPage(server, opening), ...(hasToken ? ["authorization"] : [])];
      const preflight = await sideRequest(bareTarget(server), server.settings, {
        what: "The preflight",
        method: "OPTIONS",
        headers: {
          Origin: origin,
          "Access-Control-Request-Method": "POST",
          "Access-Control-Request-Headers": needed.join(","),
        },
      });
      if (preflight.status === undefined && preflight.problem && admits(opening, origin)) throw preflight.problem;
      if (!admits(opening, origin) && !admits(preflight, origin)) continue;
      const faults = corsFaults(preflight, opening, origin, needed);
      if (faults.length === 0) return;
      const message = `CORS is on, but a client in a browser cannot connect: ${faults.join(", and ")}.`;
      const { log } = (await server.client()).peer;
      const evidence = [preflight, opening].map(({ what, status, arrival }) => {
        const headers = arrival.http?.headers.filter(([name]) => /^access-control-/i.test(name)) ?? [];
        const lines = [`${what}: HTTP ${status}`, ...headers.map((header) => header.join(": "))];
        return { label: "arrived", text: log.excerpt(lines.join("\n"), 1000) };
      });
      throw new Breach([{ message, evidence }]);
    }
    skip("The server offers no CORS to the origins that were tried.");
  },
};

async function openFrom(server: ServerUnderTest, origin: string): Promise<{ opening: Answer; hasToken: boolean }> {
  if (server.obstacle) throw server.obstacle;
  const client = await dial(server.finder.target, server.settings, server.revision);
  const overrides = { what: "The first request", headers: { Origin: origin } };
  try {
    const opening = await (server.isStateless
      ? client.request("server/discover", undefined, overrides)
      : client.initialize(server.revision, overrides));
    return { opening, hasToken: hasSent(client, "authorization") };
  } finally {
    await client.close();
  }
}

function hasSent({ peer }: ProbeClient, header: string): boolean {
  return peer.log.since(0).some((entry) => entry.kind === "http-request" && headerIn(entry.headers, header));
}

/** The headers that a browser has to ask leave for. */
function headersOfPage(server: ServerUnderTest, opening: Answer): string[] {
  return [
    "content-type",
    ...(server.revision >= "2025-06-18" ? ["mcp-protocol-version"] : []),
    ...(server.isStateless ? ["mcp-method", "mcp-name"] : opening.header("mcp-session-id") ? ["mcp-session-id"] : []),
  ];
}

function admits(answer: Answer, origin: string): boolean {
  return (
    answer
      .header("access-control-allow-origin")
      ?.split(/\s*,\s*/)
      .some((each) => each === "*" || each === origin) === true
  );
}

function corsFaults(preflight: Answer, opening: Answer, origin: string, needed: string[]): string[] {
  const lacks = (answer: Answer, header: string, name: string): boolean =>
    !answer
      .header(header)
      ?.toLowerCase()
      .split(/\s*,\s*/)
      .some((each) => each === name || each === "*");
  const originFault = (answer: Answer, what: string): string | false => {
    if (!admits(answer, origin)) return `${what} does not allow the origin`;
    return /,/.test(answer.header("access-control-allow-origin") ?? "") && `${what} has several allowed origins`;
  };
  const refused = needed.filter((name) => lacks(preflight, "access-control-allow-headers", name));
  const isHidden =
    needed.includes("mcp-session-id") && lacks(opening, "access-control-expose-headers", "mcp-session-id");
  return [
    ((preflight.status ?? 0) >= 300 && `the preflight is answered with HTTP ${preflight.status}`) ||
      originFault(preflight, "the preflight") ||
      (refused.length > 0 && `the preflight does not allow ${refused.join(", ")}`),
    originFault(opening, "the answer") || (isHidden && "Mcp-Session-Id is not exposed"),
  ].filter((fault) => fault !== false);
}
