import { resolve } from "node:path";
import { FIELDS, valueIn } from "./fields.js";
import { isHttpTarget, type Target } from "./target.js";

/** Whatever may name a file that is read to start or reach this server, such as its script. */
export function filesOfTarget(target: Target): (string | undefined)[] {
  const named = FIELDS.filter(({ value }) => value === "file").map(
    (field) => valueIn(target, field) as string | undefined,
  );
  if (isHttpTarget(target)) return named;
  const { command, args = [], env = {}, cwd = "." } = target;
  const values = args.map((word) => word.slice(word.indexOf("=") + 1));
  // Node finds server.js for `node server`.
  const scripts = args.map((word) => `${word}.js`);
  return [
    ...named,
    ...[command, ...args, ...values, ...scripts, ...Object.values(env)].map((word) => resolve(cwd, word)),
  ];
}
