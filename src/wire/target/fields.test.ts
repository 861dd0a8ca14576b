import { expect, test } from "vitest";
import { Reading } from "../../base/files/shape/place.js";
import { parseYaml } from "../../base/files/yaml/yaml.js";
import { flagFor } from "../../base/report/advice.js";
import { Redactor } from "../../base/secrets/redact.js";
import { FIELDS, fieldsOf, valueIn } from "./fields.js";
import { serverBlock } from "./server-block.js";
import { serverShape } from "./server-shape.js";
import { filesOfTarget } from "./target-files.js";
import { targetWords } from "./target-words.js";

const sample = ({ option, value, choices, separator }) =>
  choices?.at(-1) ?? (separator ? { Accept: "plain" } : value ? `my-${option.length}` : true);
const filled = (...groups) => Object.fromEntries(fieldsOf(...groups).map((field) => [field.key, sample(field)]));
const LOCAL = { transport: "stdio", command: "node", args: ["server.js"], ...filled("stdio") };
const REMOTE = { url: "http://127.0.0.1:1/mcp", ...filled("http", "network"), oauth: filled("oauth") };

test.for([LOCAL, REMOTE])("a target with every field is read back from its YAML", (target) => {
  const document = parseYaml(JSON.stringify(serverBlock(target).server), "server.yaml");
  const reading = new Reading(document);
  const entry = serverShape.read(document.value, reading.at());
  reading.finish();
  expect(entry({}, new Redactor())).toEqual({ ...target, minimalEnv: undefined });
});

test.for(FIELDS)("$option is among a target's words, and its file is guarded", (field) => {
  const target = field.group === "stdio" ? LOCAL : REMOTE;
  const words = targetWords(target);
  expect(words).toContain(flagFor(field.option));
  const value = field.separator ? `Accept${field.separator}plain` : sample(field);
  if (field.value) expect(words[words.indexOf(flagFor(field.option)) + 1].replaceAll("'", "")).toBe(value);
  if (field.value === "file") expect(filesOfTarget(target)).toContain(valueIn(target, field));
});
