import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { explainFinding } from "../../src/services/reporters/common/explain.js";
import { RULE_IDS, RULES, ruleFor } from "../../src/wire/protocol/rules/index.js";
import { ruleReference } from "../docs/rule-reference.js";
import { CLIENT_FAULTS } from "../recording/client-faults.js";
import { APP_FAULTS } from "./app-faults.js";
import { EXTENSION_FAULTS, PROBED, SSE_FAULTS } from "./extension-faults.js";
import { PROBE_FAULTS } from "./probe-faults.js";
import { WIRE_FAULTS } from "./wire-faults.js";

test("every rule has a peer that trips it, or a reason why it is not checked", () => {
  const tripped = new Set(
    [...PROBE_FAULTS, ...WIRE_FAULTS, ...EXTENSION_FAULTS, ...CLIENT_FAULTS].map(({ rule }) => rule),
  );
  for (const rule of [...PROBED.map(([id]) => id), ...SSE_FAULTS, ...APP_FAULTS.map(([, id]) => id)]) tripped.add(rule);
  expect(RULE_IDS.filter((id) => !tripped.has(id) && !RULES[id].unchecked)).toEqual([]);
});

test("the link to every clause is plain enough to be shown", () => {
  const urls = RULE_IDS.flatMap((id) => RULES[id].revisions.flatMap((revision) => ruleFor(id, revision).url ?? []));
  const finding = { rule: "any", level: "error", message: "", count: 1 } as const;
  expect(urls.filter((url) => explainFinding({ ...finding, url }).url !== url)).toEqual([]);
});

test("docs/rules.md is current: `npm run docs` writes it", async () => {
  await expect(ruleReference()).toMatchFileSnapshot("../../docs/rules.md");
});

test("docs/conformance.md names only rules that exist, and every one that is not checked", () => {
  const manual = readFileSync(new URL("../../docs/conformance.md", import.meta.url), "utf8");
  const named = [...manual.matchAll(/`([a-z]+\/[a-z\d]+(?:-[a-z\d]+)+)`/g)].map(([, id]) => id);
  expect(named.filter((id) => !(id in RULES))).toEqual([]);
  expect(named).toEqual(expect.arrayContaining(RULE_IDS.filter((id) => RULES[id].unchecked)));
});
