import { connect as dial } from "node:net";
import { afterEach, expect, test, vi } from "vitest";
import { Redactor } from "../../src/base/secrets/redact.js";
import { DEFAULT_LIMITS } from "../../src/base/util/limits.js";
import { connect, type HttpTarget, type Problem } from "../../src/faces/library/index.js";
import { TrafficLog } from "../../src/wire/trace/traffic-log.js";
import { allowedAddresses } from "../../src/wire/transport/guard.js";
import { HttpClient } from "../../src/wire/transport/http-client.js";
import { isExempt } from "../../src/wire/transport/no-proxy.js";
import { httpFixture } from "../support/http-fixture.js";
import { listening } from "../support/listening.js";
import { proxyTo, secured } from "../support/network.js";
import { scratch } from "../support/scratch.js";
import { traced } from "../support/traced.js";

afterEach(() => void vi.unstubAllEnvs());

const explained = ({ data }: Problem) => [data.message, data.help, data.evidence?.map(({ text }) => text)].join("\n");
const reach = (target: HttpTarget) =>
  connect(target).then((connection) => connection.close().then(() => "reached"), explained);

/** A client whose names resolve as given, and whose every socket leads to `port` on loopback, whatever the address. */
function offline(port: number, names: Record<string, string[]> = {}) {
  const dialled: string[] = [];
  const get = async (url: string, settings: Partial<HttpTarget> = {}) => {
    const client = new HttpClient({ url, ...settings }, new TrafficLog(DEFAULT_LIMITS, new Redactor()), {
      resolve: async (host) => names[host] ?? [],
      dial(addresses) {
        dialled.push(...addresses);
        return dial(port, "127.0.0.1");
      },
    });
    const outcome = await client.send({ method: "GET", url: new URL(url) }).then(() => "reached", explained);
    await client.close();
    return outcome;
  };
  return { dialled, get };
}

test("a private CA is trusted only when it is named, and for its own hosts", async (context) => {
  const { url, caFile, keyFile, port } = await secured(context);
  expect(await reach({ url })).toMatch(/TLS step: the certificate was refused[\s\S]*with caFile/);
  expect(await reach({ url, caFile })).toBe("reached");
  expect(await reach({ url, caFile: keyFile })).toContain("holds no PEM certificate");
  const { get } = offline(port, { "other.invalid": ["10.0.0.1"] });
  expect(await get("https://other.invalid/", { caFile, proxy: "none" })).toContain(
    "the certificate is for another host",
  );
});

test("a connection that is dropped during the handshake names the TLS step", async () => {
  const { server, port } = await listening(() => {});
  server.on("connection", (socket) => socket.destroy());
  expect(await reach({ url: `https://127.0.0.1:${port}/` })).toContain("TLS step");
});

test("a client certificate is presented", async (context) => {
  const { url, caFile, keyFile } = await secured(context, { requestCert: true });
  expect(await reach({ url, caFile })).toContain("clientCertFile and clientKeyFile");
  expect(await reach({ url, caFile, clientCertFile: caFile })).toContain("Add clientKeyFile.");
  expect(await reach({ url, caFile, clientCertFile: caFile, clientKeyFile: keyFile })).toBe("reached");
});

test("nothing is redirected from https to http", async (context) => {
  const plain = await httpFixture();
  const { url, caFile } = await secured(context, {}, (exchange) => exchange.status(307, { Location: plain.url }));
  expect(await reach({ url, caFile })).toContain("which is not encrypted");
  expect(plain.seen).toEqual([]);
});

test("https is tunnelled through a proxy, whose password stays secret", async (context) => {
  const { port, caFile, plain } = await secured(context);
  const { origin, asked } = await proxyTo(port, "proxy-word");
  const url = `https://127.0.0.1:${port}/mcp`;
  expect(await reach({ url, caFile, proxy: origin })).toContain(
    `proxy step: the proxy ${origin} answered with HTTP 407`,
  );
  const run = await traced(["inspect", "--ca-file", caFile, "--proxy", origin.replace("//", "//user:proxy-word@")], {
    url,
  });
  expect(run.code, run.stderr).toBe(0);
  expect(new Set(asked)).toEqual(new Set([`CONNECT 127.0.0.1:${port}`]));
  expect(run.traceText()).not.toContain("proxy-word");
  expect(plain.seen.filter(({ headers }) => headers["proxy-authorization"])).toEqual([]);
});

test("the metadata requests of a sign-in and of conformance take the same proxy and CA", async (context) => {
  const { port, caFile, plain } = await secured(context, {}, (exchange) =>
    exchange.path === "/mcp"
      ? !exchange.headers.authorization && exchange.status(401, { "WWW-Authenticate": 'Bearer scope="a"' })
      : exchange.status(404),
  );
  const proxy = await proxyTo(port);
  // Only the proxy can reach the server by this URL.
  const { port: otherPort } = await listening((_, response) => response.destroy());
  const url = `https://127.0.0.1:${otherPort}/mcp`;
  const metadata = () => plain.seen.splice(0).filter(({ path }) => path === "/.well-known/oauth-protected-resource");
  expect(
    await reach({ url, caFile, proxy: proxy.origin, oauth: { browser: { open: async () => undefined } } }),
  ).toContain("publishes no OAuth metadata");
  expect(metadata()).toHaveLength(1);
  await traced(
    [
      "conformance",
      "--only",
      "auth/*",
      "--ca-file",
      caFile,
      "--proxy",
      proxy.origin,
      "--header",
      "Authorization: Bearer x",
    ],
    { url },
  );
  expect(metadata()).not.toEqual([]);
});

