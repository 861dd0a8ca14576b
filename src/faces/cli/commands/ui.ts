import { setFlagsFromString } from "node:v8";
import { usageProblem } from "../../../base/report/problem.js";
import { FIELDS } from "../../../wire/target/fields.js";
import { explorerApi } from "../../compat/explorer/routes.js";
import { firstGiven } from "../../terminal/flag-values.js";
import { stopped } from "../../terminal/lifetime.js";
import { DEFAULT_PORT, isOnLoopback, settingsFrom, type WebSettings } from "../../web/settings.js";
import { startWeb } from "../../web/start.js";
import { Workspace } from "../../web/workspace.js";
import { withConnectionOptions } from "../connection-flags.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { fixturesFrom } from "../host-flags.js";
import { pluginsFor } from "../load-plugins.js";
import { fieldFlagsGiven } from "../remote-flags.js";
import { serverNameOf, targetOrDefault } from "../target-flags.js";
import type { ExploreFlags } from "../with-connection.js";

interface UiFlags extends ExploreFlags {
  port?: number;
  open: boolean;
  lang?: string;
}

export async function uiCommand(context: Context<UiFlags>): Promise<Exit> {
  const { flags, config, redactor, output, messages, signal } = context;
  const settings = settingsOf(flags);
  // Left alone, V8 lets the rows that a flood evicts pile up to three times the size of the log.
  setFlagsFromString("--heap-growing-percent=25");
  const target = await targetOrDefault(context);
  if (!target) refuseServerFlags(context);
  const fixtures = fixturesFrom(flags);
  redactor.addData(fixtures.elicitation);
  return withConnectionOptions(context, async (connectOptions) => {
    const language = flags.lang ?? (process.env.MCP_WORKBENCH_LANG || config.defaults?.lang);
    const { assertions } = await pluginsFor(context);
    const folder = process.cwd();
    const workspace = new Workspace({ folder, settings, config, assertions, redactor, language, connectOptions });
    const web = await startWeb(workspace, explorerApi(workspace), flags.port);
    if (target) {
      const plan = {
        target,
        name: serverNameOf(context),
        fixtures,
        protocolVersion: flags.protocolVersion,
        plainHost: flags.plainHost,
      };
      void workspace.servers.add(plan).connect();
    }
    if (flags.port === undefined && web.port !== DEFAULT_PORT)
      output.warn(messages.web.portTaken(DEFAULT_PORT), "note");
    if (!isOnLoopback(settings)) output.warn(messages.web.exposed(settings.host));
    if (flags.json) output.write(`${JSON.stringify({ url: web.url })}\n`);
    else
      output.print(
        `${messages.web.running} ${output.style.cyan(web.url)}\n${output.style.dim(messages.web.howToStop)}`,
      );
    if (flags.open) void openInBrowser(web.url, context);
    await stopped(signal);
    await web.close();
    return EXIT.ok;
  });
}

function settingsOf({ blockPrivate, proxy, caFile, serverConfig }: UiFlags): WebSettings {
  const settings = settingsFrom(process.env);
  return { ...settings, proxy, caFile, hostFile: serverConfig, ...(blockPrivate && { blockPrivate }) };
}

/** These describe one server, and would be ignored without it. */
function refuseServerFlags({ flags, config }: Context<UiFlags>): void {
  const given = {
    ...fieldFlagsGiven({ ...flags, proxy: undefined, caFile: undefined, blockPrivate: undefined }, FIELDS),
    "--transport": flags.transport,
    "--protocol-version": flags.protocolVersion,
    "--root": flags.root,
    "--sampling": flags.sampling,
    "--elicit": flags.elicit,
    "--plain-host": config.defaults?.plainHost ? undefined : flags.plainHost,
  };
  const flag = firstGiven(given);
  if (flag) throw usageProblem(`${flag} needs a server.`, "Name one too, or leave it out and use the Connect form.");
}

async function openInBrowser(url: string, { output, messages }: Context<UiFlags>): Promise<void> {
  const { openPrivateLink } = await import("../../../services/auth/index.js");
  await openPrivateLink(new URL(url)).catch(() => output.warn(messages.web.noBrowser, "note"));
}
