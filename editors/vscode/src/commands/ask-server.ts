import { Redactor } from "../../../../src/base/secrets/redact.js";
import { splitWords } from "../../../../src/base/text/command-words.js";
import { headerVariable, isHeaderName, urlFault } from "../../../../src/wire/target/target.js";
import { text } from "../text.js";
import type { Wizard } from "./wizard.js";

export interface Server {
  /** The display name, with its secrets masked. */
  name: string;
  flags: string[];
  program?: { command: string; args: string[] };
  /** The values of its headers. Other users of the machine can read a command line. */
  env?: Record<string, string>;
}

export async function askServer(wizard: Wizard): Promise<Server> {
  const transports = Object.entries(text.transports).map(([label, description]) => ({ label, description }));
  const { label } = await wizard.pick(text.askTransport, [
    ...transports,
    { label: text.byName, description: text.byNameDetail },
  ]);
  const server = await (label === text.byName
    ? askName(wizard)
    : label === "stdio"
      ? askProgram(wizard)
      : askAddress(wizard, label));
  return { ...server, name: new Redactor().text(server.name) };
}

async function askName(wizard: Wizard): Promise<Server> {
  const name = await wizard.input(text.askName);
  return { name, flags: [`--server=${name}`] };
}

async function askProgram(wizard: Wizard): Promise<Server> {
  const command = await wizard.input(text.askCommand, { placeHolder: "node" });
  const line = await wizard.input(text.askArguments, {
    placeHolder: "server.js",
    validateInput: (value) => (splitWords(value) ? undefined : text.openQuote),
  });
  const args = splitWords(line) ?? [];
  const flags = [`--command=${command}`, ...args.map((word) => `--server-arg=${word}`)];
  return { name: `${command} ${line}`.trim(), flags, program: { command, args } };
}

async function askAddress(wizard: Wizard, transport: string): Promise<Server> {
  const url = await wizard.input(text.askUrl, {
    placeHolder: "http://127.0.0.1:3000/mcp",
    validateInput: (value) => (urlFault(value.trim()) ? text.badUrl : undefined),
  });
  const { flags, env } = await askAccess(wizard);
  return { name: url, flags: [`--transport=${transport}`, `--url=${url}`, ...flags], env };
}

async function askAccess(wizard: Wizard): Promise<Omit<Server, "name">> {
  const headers = new Map<string, string>();
  for (;;) {
    const flags = [...headers.keys()].map((name) => `--header=${name}`);
    const env = Object.fromEntries([...headers].map(([name, value]) => [headerVariable(name), value]));
    const description = headers.size > 0 ? text.headersSoFar([...headers.keys()].join(", ")) : text.noHeaders;
    const others = [text.bearer, text.header, text.oauth].map((label) => ({ label }));
    const { label } = await wizard.pick(text.askAccess, [{ label: text.goOn, description }, ...others]);
    if (label === text.goOn) return { flags, env };
    if (label === text.oauth) return { flags: [...flags, "--oauth"], env };
    if (label === text.bearer) {
      const token = await wizard.input(text.askToken, { password: true });
      headers.set("Authorization", `Bearer ${token.replace(/^bearer\s+/i, "")}`);
    } else {
      const name = await wizard.input(text.askHeaderName, {
        validateInput: (value) => (isHeaderName(value.trim()) ? undefined : text.badHeaderName),
      });
      headers.set(name, await wizard.input(text.askHeaderValue(name), { password: true }));
    }
  }
}
