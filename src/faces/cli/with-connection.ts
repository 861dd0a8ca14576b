import { stringifyJson } from "../../base/json/codec.js";
import type { Finding } from "../../base/report/finding.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { masked } from "../../base/secrets/boundary.js";
import { connect } from "../../services/client/connect.js";
import type { Connection } from "../../services/client/connection.js";
import { closeCheckingForCrash } from "../../services/client/crash.js";
import { printableLine } from "../../services/reporters/common/printable.js";
import type { LogLevel } from "../../wire/protocol/messages.js";
import { declares } from "../../wire/protocol/methods.js";
import { type ConnectionFlags, withConnectionOptions } from "./connection-flags.js";
import type { Context } from "./context.js";
import { fixturesFrom, type HostFlags } from "./host-flags.js";
import { type SieveFlags, sieveFor } from "./sieve.js";
import { requireTarget, type ServerFlags } from "./target-flags.js";

export type ExploreFlags = ServerFlags & ConnectionFlags & HostFlags & SieveFlags;

const SLOW_START_MS = 2000;

/** Connects as the flags say, runs `work`, and closes. A failure includes the server's stderr. */
export async function withConnection<T>(
  context: Context<ExploreFlags>,
  work: (connection: Connection) => Promise<T>,
  { checksForCrash = false } = {},
): Promise<[T, Finding[]]> {
  const { flags, output, messages } = context;
  const target = await requireTarget(context);
  const sieve = await sieveFor(context);
  const fixtures = fixturesFrom(flags);
  context.redactor.addData(fixtures.elicitation);
  return withConnectionOptions(context, async (options) => {
    const notice = setTimeout(
      () => flags.json || output.status(output.style.dim(messages.explore.waiting)),
      SLOW_START_MS,
    );
    const connectOptions = { ...options, fixtures, apps: !flags.plainHost, protocolVersion: flags.protocolVersion };
    const connection = await connect(target, connectOptions).finally(() => {
      clearTimeout(notice);
      output.status("");
    });
    const { mark } = connection.log;
    let result: T;
    try {
      if (flags.logLevel) await showLogs(connection, flags.logLevel, context);
      result = await work(connection);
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

async function showLogs(connection: Connection, level: LogLevel, { output, redactor }: Context): Promise<void> {
  if (!declares(connection.info.serverCapabilities, "logging"))
    return output.warn("The server does not declare logging.");
  connection.onNotification(({ method, params }) => {
    if (method !== "notifications/message") return;
    const { data } = masked({ data: params.data ?? null }, redactor);
    output.remark(
      output.errorStyle.dim(
        printableLine(`[${params.level}] ${typeof data === "string" ? data : stringifyJson(data)}`, 2000),
      ),
    );
  });
  await connection.setLogLevel(level);
}
