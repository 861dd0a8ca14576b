import { execFileSync } from "node:child_process";
import { type RequestListener, request } from "node:http";
import { createServer, type ServerOptions } from "node:https";
import { connect as dial } from "node:net";
import type { TestContext } from "vitest";
import { httpFixture } from "./http-fixture.js";
import { listening } from "./listening.js";
import { need, onPath } from "./needs.js";
import { scratch } from "./scratch.js";

const relayTo =
  (origin: string): RequestListener =>
  (incoming, outgoing) => {
    const { method, headers } = incoming;
    const onward = request(`${origin}${new URL(incoming.url ?? "", origin).pathname}`, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  };

/** Whatever it is asked for, it leads to `port` on loopback. */
export async function proxyTo(port: number, password?: string) {
  const asked: string[] = [];
  const admits = (value?: string) => !password || value === `Basic ${btoa(`user:${password}`)}`;
  const proxy = await listening((incoming, outgoing) => {
    asked.push(`${incoming.method} ${incoming.url}`);
    if (admits(incoming.headers["proxy-authorization"])) relayTo(`http://127.0.0.1:${port}`)(incoming, outgoing);
    else outgoing.writeHead(407).end();
  });
  proxy.server.on("connect", ({ url, headers }, socket) => {
    asked.push(`CONNECT ${url}`);
    if (!admits(headers["proxy-authorization"])) return void socket.end("HTTP/1.1 407 Who is it\r\n\r\n");
    const onward = dial(port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    socket.pipe(onward).pipe(socket);
    for (const end of [socket, onward])
      end.on("error", () => {}).on("close", () => [socket.destroy(), onward.destroy()]);
  });
  return { ...proxy, asked };
}

/** An MCP server under TLS with a certificate of its own making, which also serves as a client's. */
export async function secured(
  context: TestContext,
  options: ServerOptions = {},
  bend?: Parameters<typeof httpFixture>[0],
) {
  const openssl = need(context, onPath("openssl"), "openssl is not on PATH");
  const folder = scratch();
  const command =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test -keyout key.pem -out cert.pem -addext subjectAltName=IP:127.0.0.1,DNS:mcp.invalid";
  execFileSync(openssl, command.split(" "), { cwd: folder.dir, stdio: "ignore" });
  const [cert, key] = [folder.read("cert.pem"), folder.read("key.pem")];
  const plain = await httpFixture(bend);
  const { port } = await listening(relayTo(plain.origin), createServer({ cert, key, ca: cert, ...options }));
  return {
    plain,
    port,
    url: `https://127.0.0.1:${port}/mcp`,
    caFile: folder.path("cert.pem"),
    keyFile: folder.path("key.pem"),
  };
}
