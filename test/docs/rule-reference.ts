import type { Source } from "../../src/base/report/host-matrix.js";
import { VIEW_RULES } from "../../src/engines/apps/view/rules.js";
import { type ListedRule, listRules } from "../../src/engines/conformance/reference.js";
import { LINT_RULES } from "../../src/engines/lint/catalogue.js";
import { UNCHECKED_RULES } from "../../src/engines/lint/rules/unchecked.js";
import { sourceText } from "../../src/services/reporters/common/host-matrix.js";
import { REVISIONS } from "../../src/wire/protocol/revisions.js";

function revisionsText({ revisions }: ListedRule): string {
  if (revisions.length === REVISIONS.length) return "all";
  return revisions.length === 1 ? String(revisions[0]) : `${revisions[0]} to ${revisions.at(-1)}`;
}

const INTRODUCTION = `# Rules

Generated from the source by \`npm run docs\`. The protocol's rules, which [conformance](conformance.md) checks, come first, then those of [views](#views) and [lint](#lint).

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

const sourceLink = (source?: Source): string => (source ? `[${sourceText(source)}](${source.url})` : "");
// Between two dollar signs, GitHub renders mathematics.
const statementCell = (text: string): string => cell(text).replaceAll("$", "\\$");

const LINT = [
  "## Lint\n",
  "These are judged by [`lint`](lint.md) and `check`.\n",
  "- An **invalid** definition breaks MCP or JSON Schema. An **unportable** one is legal, but some host refuses or changes it. **Quality** rules are about what misleads a model.",
  "- A host's rule is an error only if the host was observed to refuse the tool, or its vendor's documentation or code says so. It is at most a warning if it rests on a user's report or an old source, or depends on the user's setup.",
  "- A date is the time that the source describes, or else when it was read.\n",
  "| Rule | Level | Kind | What holds | Source |",
  "|---|---|---|---|---|",
  ...LINT_RULES.map(
    ({ id, level, kind, statement, source }) =>
      `| \`${id}\` | ${level} | ${kind} | ${statementCell(statement)} | ${sourceLink(source)} |`,
  ),
  "\n### Not checked\n",
  "No tool's definition shows these.\n",
  "| What holds | Source |",
  "|---|---|",
  ...UNCHECKED_RULES.map(({ statement, source }) => `| ${statementCell(statement)} | ${sourceLink(source)} |`),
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
  return `${[INTRODUCTION, ...sections, VIEWS, LINT].join("\n\n")}\n`;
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
