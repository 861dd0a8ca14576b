import { messageOf } from "../../base/report/problem.js";
import { importFromProject } from "./import-from-project.js";
import {
  type CustomAssertion,
  type CustomCommand,
  type CustomReporter,
  PLUGIN_API_VERSION,
  type Plugin,
  type PluginContext,
} from "./plugin-api.js";

/** Their reporters are built in, so naming them loads nothing. */
const STOCK_PLUGINS = ["@mcp-workbench/plugin-html-report", "@mcp-workbench/plugin-junit"];

type Registered<T> = T & { plugin: string };

export interface Plugins {
  reporters: Registered<CustomReporter>[];
  commands: Registered<CustomCommand>[];
  assertions: Registered<CustomAssertion>[];
}

export interface PluginHost {
  /** A plugin's own message, with its name already in front. */
  log(line: string): void;
  warn(message: string): void;
  /** Names that are built in and cannot be replaced. */
  reserved?: { commands: readonly string[]; assertions: readonly string[] };
}

/** A plugin that cannot be loaded is a warning, and contributes nothing. Of two with one name, the first wins. */
export async function loadPlugins(specifiers: readonly string[], host: PluginHost): Promise<Plugins> {
  const plugins: Plugins = { reporters: [], commands: [], assertions: [] };
  for (const specifier of new Set(specifiers)) {
    if (STOCK_PLUGINS.includes(specifier)) continue;
    try {
      const offered = await register(pluginIn(await importFromProject(specifier)), host);
      adopt("reporter", plugins.reporters, offered.reporters, ({ name }) => name, [], host);
      adopt("command", plugins.commands, offered.commands, ({ name }) => name, host.reserved?.commands, host);
      adopt("assertion", plugins.assertions, offered.assertions, ({ kind }) => kind, host.reserved?.assertions, host);
    } catch (error) {
      host.warn(`The plugin ${specifier} was not loaded: ${messageOf(error)}`);
    }
  }
  return plugins;
}

function pluginIn(module: Record<string, unknown>): Plugin {
  // TypeScript compiled to CommonJS puts its exports one level down.
  const commonJs = module.default as Record<string, unknown> | undefined;
  const candidates = [module.default, module.plugin, commonJs?.default, commonJs?.plugin] as (
    | Partial<Plugin>
    | undefined
  )[];
  const plugin = candidates.find((candidate) => candidate?.manifest);
  const { name, version, apiVersion } = plugin?.manifest ?? {};
  if (!plugin) throw new Error('neither its default export nor "plugin" has a manifest.');
  if (typeof name !== "string" || typeof version !== "string")
    throw new Error("its manifest needs a name and a version.");
  if (apiVersion !== PLUGIN_API_VERSION) {
    throw new Error(`its apiVersion is ${JSON.stringify(apiVersion)}, and must be "${PLUGIN_API_VERSION}".`);
  }
  if (typeof plugin.register !== "function") throw new Error("it has no register function.");
  return plugin as Plugin;
}

async function register(plugin: Plugin, host: PluginHost): Promise<Plugins> {
  const { name } = plugin.manifest;
  const offered: Plugins = { reporters: [], commands: [], assertions: [] };
  // The plugin's own object stays the prototype, since it may be an instance of a class.
  const checked = <T extends object>(item: T, key: keyof T & string, method: keyof T & string): Registered<T> => {
    const work = item?.[method];
    if (typeof item?.[key] !== "string" || typeof work !== "function") {
      throw new Error(`what it registers needs a ${key} and a ${method} function.`);
    }
    return Object.assign(Object.create(item), { plugin: name, [method]: work.bind(item) });
  };
  const log = (message: string): void => host.log(`[${name}] ${message}`);
  const context: PluginContext = {
    registerReporter: (reporter) => void offered.reporters.push(checked(reporter, "name", "generate")),
    registerCommand: (command) => void offered.commands.push(checked(command, "name", "run")),
    registerAssertion: (assertion) => void offered.assertions.push(checked(assertion, "kind", "check")),
    logger: { info: log, warn: log, error: log },
  };
  await plugin.register(context);
  return offered;
}

function adopt<T extends { plugin: string }>(
  noun: string,
  known: T[],
  offered: T[],
  nameOf: (item: T) => string,
  reserved: readonly string[] = [],
  host: PluginHost,
): void {
  for (const item of offered) {
    const name = nameOf(item);
    const owner = reserved.includes(name) ? "MCP Workbench" : known.find((other) => nameOf(other) === name)?.plugin;
    if (owner === undefined) known.push(item);
    else host.warn(`The ${noun} "${name}" of ${item.plugin} is ignored: ${owner} already has one of that name.`);
  }
}
