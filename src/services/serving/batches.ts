interface Batch {
  waiting: Set<unknown>;
  answers: object[];
}

/** Buffers the answers to a JSON-RPC batch, and writes them as one array when the last is ready. */
export class Batches {
  private readonly open = new Set<Batch>();

  constructor(private readonly write: (answers: object[]) => void) {}

  /** `answers` are those known at once: the refusals of the batch's malformed members. */
  expect(ids: unknown[], answers: object[]): void {
    const batch = { waiting: new Set(ids), answers };
    this.open.add(batch);
    this.writeIfComplete(batch);
  }

  /** Whether a batch was waiting for this id. A cancelled request is settled without an answer. */
  settle(id: unknown, answer?: object): boolean {
    const batch = [...this.open].find(({ waiting }) => waiting.has(id));
    if (!batch) return false;
    batch.waiting.delete(id);
    if (answer) batch.answers.push(answer);
    this.writeIfComplete(batch);
    return true;
  }

  private writeIfComplete(batch: Batch): void {
    if (batch.waiting.size > 0) return;
    this.open.delete(batch);
    if (batch.answers.length > 0) this.write(batch.answers);
  }
}
