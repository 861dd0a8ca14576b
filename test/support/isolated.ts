import { spawnSync } from "node:child_process";
import type { TestContext } from "vitest";
import { need, onPath } from "./needs.js";

/** The words that run a third party's program with only loopback to reach, and only these variables. */
export function isolated(context: TestContext, variables: Record<string, string>): string[] {
  const [unshare, ip] = ["unshare", "ip"].map((name) => need(context, onPath(name), `${name} is not on PATH`));
  const flags = process.getuid?.() === 0 ? "-n" : "-rn";
  need(context, spawnSync(unshare, [flags, "true"]).status === 0 || undefined, "no network namespace can be made");
  const pairs = Object.entries(variables).map((pair) => pair.join("="));
  return [unshare, flags, "/bin/sh", "-c", `"$0" link set lo up && exec /usr/bin/env -i "$@"`, ip, ...pairs];
}
