import { type HttpTarget, learnSecrets } from "../../../wire/target/target.js";
import { Dialer } from "../../../wire/transport/dialer.js";
import { listenOnLoopback } from "../../../wire/transport/listen.js";
import { withBasicAuth } from "../../../wire/transport/open.js";
import { routeTo } from "../../../wire/transport/route.js";
import { Connections } from "./connections.js";
import { ProxiedRequest, type Upstream } from "./proxied-request.js";
import type { Recorder } from "./recorder.js";

export interface HttpProxy {
  /** What the host is given in place of the server's URL. */
  url: string;
  close(): Promise<void>;
}

/** Passes every request on a loopback port to the server's origin, and records those that are MCP. */
export async function proxyHttp(
  given: HttpTarget,
  port: number,
  recorder: Recorder,
  onProblem: Upstream["onProblem"],
): Promise<HttpProxy> {
  const target = withBasicAuth(given);
  for (const each of [given, target]) learnSecrets(recorder.redactor, each);
  const endpoint = new URL(target.url);
  const dialer = new Dialer(target);
  const route = await routeTo(endpoint, dialer, true);
  const upstream = { target, endpoint, route, connections: new Connections(target, recorder), recorder, onProblem };
  const listener = await listenOnLoopback(port, (request, response) => {
    if (request.url?.startsWith("/")) new ProxiedRequest(request, response, upstream).begin();
    else response.writeHead(400).end("This is not a forward proxy. Give its URL in place of the server's.\n");
  });
  return {
    url: `${listener.origin}${endpoint.pathname}`,
    async close() {
      await listener.close();
      route.agent.destroy();
      dialer.close();
    },
  };
}
