import { VIEW_RULES } from "../../src/engines/apps/view/rules.js";
import { type ListedRule, listRules } from "../../src/engines/conformance/reference.js";
import { REVISIONS } from "../../src/wire/protocol/revisions.js";

function revisionsText({ revisions }: ListedRule): string {
  if (revisions.length === REVISIONS.length) return "all";
  return revisions.length === 1 ? String(revisions[0]) : `${revisions[0]} to ${revisions.at(-1)}`;
}

const INTRODUCTION = `# Rules

Generated from \`src/wire/protocol/rules/\` and \`src/engines/apps/view/rules.ts\` by \`npm run docs\`. [Conformance](conformance.md) explains the command.

- An **error** breaks a MUST of the specification, and a **warning** a SHOULD. Advice is ours, not the specification's.
- A **wire** rule is judged from the traffic of any command. A **probe** is sent by \`conformance\` only.
- A **trace** rule is about the client, and is judged by \`conformance --from\`.
- Each id links to its clause, in the newest revision that has it.`;

const cell = (text = ""): string => text.replace(/[|*_<\\]/g, "\\$&");

const VIEWS = [
  "## Views\n",
  "These need a browser, and are judged by [`app`](apps.md#rendering-a-view) and `check`.\n",
  "| Rule | Level | Requirement | Fix |",
  "|---|---|---|---|",
  ...VIEW_RULES.map(
    ({ id, url, level, statement, help }) => `| [\`${id}\`](${url}) | ${level} | ${cell(statement)} | ${cell(help)} |`,
  ),
].join("\n");

/** The text of docs/rules.md. */
export function ruleReference(): string {
  const rules = listRules();
  const sections = [...new Set(rules.map(({ section }) => section))].map((section) =>
    [
      `## ${section}\n`,
      "| Rule | Level | Revisions | Transports | By | Requirement | Fix |",
      "|---|---|---|---|---|---|---|",
      ...rules.filter((rule) => rule.section === section).map(row),
    ].join("\n"),
  );
  return `${[INTRODUCTION, ...sections, VIEWS].join("\n\n")}\n`;
}

function row(rule: ListedRule): string {
  const { id, url, level, advice, transports, by, unchecked, requirement, fix } = rule;
  const cells = [
    url ? `[\`${id}\`](${url})` : `\`${id}\``,
    advice ? `${level} (advice)` : level,
    revisionsText(rule),
    transports.includes("stdio") && transports.length > 1 ? "all" : transports.join(", "),
    unchecked ? "unchecked" : by,
    ...[unchecked ? `${requirement} ${unchecked}` : requirement, fix].map((text) => cell(text)),
  ];
  return `| ${cells.join(" | ")} |`;
}
