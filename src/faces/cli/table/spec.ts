import type { Messages } from "../../../base/text/messages.js";
import type { Handler } from "../context.js";
import type { OptionGroup } from "../options.js";

export interface CommandSpec {
  name: keyof Messages["commands"];
  group: keyof Messages["help"];
  arguments?: string;
  /** Besides the general ones. */
  options: OptionGroup[];
  examples: string[];
  /** A command loads only what it uses. */
  load(): Promise<Handler>;
}
