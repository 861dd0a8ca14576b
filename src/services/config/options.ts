import type { Finding } from "../../base/report/finding.js";
import type { Messages } from "../../base/text/messages.js";
import type { Limits } from "../../base/util/limits.js";
import { PROTOCOL_CHOICES } from "../../wire/protocol/revisions.js";

/** The kinds of value. Each face reads them in its own way. */
export interface Kinds {
  switch: boolean;
  text: string;
  /** The flag is repeated. */
  texts: string[];
  /** The flag's value is split at commas. */
  list: string[];
  count: number;
  amount: number;
  percent: number;
  /** A percentage that may pass 100. */
  growth: number;
  /** In milliseconds, as is a latency. Only a latency may be typed without a unit. */
  duration: number;
  latency: number;
  callsOrDuration: { calls?: number; durationMs?: number };
  shard: { index: number; total: number };
  limits: Partial<Limits>;
}

/** An option of a check. Its key in the table is its name in the library, the web UI and the agent's tool. */
export interface Option {
  /** As `--help` shows it. The entry of the config's `defaults` that is named after it is the option's default. */
  flag: string;
  kind: keyof Kinds;
  choices?: readonly string[];
  help: keyof Messages["options"];
  /** Offers it to an agent, with this description. An option that names a file needs a guard there, as on the web. */
  agent?: string;
  /** Lets the web UI set it. */
  web?: true;
}

export type OptionTable = Record<string, Option>;

export type ValueOf<Row extends Option> = Row extends { choices: readonly (infer Choice)[] }
  ? Row["kind"] extends "list"
    ? Choice[]
    : Choice
  : Kinds[Row["kind"]];

export type ValuesOf<Table extends OptionTable> = { -readonly [Key in keyof Table]?: ValueOf<Table[Key]> };

/** `--max-time <ms>` gives `--max-time`. */
export function flagOf({ flag }: Pick<Option, "flag">): string {
  return /--[\w-]+/.exec(flag)?.[0] ?? flag;
}

/** `--max-time <ms>` gives `maxTime`, its name among parsed flags and the config's defaults. */
export function settingOf(option: Pick<Option, "flag">): string {
  return flagOf(option)
    .slice(2)
    .replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** The options' values among settings that are named after their flags. */
export function valuesIn(table: OptionTable, settings: object = {}): Record<string, unknown> {
  return Object.fromEntries(Object.entries(table).map(([key, row]) => [key, Reflect.get(settings, settingOf(row))]));
}

/** Every check has these. */
export const COMMON_OPTIONS = {
  protocolVersion: {
    flag: "--protocol-version <revision>",
    kind: "text",
    choices: PROTOCOL_CHOICES,
    help: "protocolVersion",
  },
  timeoutMs: { flag: "--timeout <ms>", kind: "count", help: "timeout" },
  maxTimeMs: { flag: "--max-time <ms>", kind: "count", help: "maxTime" },
  startupTimeoutMs: { flag: "--startup-timeout <ms>", kind: "count", help: "startupTimeout" },
  limits: { flag: "--limit <name=value>", kind: "limits", help: "limit" },
  /** Warnings fail too. */
  strict: { flag: "--strict", kind: "switch", help: "strict", web: true },
} as const satisfies OptionTable;

export const PLAIN_HOST = { flag: "--plain-host", kind: "switch", help: "plainHost" } as const;

export const AGENT_TIMEOUT = { ...COMMON_OPTIONS.timeoutMs, agent: "For each request. By default 30000." } as const;

export const RULE_OPTIONS = {
  /** Rule ids, areas such as `tools`, or globs. */
  only: { flag: "--only <rules>", kind: "list", help: "onlyRules", agent: "Only these rule ids, areas or globs." },
  ignore: { flag: "--ignore <rules>", kind: "list", help: "ignoreRules", agent: "Not these rules." },
  /** A file of accepted findings. By default the config's `baseline`. */
  baseline: { flag: "--baseline <file>", kind: "text", help: "baseline" },
  /** Accept every finding, and write that file. */
  updateBaseline: { flag: "--update-baseline", kind: "switch", help: "updateBaseline" },
} as const satisfies OptionTable;

/** Says which findings an engine leaves out, before it judges its tests by the rest. */
export interface Screen {
  accepts(finding: Finding): boolean;
}

export const ALLOW_TOOLS = { flag: "--allow-tools <names>", kind: "list", help: "allowTools" } as const;
