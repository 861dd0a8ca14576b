import type { Redactor } from "../../base/secrets/redact.js";
import { visible } from "../../base/text/escape.js";
import type { Messages } from "../../base/text/messages.js";
import type { Config } from "../../services/config/config.js";
import { isLogged, type LogLevel, type Settings } from "./settings.js";

/** What the process was started with. It never changes, so an agent cannot widen its own permissions. */
export interface Environment {
  settings: Settings;
  config: Config;
  messages: Messages;
  redactor: Redactor;
}

/** To stderr, since stdout carries the protocol. */
export function log({ settings, redactor }: Environment, level: LogLevel, message: string): void {
  if (isLogged(level, settings.logLevel)) process.stderr.write(`${level}: ${visible(redactor.text(message))}\n`);
}
