import type { SuiteResult } from "../../../base/report/report.js";
import type { ConnectOptions } from "../../../services/client/connect.js";
import { HANDSHAKE_REVISIONS, REVISIONS, STATELESS } from "../../../wire/protocol/revisions.js";
import type { Target } from "../../../wire/target/target.js";
import { findRevisions } from "../../contract/revisions.js";

/**
 * The revisions that the server speaks, given those that conformance checked. Each other one would cost a start, and a
 * server drops its oldest first. So if it still speaks the oldest that it `promised`, those between count as spoken.
 */
export async function revisionsSince(
  promised: string[],
  checked: SuiteResult[],
  target: Target,
  options: ConnectOptions,
): Promise<string[]> {
  const newest = checked.flatMap(({ protocolVersion }) => protocolVersion ?? []);
  const lead = HANDSHAKE_REVISIONS.find((revision) => newest.includes(revision));
  const isOlder = (revision: string): boolean => revision !== STATELESS && lead !== undefined && revision < lead;
  const known = new Map<string, boolean>(
    REVISIONS.filter((each) => !isOlder(each)).map((each) => [each, newest.includes(each)]),
  );
  const oldest = promised.filter(isOlder).sort()[0];
  const assumed = REVISIONS.filter((each) => isOlder(each) && each !== oldest).map((each): [string, boolean] => [
    each,
    promised.includes(each),
  ]);
  const found = await findRevisions(target, options, new Map([...known, ...assumed]));
  return oldest === undefined || found.includes(oldest) ? found : findRevisions(target, options, known);
}
