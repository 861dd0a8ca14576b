import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { DEMO } from "../support/demo.js";
import { httpFixture } from "../support/http-fixture.js";
import { testTogether } from "../support/together.js";
import { connected, traced } from "../support/traced.js";

const INSPECT = ["inspect", "--json"];
const onProbe = (handler) => `serve({ handlers: { "server/discover": ${handler} } })`;
const answering = (version) =>
  `serve({ handlers: { initialize: () => ({ protocolVersion: "${version}", capabilities: {}, serverInfo: { name: "x", version: "1" } }) } })`;
// Starts only once the client has given up on the probe alone, however busy the machine is.
const SLOWLY = `while (!fs.readFileSync("trace", "utf8").includes('"initialize"')) await sleep(20);`;

describe("a named revision", () => {
  test.for(["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"])(
    "%s is spoken, with no probe of another",
    async (revision) => {
      const run = await traced(
        ["call", "get_weather", "city=Seoul", "--protocol-version", revision, "--strict"],
        ["mcp-workbench-demo"],
      );
      expect(run.stdout).toContain("Seoul");
      expect(run.code).toBe(0);
      const named = run
        .sent()
        .flatMap(
          ({ params }) => params?.protocolVersion ?? params?._meta?.["io.modelcontextprotocol/protocolVersion"] ?? [],
        );
      // Without a handshake each request names it: discovery, the list, the call and the check that the server lives.
      expect(named).toEqual(Array(revision === "2026-07-28" ? 4 : 1).fill(revision));
    },
  );

  testTogether(
    "that the server lacks fails, saying what it offers",
    [
      ["2025-06-18", answering("2024-11-05"), "does not speak revision 2025-06-18. It offers 2024-11-05"],
      ["2026-07-28", "serve()", "does not speak revision 2026-07-28"],
      ["legacy", "serveStateless()", "It offers 2026-07-28"],
      ["2025-06-18", "serveStateless()", "It offers 2026-07-28"],
      ["auto", answering("1999-01-01"), "It offers 1999-01-01"],
    ],
    async ([revision, server, message]) => {
      const { code, stderr } = await traced(
        ["inspect", "--protocol-version", revision, "--detailed-exit-codes"],
        server,
      );
      expect(stderr).toContain(message);
      expect(code).toBe(3);
    },
  );
});

describe("auto-negotiation on stdio", () => {
  testTogether(
    "finds the revision, and starts the server again only if it died",
    [
      ["is stateless", "serveStateless()", "2026-07-28", 1],
      ["refuses the probe", "serve()", "2025-11-25", 1],
      ["chooses an older revision", answering("2024-11-05"), "2024-11-05", 1],
      ["ignores the probe", onProbe("() => SILENCE"), "2025-11-25", 1],
      ["answers the probe with {}", onProbe("() => ({})"), "2025-11-25", 1],
      [
        "answers the probe with id null",
        onProbe(`() => (send({ id: null, error: { code: -32600, message: "no" } }), SILENCE)`),
        "2025-11-25",
        1,
      ],
      ["dies on the probe", onProbe("() => process.exit(1)"), "2025-11-25", 2],
      [
        "answers the probe and dies",
        onProbe(`(_, { id }) => (send({ id, error: { code: -32601, message: "no" } }), process.exit(1))`),
        "2025-11-25",
        2,
      ],
      ["is old and slow to start", `${SLOWLY} serve()`, "2025-11-25", 1],
      ["is stateless and slow to start", `${SLOWLY} serveStateless()`, "2026-07-28", 1],
      [
        "is on the official SDK, in both eras, and slow to start",
        `${SLOWLY} await import("${pathToFileURL(DEMO)}")`,
        "2026-07-28",
        1,
      ],
      [
        "refuses initialize long before it answers the probe",
        `serveStateless({ handlers: { "server/discover": async () => { ${SLOWLY} await sleep(1300); return { resultType: "complete", supportedVersions: ["2026-07-28"], capabilities: {}, ttlMs: 0, cacheScope: "private" }; } } })`,
        "2026-07-28",
        1,
      ],
    ],
    async ([, server, revision, starts]) => {
      const run = await traced(INSPECT, server);
      expect(run.json.protocolVersion).toBe(revision);
      expect(run.json.incomplete).toBeUndefined();
      expect([run.code, run.starts()]).toEqual([0, starts]);
      expect(run.sent("notifications/cancelled")).toEqual([]);
    },
  );

  test("legacy-first takes the handshake where there is one, and the stateless era where not", async () => {
    const options = { protocolVersion: "legacy-first" };
    expect((await connected([process.execPath, DEMO], options)).info.protocolVersion).toBe("2025-11-25");
    expect((await connected("serveStateless()", options)).info.protocolVersion).toBe("2026-07-28");
  });
});

describe("auto-negotiation on HTTP", () => {
  test.for([401, 403])("%i on the probe is about credentials, not age", async (status) => {
    const server = await httpFixture((it) =>
      it.status(status, { "WWW-Authenticate": 'Bearer realm="mcp"' }, "who are you"),
    );
    const { code, stdout, stderr } = await traced([...INSPECT, "--detailed-exit-codes"], server);
    const { error } = JSON.parse(stderr);
    expect(error).toMatchObject({ code: "auth", unreachable: true });
    expect(error.evidence).toEqual([
      { label: "www-authenticate", text: 'Bearer realm="mcp"' },
      { label: "body", text: "who are you" },
    ]);
    expect([code, stdout, server.sent("GET")]).toEqual([3, "", []]);
  });

  testTogether(
    "reaches an old server however it meets the probe",
    [
      ["500", (it) => it.status(500)],
      ["a dropped socket", (it) => it.response.destroy()],
      ["silence", () => true],
      ["a session id", (it) => it.result({}, { "Mcp-Session-Id": "of-the-probe" })],
    ],
    async ([, answer]) => {
      const server = await httpFixture((it) => it.method === "server/discover" && answer(it));
      const { json, code } = await traced(INSPECT, server);
      expect(json).toMatchObject({ protocolVersion: "2025-11-25", tools: [{ name: "t" }] });
      expect(server.sent("initialize")[0].headers["mcp-session-id"]).toBeUndefined();
      expect(code).toBe(0);
    },
  );
});
