import type { Template } from "../../../base/files/shape/template.js";
import { textAt } from "../../../base/json/value.js";
import type { Finding } from "../../../base/report/finding.js";
import type { Connection } from "../../../services/client/connection.js";
import type { Fixtures } from "../../../services/client/fixtures.js";
import type { Subscription } from "../../../services/client/subscriptions.js";
import type { ServerMessage } from "../../../wire/protocol/messages.js";
import { declares } from "../../../wire/protocol/methods.js";
import { NOTIFICATIONS } from "../assertions/traffic.js";
import type { Test } from "../model.js";

/** Installs a test's own fixtures and subscriptions, and collects what the server sends meanwhile. */
export class TestListener {
  readonly notifications: ServerMessage[] = [];
  readonly requests: ServerMessage[] = [];
  /** The first of each rule. */
  readonly findings: Finding[] = [];
  #subscription: Subscription | undefined;
  #outerFixtures: Fixtures | undefined;
  #removers: (() => void)[] = [];

  constructor(private readonly connection: Connection) {}

  /** Asks the server for the notifications that the test waits for. */
  async ask({ assertions }: Test, resources: string[] | undefined): Promise<void> {
    const { connection } = this;
    const methods = assertions.filter(isOnNotification).flatMap(({ written }) => textAt(written, "method") ?? []);
    const listChanges = methods.some((method) => /changed$/i.test(method));
    // The log level lasts beyond the test, as it would in a host.
    const wantsLogs = methods.includes("log") || methods.includes(NOTIFICATIONS.log);
    if (wantsLogs && !connection.logLevel && declares(connection.info.serverCapabilities, "logging"))
      await connection.setLogLevel("debug");
    if (listChanges || resources) this.#subscription = await connection.subscribe({ listChanges, resources });
  }

  start(fixtures: Fixtures | undefined): void {
    const { connection } = this;
    if (fixtures) {
      this.#outerFixtures = connection.fixtures;
      connection.fixtures = { ...connection.fixtures, ...fixtures };
    }
    const keep = (messages: ServerMessage[], { method, params }: ServerMessage): void => {
      if (messages.length <= connection.log.limits.messages) messages.push({ method, params });
    };
    this.#removers = [
      connection.onNotification((message) => keep(this.notifications, message)),
      connection.onServerRequest((message) => keep(this.requests, message)),
      connection.onFinding((finding) => {
        if (!this.findings.some(({ rule }) => rule === finding.rule)) this.findings.push(finding);
      }),
    ];
  }

  /** Returns a promise only if there was a subscription. */
  stop(): Promise<void> | undefined {
    for (const remove of this.#removers) remove();
    if (this.#outerFixtures) this.connection.fixtures = this.#outerFixtures;
    // The test has its result by now, and a failure to unsubscribe does not change it.
    return this.#subscription?.close().catch(() => {});
  }
}

export function isOnNotification({ written }: Template<unknown>): boolean {
  return textAt(written, "kind") === "notification";
}
