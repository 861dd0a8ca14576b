import { join } from "node:path";

/** The folders that hold a user's own files on this platform. */
export interface UserFolders {
  home: string;
  /** Where desktop applications keep their settings. */
  settings: string;
  env: NodeJS.ProcessEnv;
  platform: NodeJS.Platform;
}

/**
 * - `braces`: `${NAME}` and `${NAME:-default}`
 * - `shell`: those and `$NAME`, and on Windows `%NAME%` in `env`
 * - `editor`: `${env:NAME}`, `${input:id}`, `${workspaceFolder}` and the like
 * - `opencode`: `{env:NAME}` and `{file:path}`
 */
type VariableSyntax = "none" | "braces" | "shell" | "editor" | "opencode";

export interface Host {
  name: string;
  /** The key that holds the entries. */
  serversKey: string;
  /** Relative to a project's root. */
  projectFiles?: string[];
  userFiles: (folders: UserFolders) => string[];
  /** Recognises one of its files in any folder, given the path with forward slashes. */
  pathPattern?: RegExp;
  variables: VariableSyntax;
  /** How the host treats an unset variable, in `env` and elsewhere. If this is absent, it is an error. */
  unset?: Record<"env" | "elsewhere", "empty" | "literal">;
  /** Keys that other hosts read and this one does not. */
  ignores?: string[];
  /** Its servers inherit only a few variables. */
  minimalEnv?: boolean;
  /** Variables that it passes on beside those few. */
  passesOn?: string[];
  /** It starts servers in no particular folder. */
  hasNoCwd?: boolean;
  /** `type: "http"` falls back to HTTP+SSE. */
  detectsHttp?: boolean;
  /** Where an entry has its URL, beside `url` and `httpUrl`. */
  urlKey?: string;
  /** It reads `command` as a list of words, or as a block of `path`, `args` and `env` too. */
  commandForm?: "list" | "block";
  /** What gives the command of an entry that has only settings. */
  provider?: string;
  /** It expands `~` in the command line, and appends an entry's `PATH` to its own. */
  extendsPaths?: boolean;
  /** Variables also come from the nearest `.env`. */
  readsDotEnv?: boolean;
  /** A user file also holds entries for single projects, under `projects`. */
  hasLocalScope?: boolean;
}

export const CLAUDE_CODE: Host = {
  name: "Claude Code",
  serversKey: "mcpServers",
  projectFiles: [".mcp.json"],
  userFiles: ({ home }) => [join(home, ".claude.json")],
  pathPattern: /\/\.(?:mcp|claude)\.json$/,
  variables: "braces",
  unset: { env: "literal", elsewhere: "literal" },
  ignores: ["cwd", "envFile"],
  hasLocalScope: true,
};

const CLAUDE_DESKTOP: Host = {
  name: "Claude Desktop",
  serversKey: "mcpServers",
  userFiles: ({ settings }) => [join(settings, "Claude", "claude_desktop_config.json")],
  pathPattern: /\/claude_desktop_config\.json$/,
  variables: "none",
  ignores: ["cwd", "envFile"],
  minimalEnv: true,
  hasNoCwd: true,
};

export const CURSOR: Host = {
  name: "Cursor",
  serversKey: "mcpServers",
  projectFiles: [".cursor/mcp.json"],
  userFiles: ({ home }) => [join(home, ".cursor", "mcp.json")],
  pathPattern: /\/\.cursor\/mcp\.json$/,
  variables: "editor",
};

export const VS_CODE: Host = {
  name: "VS Code",
  serversKey: "servers",
  projectFiles: [".vscode/mcp.json"],
  userFiles: ({ settings }) => [join(settings, "Code", "User", "mcp.json")],
  pathPattern: /\/(?:\.vscode|Code\/User)\/mcp\.json$/,
  variables: "editor",
  unset: { env: "empty", elsewhere: "empty" },
  detectsHttp: true,
  extendsPaths: true,
};

const COPILOT: Host = {
  name: "Copilot",
  serversKey: "mcpServers",
  userFiles: ({ home, env }) => [join(env.COPILOT_HOME || join(home, ".copilot"), "mcp-config.json")],
  pathPattern: /\/\.copilot\/mcp-config\.json$/,
  variables: "braces",
  ignores: ["envFile"],
};

