import { jsonEqual } from "../../base/json/equal.js";
import { toPointer } from "../../base/json/steps.js";
import type { JsonObject } from "../../base/json/value.js";
import { fillMasks, fitsMasks, holdsMask, maskedPaths, pairMasked } from "../../base/secrets/stored-masks.js";
import { LIST_NAMES, LISTS } from "../../wire/protocol/methods.js";
import { comparableAsBaseline } from "../contract/compat/unmask.js";
import type { Contract } from "../contract/contract.js";

/** The contract with its masks filled in from `other`, so that they show as no change. */
export function comparableWith(contract: Contract, other: Contract): Contract {
  const baseline = comparableAsBaseline(contract, other);
  if (baseline) return baseline;
  const filled = { ...contract, ...(fillMasks(aboutServer(contract), aboutServer(other)) as JsonObject) };
  for (const list of LIST_NAMES) {
    const entries = contract[list];
    if (entries && holdsMask(entries)) filled[list] = fillEntries(entries, other[list] ?? [], LISTS[list].key);
  }
  return filled;
}

function fillEntries(entries: JsonObject[], others: JsonObject[], key: string): JsonObject[] {
  const names = new Set(entries.map((entry) => entry[key]));
  const byName = new Map(others.map((other) => [other[key], other]));
  const free = others.filter((other) => !names.has(other[key]));
  const nameless = entries.filter((entry) => holdsMask(entry[key]));
  const fits = (entry: JsonObject, other: JsonObject): boolean => fitsMasks(String(entry[key]), String(other[key]));
  const twins = pairMasked(nameless, free, [(a, b) => fits(a, b) && jsonEqual(fillMasks(a, b), b), fits]);
  return entries.map((entry) => fillMasks(entry, twins.get(entry) ?? byName.get(entry[key])) as JsonObject);
}

/** Where a contract holds a mask, as in `tools search /description`. */
export function placesNotCompared(contract: Contract): string[] {
  const placesIn = (owner: string, value: JsonObject): string[] =>
    maskedPaths(value).map((steps) => `${owner} ${toPointer(steps)}`);
  return [
    ...placesIn("server", aboutServer(contract)),
    ...LIST_NAMES.filter((list) => holdsMask(contract[list])).flatMap((list) =>
      (contract[list] ?? []).flatMap((entry) => placesIn(`${list} ${String(entry[LISTS[list].key])}`, entry)),
    ),
  ];
}

function aboutServer({ serverName, capabilities, instructions }: Contract): JsonObject {
  return { serverName, capabilities, instructions };
}
