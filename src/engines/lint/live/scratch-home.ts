import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { launch } from "../../../wire/transport/launch.js";
import type { ProcessTree } from "../../../wire/transport/process-tree.js";
import type { Launch } from "./live-host.js";

const MOST_OUTPUT = 8192;
/** The variables that name a user's folders, each with its place in the home. */
const FOLDERS = {
  HOME: "",
  USERPROFILE: "",
  APPDATA: "AppData/Roaming",
  LOCALAPPDATA: "AppData/Local",
  TMPDIR: "tmp",
  TEMP: "tmp",
  TMP: "tmp",
};

export interface HostProcess {
  home: string;
  ended: Promise<{ code: number | null }>;
  /** The end of what it has printed. */
  output(): string;
}

/** A home for one host, with an empty folder to work in. Nothing that runs or is written there outlasts it. */
export class ScratchHome {
  readonly path = mkdtempSync(join(tmpdir(), "mcp-workbench-live-"));
  readonly #trees: ProcessTree[] = [];

  constructor() {
    process.on("exit", this.#removeNow);
  }

  /** `proxy` gets, and refuses, any request that is not for loopback. */
  async start(command: string, { args, env, files }: Launch, proxy: string): Promise<HostProcess> {
    const cwd = join(this.path, "work");
    const folders = Object.entries(FOLDERS).map(([name, place]) => [name, join(this.path, place)] as const);
    for (const folder of [cwd, ...folders.map(([, path]) => path)]) mkdirSync(folder, { recursive: true });
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, name)), { recursive: true });
      writeFileSync(join(this.path, name), typeof content === "string" ? content : JSON.stringify(content));
    }
    const network = Object.entries({ HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: "127.0.0.1" });
    const all = {
      ...Object.fromEntries([...folders, ...network, ...network.map(([name, value]) => [name.toLowerCase(), value])]),
      // The system's folder for temporary files may be inside a project.
      GIT_CEILING_DIRECTORIES: this.path,
      NO_COLOR: "1",
      ...env,
    };
    const tree = await launch({ command, args, cwd, env: all, minimalEnv: true }, { isMarked: true });
    this.#trees.push(tree);
    const { child } = tree;
    let output = "";
    for (const pipe of [child.stdout, child.stderr])
      pipe.setEncoding("utf8").on("data", (text: string) => {
        output = (output + text).slice(-MOST_OUTPUT);
      });
    child.stdin.on("error", () => {}).end();
    const ended: HostProcess["ended"] = new Promise((resolve) => {
      child.on("close", (code) => resolve({ code })).on("error", () => resolve({ code: null }));
    });
    return { home: this.path, ended, output: () => output.trim() };
  }

  async remove(): Promise<void> {
    for (const tree of this.#trees.splice(0)) await tree.stop({ readsStdin: false });
    this.#removeNow();
  }

  readonly #removeNow = (): void => {
    process.off("exit", this.#removeNow);
    for (const tree of this.#trees) tree.signal("SIGKILL");
    rmSync(this.path, { recursive: true, force: true, maxRetries: 5 });
  };
}
