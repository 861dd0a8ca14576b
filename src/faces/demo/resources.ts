import { type McpServer, ResourceNotFoundError, ResourceTemplate } from "@modelcontextprotocol/server";
import type { Notebook } from "./notebook.js";

const mimeType = "text/plain";

const WELCOME = `Welcome to the MCP Workbench demo server.

Call get_weather for a structured result, or count_down to watch progress and logs.
A note made with create_note becomes the resource note://notes/{id}; subscribe to it and call update_note.
list_roots, summarize and ask_name turn around and ask the client for something.
`;

export function registerResources(server: McpServer, notebook: Notebook): void {
  server.registerResource(
    "welcome",
    "note://welcome",
    { title: "Welcome", description: "A short tour of this server.", mimeType },
    (uri) => ({ contents: [{ uri: uri.href, mimeType, text: WELCOME }] }),
  );

  const template = new ResourceTemplate("note://notes/{id}", {
    list: () => ({ resources: notebook.list().map(({ id, uri, title }) => ({ uri, name: `note-${id}`, title })) }),
    complete: {
      id: (typed) =>
        notebook
          .list()
          .map(({ id }) => String(id))
          .filter((id) => id.startsWith(typed)),
    },
  });
  server.registerResource(
    "note",
    template,
    { title: "Note", description: "The content of a note made with create_note.", mimeType },
    (uri) => {
      const note = notebook.list().find((candidate) => candidate.uri === uri.href);
      if (!note) throw new ResourceNotFoundError(uri.href);
      return { contents: [{ uri: note.uri, mimeType, text: note.content }] };
    },
  );
}
