import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { connect, isIP, type LookupFunction, type Socket } from "node:net";
import type { NetworkSettings } from "../target/remote-settings.js";
import { allowedAddresses } from "./guard.js";

/** The two things that touch the network. */
export interface Network {
  resolve(host: string): Promise<string[]>;
  /** Starts to connect to one of these addresses, and to no other. */
  dial(addresses: string[], port: number): Socket;
}

export const SYSTEM: Network = {
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  dial(addresses, port) {
    if (addresses.length === 1) return connect({ host: addresses[0], port, noDelay: true });
    // Node tries several addresses in turn only when a lookup hands them over.
    const known = addresses.map((address) => ({ address, family: isIP(address) }));
    const recall: LookupFunction = (_name, _options, done) => process.nextTick(done, null, known);
    return connect({ host: "resolved.invalid", port, noDelay: true, lookup: recall, autoSelectFamily: true });
  },
};

/** Opens every outbound socket. A name is resolved once, so the address that the guard checked is the one dialled. */
export class Dialer {
  readonly #sockets = new Set<Socket>();
  #isClosed = false;

  constructor(
    readonly settings: NetworkSettings,
    private readonly network: Network = SYSTEM,
  ) {}

  async open(url: URL, blockPrivate = this.settings.blockPrivate): Promise<Socket> {
    const addresses = await this.allowed(url, blockPrivate);
    if (this.#isClosed) throw new Error("the connection was closed");
    const socket = this.network.dial(addresses, portOf(url));
    this.#sockets.add(socket.once("close", () => this.#sockets.delete(socket)));
    await once(socket, "connect");
    return socket;
  }

  async allowed(url: URL, blockPrivate = this.settings.blockPrivate): Promise<string[]> {
    const host = hostOf(url);
    return allowedAddresses(host, isIP(host) ? [host] : await this.network.resolve(host), blockPrivate);
  }

  close(): void {
    this.#isClosed = true;
    for (const socket of this.#sockets) socket.destroy(socket.connecting ? new Error("it was given up") : undefined);
  }
}

export function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, "");
}

export function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === "https:" ? 443 : 80));
}
