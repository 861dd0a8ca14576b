import {
  CLOSED_FOR_TOKEN,
  decode,
  encode,
  type FromApp,
  SOCKET_PATH,
  SUBPROTOCOL,
  type ToApp,
} from "../../../src/faces/web/rpc/messages.js";
import { Store } from "../state/store.js";
import { token } from "./token.js";

/** `refused`: the token is missing or from another launch. `lost`: the command has stopped. */
export type LinkState = "opening" | "open" | "refused" | "lost";

const RETRY_MS = 2000;

/** The one socket to the command that serves this page. It reopens by itself. */
export class Link {
  readonly state = new Store<LinkState>("opening");
  #socket: WebSocket | undefined;
  #retry: number | undefined;

  constructor(private readonly receive: (message: ToApp) => void) {
    this.#open();
    token.subscribe(() => this.#open());
  }

  send(message: FromApp): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(encode(message));
  }

  #open(): void {
    clearTimeout(this.#retry);
    if (this.state.get() === "open") this.state.set("lost");
    this.#socket?.close();
    const url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${SOCKET_PATH}`;
    const socket = new WebSocket(url, [SUBPROTOCOL, /^[\w-]+$/.test(token.get()) ? token.get() : "none"]);
    this.#socket = socket;
    socket.onopen = () => this.state.set("open");
    socket.onmessage = ({ data }) => this.receive(decode(data) as ToApp);
    socket.onclose = ({ code }) => {
      if (socket !== this.#socket) return;
      this.state.set(code === CLOSED_FOR_TOKEN ? "refused" : "lost");
      if (code !== CLOSED_FOR_TOKEN) this.#retry = window.setTimeout(() => this.#open(), RETRY_MS);
    };
  }
}
