import { existsSync } from "node:fs";
import type { Redactor } from "../../base/secrets/redact.js";
import type { Target } from "../../wire/target/target.js";
import type { Config } from "./config-file.js";

export type { Config };

/** workbench.config.yaml in the working directory. The YAML parser is loaded only if there is one. */
export async function loadConfig(): Promise<Config> {
  const file = ["workbench.config.yaml", "workbench.config.yml"].find((candidate) => existsSync(candidate));
  return file ? (await import("./config-file.js")).readConfig(file) : {};
}

/** The config for a run on the server of this name. Its contract and baseline are about its own server. */
export function configFor(config: Config, server: string | undefined): Config {
  const isOther = config.server !== undefined && (server ?? config.server) !== config.server;
  return isOther ? { ...config, contract: undefined, baseline: undefined } : config;
}

export interface ServerSearch {
  config?: Config;
  /** Look in this host config file, and nowhere else. */
  hostFile?: string;
  redactor: Redactor;
  warn?(message: string): void;
}

/** A server of workbench.config.yaml, or else of a host's config file. */
export async function findServer(name: string, { config, hostFile, redactor, warn }: ServerSearch): Promise<Target> {
  const { env } = process;
  const own = hostFile === undefined ? (config?.servers ?? {}) : {};
  const entry = Object.hasOwn(own, name) ? own[name] : undefined;
  if (entry) {
    (await import("./written-secrets.js")).learnServerSecrets(entry.written, redactor);
    return entry.fill((root) => (root === "env" ? { ...env } : undefined))(env, redactor);
  }
  const { findHostServer } = await import("./hosts/index.js");
  const found = await findHostServer(name, { file: hostFile, cwd: process.cwd(), env, redactor }, Object.keys(own));
  for (const warning of found.warnings) warn?.(warning);
  return found.target;
}
