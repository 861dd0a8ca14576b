import { addressOf } from "../../target/launch-of.js";
import type { Target } from "../../target/target.js";

/** The place of one HTTP server that we start. Its process runs from the first connection until nothing holds it. */
export interface Slot<Server extends { stop(): Promise<void> } = { stop(): Promise<void> }> {
  holds: number;
  /** The latest, which may have stopped. */
  server?: Server;
}

// Ports belong to the machine, so this is shared by all runs and connections of the process.
const slots = new Map<string, Slot>();

export function slotOf(target: Target): Slot | undefined {
  const address = addressOf(target);
  if (address === undefined) return undefined;
  if (!slots.has(address)) slots.set(address, { holds: 0 });
  return slots.get(address);
}

/** Keeps a server that has a command and a URL running between connections, until released. It starts nothing. */
export function holdServer(target: Target): () => Promise<void> {
  let slot = slotOf(target);
  if (slot) slot.holds++;
  return async () => {
    const held = slot;
    slot = undefined;
    if (!held) return;
    held.holds -= 1;
    if (held.holds === 0) await held.server?.stop();
  };
}

export async function holdingServer<T>(target: Target, work: () => Promise<T>): Promise<T> {
  const release = holdServer(target);
  try {
    return await work();
  } finally {
    await release();
  }
}

/** Makes the next connection get a new process, as it does on stdio. */
export async function stopServer(target: Target): Promise<void> {
  await slotOf(target)?.server?.stop();
}
