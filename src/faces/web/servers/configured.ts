import { isProblem, usageProblem } from "../../../base/report/problem.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { type Config, findServer } from "../../../services/config/config.js";
import { targetOf } from "../../../services/config/hosts/entry-target.js";
import { searchHosts } from "../../../services/config/hosts/search.js";
import { describeTarget, learnSecrets } from "../../../wire/target/target.js";
import type { Project } from "../project.js";
import type { WebSettings } from "../settings.js";
import type { Plan } from "./server.js";

/** A server that workbench.config.yaml or a host's config file describes. */
export interface ConfiguredServer {
  id: string;
  name: string;
  /** The program whose file it is in. */
  host: string;
  file: string;
  /** Its command line or URL, or else why it cannot be used. */
  address?: string;
  fault?: string;
}

interface ConfigContext {
  config: Config;
  project: Project;
  settings: WebSettings;
}

interface Candidate extends Omit<ConfiguredServer, "address" | "fault"> {
  plan(redactor: Redactor): Promise<Plan>;
}

/** `broken` has a sentence for each file that could not be read. */
export async function listConfigured(where: ConfigContext): Promise<{ servers: ConfiguredServer[]; broken: string[] }> {
  const { candidates, broken } = await search(where);
  // The secrets of servers that are only listed need not be looked for in all traffic.
  const redactor = new Redactor();
  const describe = async ({ plan, ...server }: Candidate): Promise<ConfiguredServer> => {
    try {
      const { target } = await plan(redactor);
      learnSecrets(redactor, target);
      return { ...server, address: redactor.text(describeTarget(target)) };
    } catch (error) {
      if (!isProblem(error)) throw error;
      return { ...server, fault: redactor.text(error.message) };
    }
  };
  return { servers: await Promise.all(candidates.map(describe)), broken };
}

/** The app names an entry by its id, so it cannot make us read arbitrary files. */
export async function configuredPlan(id: string, where: ConfigContext, redactor: Redactor): Promise<Plan> {
  const candidate = (await search(where)).candidates.find((each) => each.id === id);
  if (!candidate) throw usageProblem("That server is no longer in its config file.");
  return candidate.plan(redactor);
}

async function search({
  config,
  project,
  settings,
}: ConfigContext): Promise<{ candidates: Candidate[]; broken: string[] }> {
  const options = { file: settings.hostFile, cwd: project.root, env: process.env };
  const { entries, broken } = await searchHosts(options);
  const own = Object.keys(config.servers ?? {}).map(
    (name): Candidate => ({
      id: JSON.stringify([name]),
      name,
      host: "MCP Workbench",
      file: config.file ?? "",
      plan: async (redactor) => ({ name, target: await findServer(name, { config, redactor }) }),
    }),
  );
  const ofHosts = entries.map(
    (entry): Candidate => ({
      id: JSON.stringify([entry.file.path, entry.host.name, ...entry.steps]),
      name: entry.name,
      host: entry.host.name,
      file: entry.file.path,
      plan: async (redactor) => ({ name: entry.name, ...targetOf(entry, { ...options, redactor }) }),
    }),
  );
  return { candidates: [...own, ...ofHosts], broken };
}
