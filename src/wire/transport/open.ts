import { usageProblem } from "../../base/report/problem.js";
import { launchOf } from "../target/launch-of.js";
import {
  basicAuthorization,
  type HttpTarget,
  headerFault,
  isHttpTarget,
  type Target,
  urlFault,
} from "../target/target.js";
import type { TrafficLog } from "../trace/traffic-log.js";
import { StdioTransport } from "./stdio.js";
import type { Receiver, Startup, Transport } from "./transport.js";

export async function openTransport(
  target: Target,
  log: TrafficLog,
  receiver: Receiver,
  startup?: Startup,
): Promise<Transport> {
  if (!isHttpTarget(target)) return StdioTransport.open(target, log, receiver);
  const checked = withBasicAuth(target);
  log.redactor.addEnvironment(checked.headers ?? {});
  const Http =
    target.transport === "sse"
      ? (await import("./legacy-sse.js")).LegacySseTransport
      : (await import("./streamable-http.js")).StreamableHttpTransport;
  if (!launchOf(target)) return new Http(checked, log, receiver);
  const { StartedTransport } = await import("./started/started-transport.js");
  const used = await (await import("./started/use-server.js")).useServer(checked, log, startup);
  return new StartedTransport(used, (inner) => new Http(checked, log, inner), log, receiver);
}

/** Moves `user:password@` into a header, where the rules for credentials apply to it. */
export function withBasicAuth(target: HttpTarget): HttpTarget {
  const fault =
    urlFault(target.url) ??
    Object.entries(target.headers ?? {})
      .map(headerFault)
      .find(Boolean);
  if (fault) throw usageProblem(fault);
  const url = new URL(target.url);
  const authorization = basicAuthorization(url);
  if (!authorization) return target;
  url.username = url.password = "";
  return { ...target, url: url.href, headers: { Authorization: authorization, ...target.headers } };
}
