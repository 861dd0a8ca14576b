import { LISTS, type ListName } from "../../wire/protocol/methods.js";
import type { Contract } from "../contract/contract.js";
import type { Change } from "./change.js";

/** Why a list cannot be compared, if the server failed to give it on either side. */
export function unknownList(list: ListName, before: Contract, after: Contract): Change | undefined {
  const [wasUnknown, isUnknown] = [before, after].map(({ unknown }) => unknown?.includes(list));
  if (!wasUnknown && !isUnknown) return undefined;
  const [{ method }, pointer] = [LISTS[list], `/${list}`];
  if (!wasUnknown && before[list]?.length)
    return { rule: "list-broken", message: `${method} used to work and now fails.`, pointer };
  const when = wasUnknown && isUnknown ? "on both sides" : `on the ${wasUnknown ? "old" : "new"} side`;
  return { rule: "list-unknown", message: `${method} failed ${when}, so its entries were not compared.`, pointer };
}
