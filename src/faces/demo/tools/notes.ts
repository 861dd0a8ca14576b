import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Notebook } from "../notebook.js";
import { READ_ONLY, structuredResult } from "./results.js";

const id = z.int().min(1).describe("The note's id, as create_note returned it.");
const title = z.string().min(1).max(200).describe("The note's title.");
const content = z.string().max(10_000).describe("The note's text.");
const outputSchema = z.object({ id, uri: z.string().describe("The note as a resource."), title, content });

const DESTRUCTIVE = { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false };

export function registerNoteTools(server: McpServer, notebook: Notebook): void {
  server.registerTool(
    "create_note",
    {
      title: "Create note",
      description: "Stores a new note in memory and returns it with its id. Ids count up from 1.",
      inputSchema: z.object({ title, content }),
      outputSchema,
      annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
    },
    (note) => structuredResult(notebook.create(note.title, note.content)),
  );
  server.registerTool(
    "get_note",
    {
      title: "Get note",
      description: "Returns the note with this id.",
      inputSchema: z.object({ id }),
      outputSchema,
      annotations: READ_ONLY,
    },
    (note) => structuredResult(notebook.get(note.id)),
  );
  server.registerTool(
    "update_note",
    {
      title: "Update note",
      description: "Replaces a note's content, and tells the subscribers of its resource.",
      inputSchema: z.object({ id, content }),
      outputSchema,
      annotations: DESTRUCTIVE,
    },
    (note) => structuredResult(notebook.update(note.id, note.content)),
  );
  server.registerTool(
    "delete_note",
    {
      title: "Delete note",
      description: "Deletes a note for good and returns what it held.",
      inputSchema: z.object({ id }),
      outputSchema,
      annotations: DESTRUCTIVE,
    },
    (note) => structuredResult(notebook.delete(note.id)),
  );
}
