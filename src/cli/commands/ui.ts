import { untilAborted } from "../../web/rpc/procedure.js";
import { DEFAULT_PORT, isOnLoopback, settingsFrom } from "../../web/settings.js";
import { startWeb } from "../../web/start.js";
import { Workspace } from "../../web/workspace.js";
import { withConnectionOptions } from "../connection-flags.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { pluginsFor } from "../load-plugins.js";
import { targetFrom } from "../target-flags.js";
import { type ExploreFlags, fixturesFrom } from "../with-connection.js";

interface UiFlags extends ExploreFlags {
  port?: number;
  open: boolean;
  lang?: string;
}

export async function uiCommand(context: Context<UiFlags>): Promise<Exit> {
  const { flags, config, redactor, output, messages, signal } = context;
  const settings = settingsFrom(process.env);
  const target = await targetFrom(context);
  const fixtures = fixturesFrom(flags);
  redactor.addData(fixtures.elicitation);
  return withConnectionOptions(context, async (connectOptions) => {
    const language = flags.lang ?? (process.env.MCP_WORKBENCH_LANG || config.defaults?.lang);
    const { assertions } = await pluginsFor(context);
    const folder = process.cwd();
    const workspace = new Workspace({ folder, settings, config, assertions, redactor, language, connectOptions });
    const web = await startWeb(workspace, flags.port);
    if (target) workspace.servers.add(target, { fixtures, protocolVersion: flags.protocolVersion });
    if (flags.port === undefined && web.port !== DEFAULT_PORT)
      output.warn(messages.web.portTaken(DEFAULT_PORT), "note");
    if (!isOnLoopback(settings)) output.warn(messages.web.exposed(settings.host));
    if (flags.json) output.write(`${JSON.stringify({ url: web.url })}\n`);
    else
      output.print(
        `${messages.web.running} ${output.style.cyan(web.url)}\n${output.style.dim(messages.web.howToStop)}`,
      );
    if (flags.open) void openInBrowser(web.url, context);
    await untilAborted(signal);
    await web.close();
    return EXIT.ok;
  });
}

async function openInBrowser(url: string, { output, messages }: Context<UiFlags>): Promise<void> {
  const { launchBrowser } = await import("../../auth/index.js");
  await launchBrowser(new URL(url)).catch(() => output.warn(messages.web.noBrowser, "note"));
}