test("the environment's proxy is used, except for loopback and NO_PROXY", async () => {
  const server = await listening((_, response) => response.end());
  const proxy = await proxyTo(server.port);
  vi.stubEnv("http_proxy", "proxy.invalid:3128");
  vi.stubEnv("no_proxy", ".near.invalid");
  const { get, dialled } = offline(proxy.port, {
    "proxy.invalid": ["10.0.0.1"],
    "a.near.invalid": ["10.0.0.2"],
    "far.invalid": ["10.0.0.3"],
  });
  for (const url of ["http://far.invalid/a", "http://a.near.invalid/b", "http://127.0.0.1/c"]) await get(url);
  await get("http://far.invalid/d", { proxy: "none" });
  await get("http://127.0.0.1/e", { proxy: "proxy.invalid:3128" });
  expect(dialled).toEqual(["10.0.0.1", "10.0.0.2", "127.0.0.1", "10.0.0.3", "10.0.0.1"]);
  expect(proxy.asked).toEqual(["GET http://far.invalid/a", "GET /b", "GET /c", "GET /d", "GET http://127.0.0.1/e"]);
});

test("a proxy that is down, or is no HTTP proxy, is named", async () => {
  const { url } = await httpFixture();
  const { server, origin } = await listening(() => {});
  server.close();
  expect(await reach({ url, proxy: origin })).toMatch(/proxy step: the proxy .* cannot be reached[\s\S]*ECONNREFUSED/);
  expect(await reach({ url, proxy: "socks5://127.0.0.1:1" })).toContain("SOCKS is not supported");
});

test.for([
  ["https://a.example.invalid", "x, example.invalid", true],
  ["https://anexample.invalid", "example.invalid", false],
  ["https://example.invalid", "*.example.invalid:443", true],
  ["https://example.invalid:8443", "example.invalid:443", false],
  ["http://10.1.2.3", "10.0.0.0/8", true],
  ["http://10.1.2.3", "2.3,10.0.0.0/99,", false],
  ["http://[fd00::1]", "[fd00::1]:80", true],
  ["http://example.invalid", "*", true],
  ["http://example.invalid", "", false],
] as const)("NO_PROXY: %s in %j is %s", ([url, list, expected]) => {
  expect(isExempt(new URL(url), list)).toBe(expected);
});

test.for([
  ["169.254.1.1", "link-local"],
  ["0xa9fe0101", "link-local"],
  ["[::ffff:169.254.1.1]", "link-local"],
  ["[64:ff9b::169.254.1.1]", "link-local"],
  ["[fe80::1]", "link-local"],
  ["named.invalid", "link-local"],
  ["224.0.0.9", "multicast"],
  ["[ff02::9]", "multicast"],
  ["240.0.0.1", "reserved"],
  ["[2001:db8::1]", "reserved"],
])("the guard refuses %s, also at the end of a redirect", async ([host, kind]) => {
  const { port } = await listening((_, response) => response.writeHead(302, { Location: `http://${host}/` }).end());
  const { get, dialled } = offline(port, { "named.invalid": ["fe80::1%eth0", "169.254.1.1"] });
  for (const url of [`http://${host}/`, "http://127.0.0.1/"]) {
    expect(await get(url, { proxy: "none" })).toMatch(new RegExp(`guard step[^]*is a ${kind} address`));
  }
  expect(dialled).toEqual(["127.0.0.1"]);
});

test("the guard dials only the allowed addresses of a name, and private ones unless told not to", async () => {
  const { port } = await listening((_, response) => response.end());
  const { get, dialled } = offline(port, { "mixed.invalid": ["169.254.1.1", "10.0.0.1"] });
  for (const host of ["mixed.invalid", "0.0.0.0", "[::1]", "[::ffff:192.168.0.1]"]) {
    expect(await get(`http://${host}/`, { proxy: "none" })).toBe("reached");
    for (const proxy of ["none", "10.0.0.9:3128"])
      expect(await get(`http://${host}/`, { proxy, blockPrivate: true })).toContain("guard step");
  }
  expect(await get("http://169.254.1.1/", { proxy: "10.0.0.9:3128" })).toContain("guard step");
  expect(dialled).toEqual(["10.0.0.1", "0.0.0.0", "::1", "::ffff:c0a8:1"]);
});

test("the guard lets public addresses through", () => {
  const addresses = ["11.0.0.1", "172.32.0.1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1", "2a00::1"];
  expect(allowedAddresses("public.invalid", addresses, true)).toEqual(addresses);
});

test("plain HTTP loads no sign-in, proxy or TLS code", async () => {
  const script = `process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")));`;
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(scratch().write("loaded.cjs", script))}` };
  const server = await httpFixture();
  const [plain, withOAuth] = await Promise.all([
    traced(["inspect"], server, { env }),
    traced(["inspect", "--oauth"], server, { env }),
  ]);
  const costly = /modelcontextprotocol|[\\/](?:access|auth|proxy|tls)-[\w-]+\.js/;
  expect(plain.code).toBe(0);
  expect(plain.stderr).not.toMatch(costly);
  expect(withOAuth.stderr).toMatch(costly);
});

test("--block-private keeps a command from loopback", async () => {
  const server = await httpFixture();
  const run = await traced(["inspect", "--block-private"], server);
  expect(run.stderr).toContain("guard step: private addresses are blocked");
  expect(server.seen).toEqual([]);
});
