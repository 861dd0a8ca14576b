import type { Connection } from "../../client/connection.js";
import type { Fixtures } from "../../client/fixtures.js";
import { textAt } from "../../json/value.js";
import type { ServerMessage } from "../../protocol/messages.js";
import { declares } from "../../protocol/methods.js";
import type { Finding } from "../../report/finding.js";
import { NOTIFICATIONS } from "../assertions/traffic.js";
import type { Test } from "../model.js";

const MOST_MESSAGES = 10_000;

export interface Watch {
  notifications: ServerMessage[];
  requests: ServerMessage[];
  findings: Finding[];
  stop(): Promise<void>;
}

/** Puts a test's own fixtures and subscriptions in place, and gathers what the server sends meanwhile. */
export async function watch(
  connection: Connection,
  test: Test,
  fixtures?: Fixtures,
  resources?: string[],
): Promise<Watch> {
  const methods = notificationMethods(test);
  const listChanges = methods.some((method) => /changed$/i.test(method));
  // The log level lasts beyond the test, as it would in a host.
  const wantsLogs = methods.includes("log") || methods.includes(NOTIFICATIONS.log);
  if (wantsLogs && !connection.logLevel && declares(connection.info.serverCapabilities, "logging"))
    await connection.setLogLevel("debug");
  const subscription = listChanges || resources ? await connection.subscribe({ listChanges, resources }) : undefined;
  const outerFixtures = connection.fixtures;
  if (fixtures) connection.fixtures = { ...outerFixtures, ...fixtures };
  const [notifications, requests]: [ServerMessage[], ServerMessage[]] = [[], []];
  const into =
    (messages: ServerMessage[]) =>
    ({ method, params }: ServerMessage) => {
      if (messages.length < MOST_MESSAGES) messages.push({ method, params });
    };
  const findings: Finding[] = [];
  const listeners = [
    connection.onNotification(into(notifications)),
    connection.onServerRequest(into(requests)),
    connection.onFinding((finding) => findings.length < MOST_MESSAGES && findings.push(finding)),
  ];
  return {
    notifications,
    requests,
    findings,
    async stop() {
      for (const remove of listeners) remove();
      if (fixtures) connection.fixtures = outerFixtures;
      // The test has its verdict by now, and a server that cannot unsubscribe does not change it.
      if (subscription) await subscription.close().catch(() => {});
    },
  };
}

function notificationMethods({ assertions }: Test): string[] {
  return assertions.flatMap(({ written }) =>
    textAt(written, "kind") === "notification" ? (textAt(written, "method") ?? []) : [],
  );
}
