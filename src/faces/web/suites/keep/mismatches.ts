import { jsonEqual } from "../../../../base/json/equal.js";
import { type JsonObject, textAt, valueAt } from "../../../../base/json/value.js";
import { isProblem } from "../../../../base/report/problem.js";
import type { Redactor } from "../../../../base/secrets/redact.js";
import { isSecretVariable } from "../../../../base/secrets/secret-names.js";
import type { Suite } from "../../../../engines/suite/model.js";
import { prepare } from "../../../../engines/suite/run/prepare.js";
import { findServer } from "../../../../services/config/config.js";
import { listReadBy } from "../../../../wire/protocol/methods.js";
import { LATEST_HANDSHAKE } from "../../../../wire/protocol/revisions.js";
import { serverBlock } from "../../../../wire/target/server-block.js";
import { describeTarget, environmentOf, type Target } from "../../../../wire/target/target.js";
import { differencesOf } from "../../servers/differences.js";
import { formOf } from "../../servers/fill-form.js";
import { addressWords } from "../../servers/identity.js";
import type { Server } from "../../servers/server.js";
import type { Workspace } from "../../workspace.js";

/** Why a test may not pass in a file, though it did here. */
export type Mismatch =
  /** `server` is absent if the file names none that can be found. */
  { kind: "server"; server?: string } | { kind: "allowTools" } | { kind: "client" };

interface InsertContext {
  workspace: Workspace;
  server: Server;
  suite: Suite;
  redactor: Redactor;
}

export async function mismatchesOf(
  act: JsonObject,
  expectsError: boolean,
  context: InsertContext,
): Promise<Mismatch[]> {
  const { suite, server } = context;
  const mismatches: Mismatch[] = [];
  const named = await serverOf(context);
  if (!named || !isSameServer(named, server.plan.target))
    mismatches.push({ kind: "server", server: named && describeOther(named, context) });
  const tool = textAt(act, "tool");
  if (tool !== undefined && suite.allowsTool?.(tool) === false) mismatches.push({ kind: "allowTools" });
  // What a server lists, and the codes of its errors, depend on the client that asks.
  const { protocolVersion, capabilities } = clientOf(server);
  const isOtherRevision = !(suite.client.protocolVersion ?? [LATEST_HANDSHAKE]).every(
    (each) => each === protocolVersion,
  );
  const isOtherHost = !jsonEqual(suite.client.capabilities, capabilities);
  if (listReadBy(act.method) ? isOtherRevision || isOtherHost : expectsError && isOtherRevision)
    mismatches.push({ kind: "client" });
  return mismatches;
}

/** The `client` of a suite that connects as the app did. */
export function clientOf({ view: { info } }: Server): { protocolVersion?: string; capabilities?: JsonObject } {
  const declared = ["roots", "sampling", "elicitation"].flatMap((name) => {
    const capability = valueAt(info?.clientCapabilities, name);
    return capability === undefined ? [] : [[name, capability]];
  });
  return {
    protocolVersion: info?.protocolVersion,
    capabilities: declared.length > 0 ? Object.fromEntries(declared) : undefined,
  };
}

async function serverOf({ workspace, server, suite, redactor }: InsertContext): Promise<Target | undefined> {
  const { target, name } = server.plan;
  // As it is written it may hold variables that are set only where the suite runs.
  const [written, own] = [suite.server?.written, serverBlock(target).server];
  const isAsWeWrite = ["url", "command", "args", "cwd", "env"].every((key) =>
    jsonEqual(valueAt(written, key), own[key]),
  );
  if (isAsWeWrite || (name !== undefined && written === name)) return target;
  try {
    const { server: entry } = prepare(
      { ...suite, setup: [], tests: [], teardown: [] },
      { defaultServer: workspace.config.server },
      redactor,
    );
    return typeof entry === "string" ? await findServer(entry, { config: workspace.config, redactor }) : entry;
  } catch (error) {
    if (isProblem(error)) return undefined;
    throw error;
  }
}

/** A suite may well have credentials of its own, so only the other variables count. */
function isSameServer(a: Target, b: Target): boolean {
  const names = Object.keys({ ...a.env, ...b.env }).filter((name) => !isSecretVariable(name));
  const [ofA, ofB] = [environmentOf(a), environmentOf(b)];
  return jsonEqual(addressWords(a), addressWords(b)) && names.every((name) => ofA[name] === ofB[name]);
}

/** With what sets it apart, if it reads as the open server does. */
function describeOther(target: Target, { server, redactor }: InsertContext): string {
  const address = describeTarget(target);
  const alike = address === server.view.address ? [{ target }, { target: server.plan.target }] : [];
  const [difference] = differencesOf(alike.map(formOf), redactor);
  return redactor.text(difference ? `${address} (${difference})` : address);
}
