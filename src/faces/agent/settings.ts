const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** What the WORKBENCH_* variables say. */
export interface Settings {
  artifactDir: string;
  /** 0 means no wait. */
  syncTimeoutMs: number;
  logLevel: LogLevel;
  /** Only the servers of workbench.config.yaml may be started or reached. */
  isConfined: boolean;
  /** One for each value that could not be read, and so was replaced by its default. */
  warnings: string[];
}

const DEFAULT_SYNC_TIMEOUT_MS = 5000;
const UNIT_MS: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, μs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 36e5 };
const DURATION_PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h)/g;

export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const warnings: string[] = [];
  function read<T>(name: string, parse: (text: string) => T | undefined, preset: T, expected: string): T {
    const text = env[name]?.trim();
    const value = text ? parse(text) : preset;
    if (value === undefined) warnings.push(`${name}=${text} is not ${expected}, so the default holds.`);
    return value ?? preset;
  }
  return {
    artifactDir: env.WORKBENCH_ARTIFACT_DIR?.trim() || "docs/artifacts",
    syncTimeoutMs: read(
      "WORKBENCH_CONTEXT_SYNC_TIMEOUT",
      parseDuration,
      DEFAULT_SYNC_TIMEOUT_MS,
      "a time such as 250ms or 5s",
    ),
    logLevel: read("WORKBENCH_LOG_LEVEL", parseLogLevel, "info", `one of ${LOG_LEVELS.join(", ")}`),
    // A misspelt "yes" must not turn confinement off.
    isConfined: !/^(?:|0|false|no|off)$/i.test(env.WORKBENCH_CONFINE?.trim() ?? ""),
    warnings,
  };
}

export function isLogged(level: LogLevel, threshold: LogLevel): boolean {
  return LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(threshold);
}

function parseLogLevel(text: string): LogLevel | undefined {
  return LOG_LEVELS.find((level) => level === text.toLowerCase().replace(/^warning$/, "warn"));
}

/** Whole seconds, or parts with units as in `1m30s`. A negative time is none. */
function parseDuration(text: string): number | undefined {
  const unsigned = text.replace(/^[+-]/, "").replace(/^\d+$/, "$&s");
  if (unsigned === "" || unsigned.replace(DURATION_PART, "") !== "") return undefined;
  const parts = [...unsigned.matchAll(DURATION_PART)];
  const total = parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
  return text.startsWith("-") ? 0 : total;
}
