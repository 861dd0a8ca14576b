import { resolve } from "node:path";
import { isHttpTarget, type Target } from "./target.js";

/** Whatever may name a file that is read to start or reach this server, such as its script. */
export function filesOfTarget(target: Target): (string | undefined)[] {
  if (isHttpTarget(target)) {
    const { caFile, clientCertFile, clientKeyFile, oauth } = target;
    return [caFile, clientCertFile, clientKeyFile, oauth?.privateKeyFile, oauth?.cacheFile];
  }
  const { command, args = [], env = {}, cwd = "." } = target;
  const values = args.map((word) => word.slice(word.indexOf("=") + 1));
  // Node finds server.js for `node server`.
  const scripts = args.map((word) => `${word}.js`);
  return [command, ...args, ...values, ...scripts, ...Object.values(env)].map((word) => resolve(cwd, word));
}
