import { GENERAL } from "./options.js";
import { COMMANDS } from "./table/index.js";

/** What has to be known before a command's own options are parsed. */
export interface CommandLine {
  name?: string;
  /** Our own arguments, without the command's name. */
  words: string[];
  serverCommand?: string[];
  /** Our flags without a value, and those with one. */
  switches: Set<string>;
  values: Map<string, string[]>;
}

export function splitCommandLine(argv: string[]): CommandLine {
  const line: CommandLine = { words: [], switches: new Set(), values: new Map() };
  const valued = new Set(
    [GENERAL, ...COMMANDS.flatMap(({ options }) => options)]
      .flatMap(({ options }) => options)
      .flatMap(([flags]) => (flags.includes("<") ? (flags.match(/-[\w-]+(?=[, ])/g) ?? []) : [])),
  );
  for (let index = 0; index < argv.length; index++) {
    const word = argv[index] as string;
    if (word === "--") return { ...line, serverCommand: argv.slice(index + 1) };
    if (line.name === undefined && !word.startsWith("-")) {
      line.name = word;
      continue;
    }
    line.words.push(word);
    const [flag = "", inline] = word.split(/=(.*)/s);
    // A value may be any word, even `--` or `--json`.
    const value = valued.has(flag) ? (inline ?? argv[++index]) : undefined;
    if (value === undefined) line.switches.add(word);
    else line.values.set(flag, [...(line.values.get(flag) ?? []), value]);
    if (value !== undefined && inline === undefined) line.words.push(value);
  }
  return line;
}
