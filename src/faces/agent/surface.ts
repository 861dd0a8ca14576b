import type { Kernel } from "./kernel/kernel.js";
import type { Tool } from "./tool.js";

/** What one command serves. */
export interface Surface {
  name: string;
  instructions: string;
  tools: Tool[];
  /** The context, with its resources. Without it every tool is always listed. */
  kernel?: Kernel;
  /** Hide no tool, even in the handshake era. */
  listsAllTools?: boolean;
  close?(): Promise<void>;
}
