import { Problem, usageProblem } from "../../../base/report/problem.js";
import { ArtifactError } from "../../../engines/artifacts/errors.js";
import { ArtifactStore } from "../../../engines/artifacts/store.js";
import type { Settings } from "../settings.js";
import type { Call, Tool } from "../tool.js";
import { capabilityIndex, contextDocument } from "./describe.js";
import type { ContextResult } from "./shapes.js";
import { type ChosenServer, type Patch, patched, type State } from "./state.js";
import { ListSync, type SyncResult } from "./sync.js";
import { changedLists, type Visible, visibleIn } from "./visibility.js";

/** The agent's context, and the tools and resources that it makes visible. */
export class Kernel {
  readonly store: ArtifactStore;
  readonly sync: ListSync;
  /** Every tool of the surface, hidden or not. */
  readonly tools: Tool[];
  #state: State = { version: 0 };

  constructor({ artifactDir, syncTimeoutMs }: Settings, toolsOf: (kernel: Kernel) => Tool[]) {
    this.store = openStore(artifactDir);
    this.sync = new ListSync(syncTimeoutMs);
    this.tools = toolsOf(this);
  }

  get state(): State {
    return this.#state;
  }

  visible(hidesTools: boolean): Visible {
    return visibleIn(this.#state, this.tools, hidesTools);
  }

  /** Throws, saying what to select, if the tool is hidden. */
  requireVisible(tool: Tool, hidesTools: boolean): void {
    if (!this.visible(hidesTools).tools.includes(tool)) throw tool.needs === "server" ? noServer() : noArtifact();
  }

  artifactId(given: string | undefined): string {
    const id = given?.trim() || this.#state.artifactId;
    if (id === undefined) throw noArtifact();
    return id;
  }

  selectedServer(): ChosenServer {
    if (!this.#state.server) throw noServer();
    return this.#state.server;
  }

  document(hidesTools: boolean): string {
    const hasServers = this.tools.some(({ needs }) => needs === "server");
    return contextDocument(this.#state, this.visible(hidesTools), this.store, hasServers);
  }

  /** Applies the whole patch at once, or throws and applies none. The promise waits for the client to list again. */
  apply(patch: Patch, call: Call): Promise<SyncResult> {
    if (patch.artifactId) this.store.peek(patch.artifactId);
    const before = this.visible(call.hidesTools);
    this.#state = patched(this.#state, patch);
    const changed = changedLists(before, this.visible(call.hidesTools));
    const synced = this.sync.wait(changed, call.signal);
    // If the client cannot be notified, the wait times out and reports that.
    for (const list of changed) call.announce(list).catch(() => {});
    return synced;
  }

  result(sync: SyncResult, { hidesTools }: Call): ContextResult {
    const visible = this.visible(hidesTools);
    return {
      context_document: this.document(hidesTools),
      focus: this.#state.focus,
      artifact_id: this.#state.artifactId,
      capability_index: capabilityIndex(visible),
      sync,
      fallback_capability_index: sync.timed_out ? capabilityIndex(visible, this.tools) : undefined,
    };
  }
}

function openStore(folder: string): ArtifactStore {
  const store = new ArtifactStore(folder);
  try {
    store.check();
    return store;
  } catch (error) {
    if (!(error instanceof ArtifactError)) throw error;
    const message = `${error.title} ${folder} (workbench.artifact.${error.fault}). ${error.message}`;
    throw new Problem({ code: "file", message, help: "Name another with WORKBENCH_ARTIFACT_DIR." });
  }
}

function noArtifact(): ArtifactError {
  return new ArtifactError("selection_missing", "Select one first: call context with its artifact_id.");
}

function noServer(): Problem {
  return usageProblem("No server is selected. Select one first: call context with server.");
}
