/** Revisions that open with `initialize`, newest first. */
export const HANDSHAKE_REVISIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"] as const;
export const LATEST_HANDSHAKE = HANDSHAKE_REVISIONS[0];

/** The revision in which every request carries its own version and capabilities. */
export const STATELESS = "2026-07-28";

export const REVISIONS = [STATELESS, ...HANDSHAKE_REVISIONS] as const;

/** A draft of 2024-11-05 that early SDKs still answer with. */
export const EARLIEST = "2024-10-07";

export type Revision = (typeof REVISIONS)[number] | typeof EARLIEST;

/** What a user can ask for. */
export const PROTOCOL_CHOICES = ["auto", "legacy", ...REVISIONS, EARLIEST] as const;

export function isRevision(version: unknown): version is Revision {
  return version === EARLIEST || REVISIONS.some((revision) => revision === version);
}

/** The revision in which an `initialize` that offers this version is read. */
export function handshakeRevisionOf(offered: unknown): Revision {
  return isRevision(offered) && offered !== STATELESS ? offered : LATEST_HANDSHAKE;
}

export function specUrl(revision: Revision, page: string): string {
  return `https://modelcontextprotocol.io/specification/${revision}/${page}`;
}
