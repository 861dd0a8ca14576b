import type { FileGuard } from "../../base/files/write/guard.js";
import type { Redactor } from "../../base/secrets/redact.js";
import type { Messages } from "../../base/text/messages.js";
import type { Config } from "../../services/config/config.js";
import type { Output } from "../terminal/output.js";

export const EXIT = { ok: 0, failed: 1, usage: 2, unreachable: 3 } as const;
export type Exit = (typeof EXIT)[keyof typeof EXIT];

interface GeneralFlags {
  json?: boolean;
  detailedExitCodes?: boolean;
  showSecrets?: boolean;
  debug?: boolean;
}

export interface Context<Flags = object> {
  args: string[];
  flags: Flags & GeneralFlags;
  /** The words after `--`, if it was there. */
  serverCommand?: string[];
  config: Config;
  /** Every file that the command writes goes through it. */
  files: FileGuard;
  messages: Messages;
  output: Output;
  redactor: Redactor;
  /** Fires on Ctrl-C, SIGTERM and SIGHUP. */
  signal: AbortSignal;
}

/** Another program's exit status, passed on unchanged. */
export interface ForwardedExit {
  code: number;
  signal?: NodeJS.Signals;
}

/** `never` lets each handler name its own flags. They are what the command's options parse to. */
export type Handler = (context: Context<never>) => Promise<Exit | ForwardedExit>;
