import { plural } from "../../escape.js";

export const shell = {
  commands: { shell: "call tools, read resources and get prompts interactively on one connection" },
  options: {
    meta: "add this to the _meta of every request; key:=JSON for other types (repeatable)",
    capability: "declare this client capability or extension, with its settings after = (repeatable)",
    shellBail: "stop at the first command that fails",
  },
  help: {
    call: "call a tool",
    read: "read a resource, by URI, template or name",
    prompt: "get a prompt",
    tools: "list the tools, or show one's definition",
    resources: "list the resources and their templates",
    prompts: "list the prompts",
    inspect: "show everything that the server offers",
    show: "show the last result or a variable, or a part of it",
    set: "keep a value as $NAME",
    answer: "answer a question that the next request raises",
    restart: "restart the server, for example after an edit",
    save: "write the requests so far as a suite",
    help: "show this list",
    exit: "stop the server and exit",
  },
  variables: "$last is the last result, as in: call get_note id=$last.id",
  keys: "Tab completes, Ctrl-C cancels a call, and Ctrl-D exits.",
  welcome: (server: string, revision: string): string =>
    `Connected to ${server} (${revision}). Type help for the commands.`,
  restarted: "Reconnected. If the server was restarted, its in-memory state is gone.",
  hadEnded: "The connection had ended.",
  asks: "The server asks:",
  action: "accept, decline or cancel? [accept]",
  required: "This field is required.",
  unanswered: "The question was cancelled. To answer it, put a line such as `answer name=value` before the request.",
  answerUnused: (count: number): string => `The server did not ask for ${plural(count, "answer")}, now dropped.`,
  beforeRestart: (count: number): string =>
    `Left out ${plural(count, "request")} from before the last restart, since a suite starts its server once.`,
  maskedMeta: "client.meta contains a masked secret. Put its value back before you run the suite.",
  failed: (lines: string): string => `Failed at these lines: ${lines}.`,
};
