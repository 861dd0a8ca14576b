import type { RuleId } from "../../wire/protocol/rules/index.js";
import type { ServerUnderTest } from "./server-under-test.js";

/** One case for each rule. It passes by returning, and otherwise throws a Breach or a Skip. */
export type Probes = { [Id in RuleId]?: (server: ServerUnderTest) => Promise<unknown> };

/** For a request that several rules use: it runs once, and its failure is cached too. */
export function shared<T>(gather: (server: ServerUnderTest) => Promise<T>): (server: ServerUnderTest) => Promise<T> {
  const known = new WeakMap<object, Promise<T>>();
  return (server) => {
    const gathered = known.get(server.epoch) ?? gather(server);
    known.set(server.epoch, gathered);
    return gathered;
  };
}
