import { splitPlaceholders } from "../../base/files/shape/placeholders.js";
import { entriesOf, isObject, type Json, listAt, objectAt } from "../../base/json/value.js";
import { flagFor } from "../../base/report/advice.js";
import { shellWord } from "../../base/text/shell.js";
import { FIELDS, valueIn } from "./fields.js";
import { serverBlock } from "./server-block.js";
import { isHttpTarget, type Target } from "./target.js";

/** A target as flags for the user's shell. It is built from a suite's server block, which identifies the secrets. */
export function targetWords(target: Target): string[] {
  const { server } = serverBlock(target);
  const fromEnv = entriesOf(objectAt(server, "headersFromEnv") ?? {}).map(([name, variable]) => [
    name,
    `\${{ env.${variable} }}`,
  ]);
  const shown = { ...server, headers: { ...objectAt(server, "headers"), ...Object.fromEntries(fromEnv) } };
  const words = FIELDS.flatMap((field) => {
    const [flag, value] = [flagFor(field.option), valueIn(field.description ? shown : target, field) as Json];
    if (!value) return [];
    if (!field.value) return [flag];
    const texts = isObject(value) ? entriesOf(value).map((entry) => entry.join(field.separator)) : [value];
    return texts.flatMap((text) => [flag, suiteWord(text)]);
  });
  if (server.command !== undefined) words.push(...["--", server.command, ...listAt(server, "args")].map(suiteWord));
  if (!isHttpTarget(target)) return words;
  return ["--url", suiteWord(server.url), ...(target.transport ? ["--transport", target.transport] : []), ...words];
}

/** A suite's text as one word, with a shell variable for each of its `env` placeholders. */
export function suiteWord(text: Json | undefined): string {
  const parts = splitPlaceholders(String(text));
  return shellWord(parts.map((part) => (typeof part === "string" ? part : { variable: part.steps[0] ?? "" })));
}
