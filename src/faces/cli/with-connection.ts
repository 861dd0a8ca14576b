import { toText } from "../../base/json/codec.js";
import type { Finding } from "../../base/report/finding.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { masked } from "../../base/secrets/boundary.js";
import { type ConnectOptions, connect } from "../../services/client/connect.js";
import type { Connection } from "../../services/client/connection.js";
import { closeCheckingForCrash } from "../../services/client/crash.js";
import { printableLine } from "../../services/reporters/common/printable.js";
import { declares } from "../../wire/protocol/methods.js";
import type { Target } from "../../wire/target/target.js";
import { type ClientFlags, capabilitiesFrom, metaFrom } from "./client-flags.js";
import { type ConnectionFlags, withConnectionOptions } from "./connection-flags.js";
import type { Context } from "./context.js";
import { fixturesFrom, type HostFlags } from "./host-flags.js";
import { type SieveFlags, sieveFor } from "./sieve.js";
import { requireTarget, type ServerFlags } from "./target-flags.js";

export type ExploreFlags = ServerFlags & ConnectionFlags & HostFlags & ClientFlags & SieveFlags;

const SLOW_START_MS = 2000;

/** Connects as the flags say, runs `work`, shows its result, and closes. A failure includes the server's stderr. */
export async function withConnection<T>(
  context: Context<ExploreFlags>,
  work: (connection: Connection) => Promise<T>,
  show: (result: T) => void,
  { checksForCrash = false } = {},
): Promise<[T, Finding[]]> {
  const { output } = context;
  const target = await requireTarget(context);
  const sieve = await sieveFor(context);
  const host = hostOptions(context);
  return withConnectionOptions(context, async (options) => {
    const connectOptions = { ...options, ...host };
    const connection = await openConnection(context, target, connectOptions);
    const { mark } = connection.log;
    let result: T;
    try {
      await showLogs(connection, context);
      result = await work(connection);
      show(result);
    } catch (error) {
      const explained =
        isProblem(error) && error.code !== "usage" ? new Problem(await connection.withStderr(error.data, mark)) : error;
      await connection.close();
      output.findings(sieve(connection.findings));
      throw explained;
    }
    if (checksForCrash) return [result, sieve(await closeCheckingForCrash(connection, target, connectOptions))];
    await connection.close();
    return [result, sieve(connection.findings)];
  });
}

/** What the flags say of the client that we play. */
export function hostOptions({ flags, redactor }: Context<ExploreFlags>): ConnectOptions {
  const [fixtures, capabilities, meta] = [fixturesFrom(flags), capabilitiesFrom(flags), metaFrom(flags)];
  if (capabilities.roots) fixtures.roots ??= [];
  redactor.addData(fixtures.elicitation);
  return { fixtures, capabilities, meta, apps: !flags.plainHost, protocolVersion: flags.protocolVersion };
}

/** Connects, and says that it is waiting if that takes long. */
export function openConnection(
  { flags, output, messages }: Context,
  target: Target,
  options: ConnectOptions,
): Promise<Connection> {
  const notice = setTimeout(
    () => flags.json || output.status(output.style.dim(messages.explore.waiting)),
    SLOW_START_MS,
  );
  return connect(target, options).finally(() => {
    clearTimeout(notice);
    output.status("");
  });
}

export async function showLogs(connection: Connection, { flags, output, redactor }: Context<HostFlags>): Promise<void> {
  const { logLevel: level } = flags;
  if (!level) return;
  if (!declares(connection.info.serverCapabilities, "logging"))
    return output.warn("The server does not declare logging.");
  connection.onNotification(({ method, params }) => {
    if (method !== "notifications/message") return;
    const { data } = masked({ data: params.data ?? null }, redactor);
    output.remark(output.errorStyle.dim(printableLine(`[${params.level}] ${toText(data)}`, 2000)));
  });
  await connection.setLogLevel(level);
}