export const CODEX: Host = {
  name: "Codex",
  serversKey: "mcp_servers",
  projectFiles: [".codex/config.toml"],
  userFiles: ({ home, env }) => [join(env.CODEX_HOME || join(home, ".codex"), "config.toml")],
  pathPattern: /\.toml$/i,
  variables: "none",
  ignores: ["envFile"],
  minimalEnv: true,
  passesOn: ["LANG", "LC_ALL", "TZ", "TMPDIR", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"],
};

export const GEMINI_CLI: Host = {
  name: "Gemini CLI",
  serversKey: "mcpServers",
  projectFiles: [".gemini/settings.json"],
  userFiles: (folders) => [join(geminiHome(folders), ".gemini", "settings.json"), geminiSystemFile(folders)],
  pathPattern: /\/(?:\.gemini|gemini-cli|GeminiCli)\/settings\.json$/,
  variables: "shell",
  unset: { env: "empty", elsewhere: "literal" },
  ignores: ["envFile"],
  readsDotEnv: true,
};

export const WINDSURF: Host = {
  name: "Windsurf",
  serversKey: "mcpServers",
  userFiles: ({ home }) => [join(home, ".codeium", "windsurf", "mcp_config.json")],
  pathPattern: /\/mcp_config\.json$/,
  urlKey: "serverUrl",
  variables: "editor",
  detectsHttp: true,
};

const OPENCODE_FILES = ["opencode.jsonc", "opencode.json"];

export const OPENCODE: Host = {
  name: "opencode",
  serversKey: "mcp",
  projectFiles: OPENCODE_FILES,
  userFiles: ({ home, env }) =>
    OPENCODE_FILES.map((file) => join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode", file)),
  pathPattern: /\/opencode\.jsonc?$/,
  variables: "opencode",
  commandForm: "list",
  provider: "another of opencode's files",
  unset: { env: "empty", elsewhere: "empty" },
  ignores: ["envFile"],
  detectsHttp: true,
};

export const ZED: Host = {
  name: "Zed",
  serversKey: "context_servers",
  projectFiles: [".zed/settings.json"],
  userFiles: ({ home, settings, platform }) => [
    join(
      platform === "darwin" ? join(home, ".config") : settings,
      platform === "win32" ? "Zed" : "zed",
      "settings.json",
    ),
  ],
  pathPattern: /\/\.?zed\/settings\.json$/i,
  commandForm: "block",
  provider: "an extension of Zed",
  variables: "none",
  ignores: ["cwd", "envFile"],
};

/** In the order of search. */
export const HOSTS = [
  CLAUDE_CODE,
  CLAUDE_DESKTOP,
  CURSOR,
  VS_CODE,
  COPILOT,
  CODEX,
  GEMINI_CLI,
  WINDSURF,
  OPENCODE,
  ZED,
];

/** The format that most hosts share, for a file that belongs to no known host. */
export const ANY_HOST: Host = {
  name: "a generic host",
  serversKey: "mcpServers",
  userFiles: () => [],
  variables: "braces",
};

export function userFolders(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): UserFolders | undefined {
  const home = platform === "win32" ? env.USERPROFILE || env.HOME : env.HOME || env.USERPROFILE;
  if (!home) return undefined;
  let settings = env.XDG_CONFIG_HOME || join(home, ".config");
  if (platform === "darwin") settings = join(home, "Library", "Application Support");
  if (platform === "win32") settings = env.APPDATA || join(home, "AppData", "Roaming");
  return { home, settings, env, platform };
}

export function geminiHome({ env, home }: UserFolders): string {
  return env.GEMINI_CLI_HOME || home;
}

function geminiSystemFile({ env, platform }: UserFolders): string {
  if (env.GEMINI_CLI_SYSTEM_SETTINGS_PATH) return env.GEMINI_CLI_SYSTEM_SETTINGS_PATH;
  if (platform === "win32") return join(env.ProgramData || "C:\\ProgramData", "gemini-cli", "settings.json");
  return join(platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli", "settings.json");
}
