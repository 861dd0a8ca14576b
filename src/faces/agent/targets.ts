import { realpathSync, statSync } from "node:fs";
import { z } from "zod";
import { fileProblem } from "../../base/files/file-problem.js";
import { pathUnder } from "../../base/files/path-under.js";
import { isSubset } from "../../base/json/subset.js";
import type { Json } from "../../base/json/value.js";
import { isProblem, type Problem, usageProblem } from "../../base/report/problem.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import { findServer } from "../../services/config/config.js";
import { describeTarget, headerFault, learnSecrets, type Target, urlFault } from "../../wire/target/target.js";
import { type Environment, log } from "./environment.js";
import type { ChosenServer } from "./kernel/state.js";
import { ArgumentsProblem, type Call } from "./tool.js";

const text = z.string();
const writtenShape = z.strictObject({
  command: text.optional(),
  args: z.array(text).optional(),
  cwd: text.optional(),
  env: z.record(text, text).optional(),
  url: text.optional(),
  headers: z.record(text, text).optional(),
});

/** A server's name, or how to start or reach it. */
export const serverShape = z.union([text, writtenShape]);
export const timeoutShape = z.int().min(1).optional().describe("For each request. By default 30000.");
export type WrittenServer = z.infer<typeof writtenShape> & { transport?: "stdio" | "streamable-http" };

/** Resolves an agent's arguments to a server or a file. This is the one place that enforces confinement. */
export class Targets {
  /** With the name that each has in the config. */
  readonly #configured = new WeakMap<Target, string>();

  constructor(private readonly environment: Environment) {}

  get isConfined(): boolean {
    return this.environment.settings.isConfined;
  }

  /** Those of workbench.config.yaml. */
  get names(): string[] {
    return Object.keys(this.environment.config.servers ?? {});
  }

  async choose(given: string | WrittenServer): Promise<ChosenServer> {
    const isUrl = typeof given === "string" && /^https?:\/\//i.test(given) && !this.names.includes(given);
    if (isUrl) return this.choose({ url: given });
    const target =
      typeof given === "string"
        ? await this.named(given.trim())
        : this.permitted(targetOf(given), await this.allowed());
    const name = typeof given === "string" ? given.trim() : this.#configured.get(target);
    const redactor = this.redactorOf(target);
    return { target, name, label: name ?? redactor.text(describeTarget(target)) };
  }

  /** Knows this server's secrets and no other's. The environment's redactor knows them all. */
  redactorOf(target: Target): Redactor {
    const redactor = this.environment.redactor.scope(JSON.stringify(target));
    learnSecrets(redactor, target);
    return redactor;
  }

  async named(name: string): Promise<Target> {
    const { config, redactor } = this.environment;
    if (this.isConfined && !this.names.includes(name)) throw this.refusal(`The server "${name}" was refused`, name);
    const target = await findServer(name, {
      config,
      redactor,
      warn: (message) => log(this.environment, "warn", message),
    });
    if (this.names.includes(name)) this.#configured.set(target, name);
    return target;
  }

  /** The config's `server`, for a call that gives none while none is selected. */
  async byDefault(): Promise<ChosenServer | undefined> {
    const { server } = this.environment.config;
    return server === undefined ? undefined : this.choose(server);
  }

  /** What `permitted` compares with. A configured server whose variables are unset is left out. */
  async allowed(): Promise<Target[]> {
    const targets: Target[] = [];
    for (const name of this.isConfined ? this.names : []) {
      try {
        targets.push(await this.named(name));
      } catch (error) {
        if (!isProblem(error)) throw error;
      }
    }
    return targets;
  }

  /** When confined, a description is accepted only if it matches a configured server, which is then what runs. */
  permitted(target: Target, allowed: readonly Target[]): Target {
    this.redactorOf(target);
    if (!this.isConfined || this.#configured.has(target)) return target;
    const plain = ({ transport: _, ...rest }: Target): Json => JSON.parse(JSON.stringify(rest));
    const same = allowed.find(
      (each) => describeTarget(each) === describeTarget(target) && isSubset(plain(target), plain(each)),
    );
    if (same) return same;
    throw this.refusal(target.command === undefined ? "The URL was refused" : "The command was refused");
  }

  /** Throws unless it is an ordinary file: reading a pipe or a device could block, or take our own input. */
  checkFile(path: string): void {
    let [isFile, isInProject] = [false, false];
    try {
      isFile = statSync(path).isFile();
      isInProject = pathUnder(realpathSync("."), realpathSync(path)) !== undefined;
    } catch (error) {
      throw fileProblem("read", path, error);
    }
    if (this.isConfined && !isInProject) {
      throw usageProblem(`${path} was refused: this server is confined, and reads files only in the project's folder.`);
    }
    if (!isFile) throw usageProblem(`${path} is not a file.`);
  }

  refusal(what: string, name = ""): Problem {
    const known = didYouMean(name, this.names, "They are") ?? "There are none: the user can add one there.";
    return usageProblem(`${what}: this server is confined to the servers of workbench.config.yaml. ${known}`);
  }

  /** What every engine takes: the config's defaults, the call's timeout and its cancellation. */
  options({ signal }: Pick<Call, "signal">, timeoutMs?: number): ConnectOptions {
    const { config, redactor } = this.environment;
    const { timeout, maxTime: maxTimeMs, startupTimeout: startupTimeoutMs, limit: limits } = config.defaults ?? {};
    return { timeoutMs: timeoutMs ?? timeout, maxTimeMs, startupTimeoutMs, limits, redactor, signal };
  }

  /** Whether a connection for exploring declares MCP Apps. */
  get apps(): boolean {
    return !this.environment.config.defaults?.plainHost;
  }
}

function targetOf({ transport, command, args, cwd, env, url, headers }: WrittenServer): Target {
  const launch = !transport && command?.trim() && url ? { command, args, cwd, env } : undefined;
  const isHttp = transport ? transport !== "stdio" : Boolean(url);
  if (!transport && !launch) {
    const [mismatch] = Object.entries(isHttp ? { args, cwd, env } : { headers }).find(([, value]) => value) ?? [];
    if (mismatch)
      throw new ArgumentsProblem(`${mismatch} applies only to a server with a ${isHttp ? "command" : "url"}.`);
  }
  if (!isHttp) {
    if (!command?.trim())
      throw new ArgumentsProblem(`The server needs a command${transport ? " on stdio" : " or a url"}.`);
    return { command, args, cwd, env };
  }
  if (!url) throw new ArgumentsProblem("The server needs a url on streamable-http.");
  const fault =
    urlFault(url) ??
    Object.entries(headers ?? {})
      .map(headerFault)
      .find(Boolean);
  if (fault) throw new ArgumentsProblem(fault);
  return { ...launch, transport: transport === "streamable-http" ? transport : undefined, url, headers };
}
