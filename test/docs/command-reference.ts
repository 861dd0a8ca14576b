import { en } from "../../src/base/text/locales/en/index.js";
import { GENERAL, type OptionGroup, type OptionSpec } from "../../src/faces/cli/options.js";
import { PROGRAM } from "../../src/faces/cli/parse.js";
import { COMMANDS } from "../../src/faces/cli/table/index.js";
import type { CommandSpec } from "../../src/faces/cli/table/spec.js";
import { tableRow } from "../../src/services/reporters/markdown/syntax.js";

type Heading = OptionGroup["heading"];

/** docs/commands.md, from the same definitions as `--help`. Options that several commands share stand once. */
export function commandReference(): string {
  const shared = sharedGroups();
  return `${[
    "# Commands",
    "`npm run docs` writes this page from the definitions behind `--help`. Every command takes the [general options](#general).",
    table(
      ["Command", "What it does"],
      COMMANDS.map(({ name }) => [`[\`${name}\`](#${name})`, en.commands[name]]),
    ),
    ...COMMANDS.flatMap((command) => commandSection(command, shared)),
    "## Shared options",
    ...[...shared].flatMap(([heading, options]) => [`### ${title(heading)}`, optionTable(options)]),
  ].join("\n\n")}\n`;
}

function commandSection(command: CommandSpec, shared: Map<Heading, OptionSpec[]>): string[] {
  const own: OptionSpec[] = [];
  const links: string[] = [];
  for (const [heading, options] of byHeading(command.options)) {
    const usual = shared.get(heading) ?? [];
    own.push(...options.filter((option) => !usual.some((other) => isSame(option, other))));
    const lacking = usual.filter(([flags]) => !options.some(([other]) => other === flags));
    const but =
      lacking.length > 0 ? ` (without ${lacking.map(([flags]) => `\`${flags.split(" <")[0]}\``).join(", ")})` : "";
    if (usual.length > 0) links.push(`[${title(heading).toLowerCase()}](#${anchor(heading)})${but}`);
  }
  const summary = en.commands[command.name];
  return [
    `## ${command.name}`,
    `\`${[PROGRAM, command.name, command.arguments].filter(Boolean).join(" ")}\`: ${summary}.`,
    ["```sh", ...command.examples.map((line) => `${PROGRAM} ${line}`), "```"].join("\n"),
    ...(own.length > 0 ? [optionTable(own)] : []),
    ...(links.length > 0 ? [`Shared options: ${links.join(", ")}.`] : []),
  ];
}

/** For each heading, the options as the first command with the most of them has them. */
function sharedGroups(): Map<Heading, OptionSpec[]> {
  const shared = new Map<Heading, OptionSpec[]>();
  for (const groups of [...COMMANDS.map(({ options }) => options), [GENERAL]]) {
    for (const [heading, options] of byHeading(groups)) {
      if (heading !== "options" && options.length > (shared.get(heading)?.length ?? 0)) shared.set(heading, options);
    }
  }
  return shared;
}

function byHeading(groups: OptionGroup[]): Map<Heading, OptionSpec[]> {
  const found = new Map<Heading, OptionSpec[]>();
  for (const group of groups) {
    for (const option of group.options) {
      const [, , , heading = group.heading] = option;
      found.set(heading, [...(found.get(heading) ?? []), option]);
    }
  }
  return found;
}

function isSame([flags, text]: OptionSpec, [otherFlags, otherText]: OptionSpec): boolean {
  return flags === otherFlags && text === otherText;
}

function title(heading: Heading): string {
  return en.help[heading].replace(/(?: \(.*\))?:$/, "");
}

function anchor(heading: Heading): string {
  return title(heading).toLowerCase().replaceAll(" ", "-");
}

function optionTable(options: OptionSpec[]): string {
  return table(
    ["Option", "Meaning"],
    options.map(([flags, text]) => [`\`${flags}\``, en.options[text].replace(/[<*_]/g, "\\$&")]),
  );
}

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => tableRow(cells.map((cell) => cell.replaceAll("|", "\\|")));
  return [head, head.map(() => "---"), ...rows].map(line).join("\n");
}
