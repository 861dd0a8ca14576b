/** An exception in a server, as far as its answer and its stderr show it. Nothing in it is masked. */
export interface Thrown {
  /** Without its package, as in `KeyError`. For Go and Rust it is `panic`. */
  type?: string;
  message: string;
  /** `file:line`, in the server's own code. */
  place?: string;
  /** Who raised it, where a trace shows that: a statement of the author's, or the language and its library. */
  origin?: "author" | "runtime";
}

export function describeThrown({ type, message, place }: Thrown): string {
  return [type, message].filter(Boolean).join(": ") + (place ? ` (at ${place})` : "");
}
