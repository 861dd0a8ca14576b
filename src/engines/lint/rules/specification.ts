import { STATELESS } from "../../../wire/protocol/revisions.js";
import { RULES, type RuleId, wireRule } from "../../../wire/protocol/rules/index.js";
import { toolName } from "../checks/names.js";
import { inputNotObject, metaSchemaFaults, rootNotObject } from "../checks/schemas.js";
import { hitIf, type LintRule, type ToolCheck } from "../rule.js";
import { duplicateFinder } from "../subjects.js";

/** A rule of the specification has the id, level and fix that `conformance` gives it. */
function clause(id: RuleId, statement: string, checkTool: ToolCheck): LintRule {
  const { level, help, url } = wireRule(id);
  const source =
    url === undefined ? undefined : { url, basis: "specification" as const, date: RULES[id].revisions[0] ?? STATELESS };
  return { id, kind: "invalid", level, help, source, statement, checkTool };
}

const namesake = duplicateFinder(({ definition }) => String(definition.name));

export const SPECIFICATION_RULES: LintRule[] = [
  clause("tools/input-schema-object", 'An input schema must have "type": "object" at its root.', inputNotObject),
  clause(
    "tools/output-schema-object",
    `Before revision ${STATELESS}, an output schema must have "type": "object" at its root.`,
    (tool, { protocolVersion }) => {
      const applies = RULES["tools/output-schema-object"].revisions.some((revision) => revision === protocolVersion);
      return applies && tool.definition.outputSchema !== undefined ? rootNotObject(tool, "outputSchema") : [];
    },
  ),
  clause(
    "tools/schemas-valid",
    "A schema must be valid in its dialect, which is 2020-12 unless it names one.",
    ({ input, output }) => [input, output].flatMap((tree) => metaSchemaFaults(tree)),
  ),
  clause(
    "tools/name-format",
    "A tool's name should be 1 to 128 letters, digits, underscores, hyphens and dots.",
    toolName({ forbidden: /[^\w.-]/gu, longest: 128 }),
  ),
  clause("tools/name-unique", "A tool's name should be unique in its server.", (tool, server) =>
    hitIf(namesake(tool, server) !== undefined, ["name"], "Another tool has the same name."),
  ),
];
