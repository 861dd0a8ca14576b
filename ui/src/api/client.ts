import { Problem, type ProblemData } from "../../../src/base/report/problem.js";
import type { Api } from "../../../src/faces/web/api.js";
import type { ToApp } from "../../../src/faces/web/rpc/messages.js";
import type { Procedure } from "../../../src/faces/web/rpc/procedure.js";
import { currentText } from "../text/index.js";
import { Link } from "./socket.js";

export type Name = keyof Api;
type Parts<N extends Name> = Api[N] extends Procedure<infer I, infer O, infer E> ? [I, Awaited<O>, E] : never;
export type InputOf<N extends Name> = Parts<N>[0];
export type OutputOf<N extends Name> = Parts<N>[1];
export type EventOf<N extends Name> = Parts<N>[2];

export interface CallOptions<N extends Name> {
  /** Asks the procedure to stop. It still settles, with what it has or with a `cancelled` problem. */
  signal?: AbortSignal;
  onEvent?(event: EventOf<N>): void;
}

const receivers = new Map<number, (message: ToApp) => void>();
const link = new Link((message) => receivers.get(message.id)?.(message));
export const linkState = link.state;
let lastId = 0;

linkState.subscribe(() => {
  if (linkState.get() !== "open")
    for (const [id, receive] of receivers) receive({ id, kind: "problem", value: lost() });
});

/** Calls a procedure of src/faces/web/api.ts. It rejects with a Problem. */
export function call<N extends Name>(name: N, input: InputOf<N>, options: CallOptions<N> = {}): Promise<OutputOf<N>> {
  if (linkState.get() !== "open") return Promise.reject(new Problem(lost()));
  const { signal, onEvent } = options;
  const id = ++lastId;
  const cancel = (): void => link.send({ id, cancel: true });
  link.send({ id, call: name, input });
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  return new Promise((resolve, reject) => {
    receivers.set(id, (message) => {
      if (message.kind === "event") return onEvent?.(message.value as EventOf<N>);
      receivers.delete(id);
      signal?.removeEventListener("abort", cancel);
      if (message.kind === "result") resolve(message.value as OutputOf<N>);
      else reject(new Problem(message.value));
    });
  });
}

/** Calls a watching procedure, and again whenever the socket reopens. Returns a function that stops it. */
export function watch<N extends Name>(
  name: N,
  input: InputOf<N>,
  onEvent: (event: EventOf<N>) => void,
  onProblem?: (problem: ProblemData) => void,
): () => void {
  const stopping = new AbortController();
  const { signal } = stopping;
  const start = (): void => {
    if (linkState.get() !== "open") return;
    call(name, input, { signal, onEvent: (event) => signal.aborted || onEvent(event) }).catch(({ data }: Problem) => {
      if (!signal.aborted && linkState.get() === "open") onProblem?.(data);
    });
  };
  const unsubscribe = linkState.subscribe(start);
  start();
  return () => {
    unsubscribe();
    stopping.abort();
  };
}

function lost(): ProblemData {
  return { code: "closed", message: currentText().common.lost };
}
