import { once } from "node:events";
import { type JsonObject, objectAt } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import { openSandbox } from "../../../engines/apps/sandbox.js";
import { readViewSource, type ViewSource } from "../../../engines/apps/view-source.js";
import type { Connection } from "../../../services/client/connection.js";
import { isHttpTarget, type Target } from "../../../wire/target/target.js";
import { hostOf } from "../../../wire/transport/dialer.js";
import type { CallDetails } from "../explore/call.js";
import type { Invocation } from "../rpc/procedure.js";
import { isOnLoopback } from "../settings.js";
import { type GuardedCsp, guardedCsp } from "./guarded-csp.js";

/** All that the page needs to show the view of one call. */
export interface ShownView extends ViewSource, GuardedCsp {
  sandboxUrl: string;
  policy: string;
  input: JsonObject;
  result: JsonObject;
}

/** Keeps a sandbox open for the view of a call, until the page stops showing it. */
export async function showView(
  { connection, target }: { connection: Connection; target: Target },
  { params, result }: CallDetails,
  { workspace, origin, signal, emit }: Invocation<ShownView>,
): Promise<void> {
  if (!isOnLoopback({ host: hostOf(new URL(origin)) })) {
    const help = "A view needs an origin of its own, and that is served on loopback. Open the UI as localhost.";
    throw usageProblem("Views are shown only on the machine that runs the UI.", help);
  }
  if (!result) throw usageProblem("That call has no view.");
  const source = await readViewSource(connection, String(params.name), signal);
  const blockPrivate = workspace.settings.blockPrivate || (isHttpTarget(target) && target.blockPrivate === true);
  const guarded = await guardedCsp(source.csp, blockPrivate);
  const { url: sandboxUrl, policy, close } = await openSandbox(guarded.csp, origin);
  try {
    const input = objectAt(params, "arguments") ?? {};
    await emit({ ...source, ...guarded, sandboxUrl, policy, input, result });
    if (!signal.aborted) await once(signal, "abort");
  } finally {
    await close();
  }
}
