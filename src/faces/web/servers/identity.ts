import { createHmac, randomBytes } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { basename, join, resolve } from "node:path";
import { writeAtomic } from "../../../base/files/write/write-atomic.js";
import { launchOf } from "../../../wire/target/launch-of.js";
import { environmentOf, isHttpTarget, type Target } from "../../../wire/target/target.js";

const KEY_BYTES = 32;
/**
 * These differ from one terminal to the next, and choose no data. Any other variable counts: one too many only leaves a
 * form unfilled, while one too few fills it with another database's ids.
 */
const OF_THE_TERMINAL = new RegExp(
  [
    // The shell, and the desktop that started it
    "^(?:_|SHLVL|(?:OLD)?PWD|INIT_CWD|(?:MAN|INFO|F)?PATH|Path|COLUMNS|LINES|COLOR(?:TERM|FGBG)|LS_COLORS|PS1|STY|WINDOW(?:ID)?)$",
    "^(?:(?:WAYLAND_)?DISPLAY|XAUTHORITY|SECURITYSESSIONID|SESSION_MANAGER|INVOCATION_ID|JOURNAL_STREAM|MANAGERPID|LaunchInstanceID)$",
    "^_*(?:XDG|XPC|DBUS|SYSTEMD|GIO|GNOME|DESKTOP|SSH|WSL|LC|CF)_|^__CFBundle|_TTY$",
    // Terminals and editors
    "^(?:I?TERM|TERMINATOR|TMUX|ZELLIJ|WT|VSCODE|VTE|KONSOLE|KITTY|WEZTERM|ALACRITTY|GHOSTTY|WARP|TILIX|NVIM)(?:_|$)",
    // Prompts and version managers
    "^_*(?:STARSHIP|P9K|POSH|ATUIN|MCFLY|DIRENV|MISE|FNM|NVM|npm)_|^SHELL_SESSION_",
  ].join("|"),
);

/**
 * Equal for two targets that reach the same data as the same user: the same command, folder and variables, or the same
 * URL and credentials. The browser stores it, and cannot test a guess at a secret against it without the key.
 */
export function identityOf(target: Target, key: Buffer): string {
  const launch = launchOf(target);
  const variables = Object.entries(launch ? environmentOf(launch) : {}).filter(
    ([name]) => launch?.env?.[name] !== undefined || !OF_THE_TERMINAL.test(name),
  );
  const local = launch && [launch.command, launch.args ?? [], resolve(launch.cwd ?? ""), variables.sort()];
  const { url, headers = {}, oauth, clientCertFile } = isHttpTarget(target) ? target : { url: undefined };
  const sent = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
  const client = oauth && [oauth.clientId, oauth.clientSecret, oauth.scope, oauth.issuer, oauth.resource];
  const facts = JSON.stringify([local, url, sent.sort(), client, clientCertFile]);
  return createHmac("sha256", key).update(facts).digest("hex").slice(0, 16);
}

/** What a target runs or reaches, however it is spelled: `node server.js` is `/usr/bin/node ./server.js`. */
export function addressWords(target: Target): string[] {
  if (isHttpTarget(target)) return [target.url.replace(/\/$/, "")];
  return [basename(target.command, ".exe"), ...(target.args ?? []).map((word) => resolve(target.cwd ?? "", word))];
}

/** The user's key, made at its first use, so that a server is still the same one at the next launch. */
export function identityKey(): Buffer {
  const file = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "mcp-workbench", "identity-v1.key");
  try {
    const key = readFileSync(file);
    if (key.length === KEY_BYTES) return key;
  } catch {
    // There is none yet.
  }
  const key = randomBytes(KEY_BYTES);
  try {
    writeAtomic(file, key, 0o600);
    return key;
  } catch {
    // With a read-only home, this lasts until Node is installed again, and no page can know it.
    const { ino, ctimeNs } = statSync(process.execPath, { bigint: true });
    return Buffer.from(`${hostname()} ${ino} ${ctimeNs}`);
  }
}
