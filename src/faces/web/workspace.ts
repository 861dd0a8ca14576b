import type { Redactor } from "../../base/secrets/redact.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import type { Config } from "../../services/config/config.js";
import type { CustomAssertion } from "../../services/config/plugin-api.js";
import { Questions } from "./explore/questions.js";
import { Project } from "./project.js";
import { Runs } from "./runs/runs.js";
import { Servers } from "./servers/servers.js";
import type { WebSettings } from "./settings.js";
import { Additions } from "./suites/keep/additions.js";
import { TrafficStore } from "./traffic/traffic-store.js";

export interface WorkspaceOptions {
  folder: string;
  settings: WebSettings;
  config: Config;
  /** The kinds of assertion that the config's plugins add. */
  assertions?: readonly CustomAssertion[];
  redactor: Redactor;
  /** The language that the user asked the command for, if any. */
  language?: string;
  /** What the command line sets for every connection: timeouts, limits and the trace file. */
  connectOptions: ConnectOptions;
}

/** All that one launch of the UI holds. Tabs share it, so a reload loses nothing. */
export class Workspace {
  readonly project: Project;
  readonly settings: WebSettings;
  readonly config: Config;
  readonly assertions?: readonly CustomAssertion[];
  readonly redactor: Redactor;
  readonly language?: string;
  readonly connectOptions: ConnectOptions;
  readonly trafficStore: TrafficStore;
  readonly questions = new Questions();
  readonly additions = new Additions();
  readonly servers: Servers;
  readonly runs: Runs;

  constructor(options: WorkspaceOptions) {
    this.project = new Project(options.folder);
    this.settings = options.settings;
    this.config = options.config;
    this.assertions = options.assertions;
    this.redactor = options.redactor;
    this.language = options.language;
    this.connectOptions = options.connectOptions;
    this.trafficStore = new TrafficStore(this);
    this.servers = new Servers(this);
    this.runs = new Runs(this.servers);
  }

  async close(): Promise<void> {
    await Promise.all([this.runs.close(), this.servers.close()]);
  }
}
