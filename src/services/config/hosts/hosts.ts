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
 */
type VariableSyntax = "none" | "braces" | "shell" | "editor";

export interface Host {
  name: string;
  /** The key that holds the entries. */
  serversKey: string;
  /** Relative to a project's root. */
  projectFile?: string;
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
  /** It starts servers in no particular folder. */
  hasNoCwd?: boolean;
  /** `type: "http"` falls back to HTTP+SSE. */
  detectsHttp?: boolean;
  /** A user file also holds entries for single projects, under `projects`. */
  hasLocalScope?: boolean;
}

export const CLAUDE_CODE: Host = {
  name: "Claude Code",
  serversKey: "mcpServers",
  projectFile: ".mcp.json",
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
  projectFile: ".cursor/mcp.json",
  userFiles: ({ home }) => [join(home, ".cursor", "mcp.json")],
  pathPattern: /\/\.cursor\/mcp\.json$/,
  variables: "editor",
};

export const VS_CODE: Host = {
  name: "VS Code",
  serversKey: "servers",
  projectFile: ".vscode/mcp.json",
  userFiles: ({ settings }) => [join(settings, "Code", "User", "mcp.json")],
  pathPattern: /\/(?:\.vscode|Code\/User)\/mcp\.json$/,
  variables: "editor",
  detectsHttp: true,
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
  projectFile: ".codex/config.toml",
  userFiles: ({ home, env }) => [join(env.CODEX_HOME || join(home, ".codex"), "config.toml")],
  pathPattern: /\.toml$/i,
  variables: "none",
  ignores: ["envFile"],
  minimalEnv: true,
};

export const GEMINI_CLI: Host = {
  name: "Gemini CLI",
  serversKey: "mcpServers",
  projectFile: ".gemini/settings.json",
  userFiles: (folders) => [join(folders.home, ".gemini", "settings.json"), geminiSystemFile(folders)],
  pathPattern: /\/(?:\.gemini|gemini-cli|GeminiCli)\/settings\.json$/,
  variables: "shell",
  unset: { env: "empty", elsewhere: "literal" },
  ignores: ["envFile"],
};

/** In the order of search. */
export const HOSTS = [CLAUDE_CODE, CLAUDE_DESKTOP, CURSOR, VS_CODE, COPILOT, CODEX, GEMINI_CLI];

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

function geminiSystemFile({ env, platform }: UserFolders): string {
  if (env.GEMINI_CLI_SYSTEM_SETTINGS_PATH) return env.GEMINI_CLI_SYSTEM_SETTINGS_PATH;
  if (platform === "win32") return join(env.ProgramData || "C:\\ProgramData", "gemini-cli", "settings.json");
  return join(platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli", "settings.json");
}
