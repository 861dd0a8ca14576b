import type { ServerEventBus } from "@modelcontextprotocol/server";

const MAX_NOTES = 1000;

export interface Note {
  id: number;
  uri: string;
  title: string;
  content: string;
}

/** Notes in memory. It announces every change; what it throws is written for the caller of a tool. */
export class Notebook {
  private readonly notes = new Map<number, Note>();
  private lastId = 0;

  constructor(private readonly changes: ServerEventBus) {}

  list(): Note[] {
    return [...this.notes.values()];
  }

  get(id: number): Note {
    const note = this.notes.get(id);
    if (!note) throw new Error(`There is no note with id ${id}. Make one with create_note, which returns its id.`);
    return note;
  }

  create(title: string, content: string): Note {
    if (this.notes.size >= MAX_NOTES) {
      throw new Error(`The notebook is full at ${MAX_NOTES} notes. Make room with delete_note.`);
    }
    const id = ++this.lastId;
    const note = { id, uri: `note://notes/${id}`, title, content };
    this.notes.set(id, note);
    this.changes.publish({ kind: "resources_list_changed" });
    return note;
  }

  update(id: number, content: string): Note {
    const note = { ...this.get(id), content };
    this.notes.set(id, note);
    this.changes.publish({ kind: "resource_updated", uri: note.uri });
    return note;
  }

  delete(id: number): Note {
    const note = this.get(id);
    this.notes.delete(id);
    this.changes.publish({ kind: "resources_list_changed" });
    return note;
  }
}
