import { z } from "zod";
import { isObject, type JsonObject } from "../../../base/json/value.js";
import type { Workspace } from "../workspace.js";

export interface Invocation<Event = never> {
  workspace: Workspace;
  /** The scheme, host and port by which the browser reached us. */
  origin: string;
  /** Fires when the app cancels the call or goes away. */
  signal: AbortSignal;
  /** Resolves once the event has been sent, which gives backpressure for a slow browser. */
  emit(event: Event): Promise<void>;
}

/** Something that the app can call. One that only watches emits events until it is cancelled. */
export interface Procedure<Input = unknown, Output = unknown, Event = unknown> {
  input: z.ZodType<Input>;
  /** Its result and events are not masked: for text that must round-trip exactly, or is masked already. */
  isUnmasked?: boolean;
  run(input: Input, invocation: Invocation<Event>): Output | Promise<Output>;
}

/** Ties the types together. Annotate the invocation to give the type of the events. */
export function procedure<Input, Output, Event = never>(
  definition: Procedure<Input, Output, Event>,
): Procedure<Input, Output, Event> {
  return definition;
}

export const noInput = z.object({});

/** Passes the object on as it is. zod's own records would copy it, and drop a key named `__proto__`. */
export const jsonObject = z.custom<JsonObject>(isObject, "It must be an object.");

/** Emits the state now and after every change, until cancelled. Changes during a send are coalesced. */
export async function watchState<State>(
  { emit, signal }: Invocation<State>,
  changes: { add(listener: () => void): () => void },
  read: () => State,
): Promise<void> {
  let wake = (): void => {};
  const stop = changes.add(() => wake());
  signal.addEventListener("abort", () => wake(), { once: true });
  while (!signal.aborted) {
    const changed = new Promise<void>((resolve) => {
      wake = resolve;
    });
    await emit(read());
    await changed;
    await new Promise(setImmediate);
  }
  stop();
}
