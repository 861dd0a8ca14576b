import { type Json, type JsonObject, listAt } from "../../json/value.js";
import { interleave } from "../generate/kind.js";
import { type Case, casesOf } from "./cases.js";
import { isDisjoint, sharesType } from "./disjoint.js";
import { type Mismatch, mismatchMaker, type Prover, type ValueLocation, where } from "./mismatch.js";
import { split, splitAmong } from "./split.js";

const MOST_SPLITS = 4;

export type Cover = (inner: Case, outer: Json) => Mismatch[];

/** Checks the keywords of `outer` that choose between schemas: anyOf, oneOf, if and not. */
export function choiceMismatches(
  inner: Case,
  outer: JsonObject,
  location: ValueLocation,
  prover: Prover,
  cover: Cover,
): Mismatch[] {
  if ((outer.anyOf ?? outer.oneOf ?? outer.if ?? outer.not) === undefined) return [];

  /** Mismatches with a counterexample are final. Unconfirmed ones are tried again, piece by piece. */
  function settle(
    whole: Case,
    rule: JsonObject,
    tests: Json[],
    suspect: (piece: Case) => Mismatch[],
    splits = 0,
  ): Mismatch[] {
    const suspected = suspect(whole);
    if (suspected.length === 0) return [];
    // Otherwise the nearest branch would be blamed for values that another one takes.
    const shares = splits === 0 ? splitAmong(whole, tests, prover) : undefined;
    if (shares) return shares.flatMap((piece) => settle(piece, rule, tests, suspect, 1));
    const isReal = (value: Json): boolean => !prover.accepts(rule, value);
    const mismatches = suspected.map((mismatch) => ({ ...mismatch, values: () => where(mismatch.values(), isReal) }));
    const shown = mismatches.filter((mismatch) => prover.find(mismatch.values(), "glance") !== undefined);
    if (shown.length > 0) return shown;
    const isEmpty = whole.excluded.some((excluded) => cover({ ...whole, excluded: [] }, excluded).length === 0);
    if (isEmpty) return [];
    const pieces = splits < MOST_SPLITS ? split(whole, [...tests, ...whole.excluded], prover) : undefined;
    if (pieces) return pieces.flatMap((piece) => settle(piece, rule, tests, suspect, splits + 1));
    const [keyword = ""] = Object.keys(rule);
    const general = mismatchMaker(whole, location, prover)(keyword, `a value that "${keyword}" refuses`, { not: rule });
    return [{ ...general, values: () => interleave([...mismatches, general].map((mismatch) => mismatch.values())) }];
  }

  function unionGaps(piece: Case, branches: Json[], isExclusive: boolean): Mismatch[] {
    const fitting = branches.filter((branch) => casesOf([branch]).some(({ type }) => sharesType(type, piece.type)));
    const attempts: Mismatch[][] = [];
    for (const [index, branch] of fitting.entries()) {
      const mismatches = cover(piece, branch);
      attempts.push(mismatches);
      if (mismatches.length > 0) continue;
      const rivals = isExclusive
        ? fitting.toSpliced(index, 1).filter((other) => !isDisjoint(piece, [other], prover))
        : [];
      const mismatch = mismatchMaker(piece, location, prover);
      return rivals.map((rival) => mismatch("oneOf", 'a value that fits two "oneOf" alternatives', { allOf: [rival] }));
    }
    return fitting.length === 0 ? cover(piece, false) : nearest(attempts, location);
  }

  function conditionGaps(piece: Case, condition: Json): Mismatch[] {
    if (cover(piece, condition).length === 0) return cover(piece, outer.then ?? true);
    const otherwise = cover(piece, outer.else ?? true);
    if (isDisjoint(piece, [condition], prover)) return otherwise;
    const when = (mismatch: Mismatch): Mismatch => ({ ...mismatch, what: `${mismatch.what} under a condition` });
    return [...cover(piece, outer.then ?? true), ...otherwise].map(when);
  }

  const mismatches: Mismatch[] = [];
  for (const keyword of ["anyOf", "oneOf"]) {
    const branches = listAt(outer[keyword]);
    const suspect = (piece: Case): Mismatch[] => unionGaps(piece, branches, keyword === "oneOf");
    if (branches.length > 0) mismatches.push(...settle(inner, { [keyword]: branches }, branches, suspect));
  }
  const { if: condition, then, else: otherwise, not } = outer;
  if (condition !== undefined) {
    const rule = { if: condition, then, else: otherwise };
    mismatches.push(...settle(inner, rule, [condition], (piece) => conditionGaps(piece, condition)));
  }
  if (not !== undefined) {
    const suspect = (piece: Case): Mismatch[] =>
      isDisjoint(piece, [not], prover)
        ? []
        : [mismatchMaker(piece, location, prover)("not", 'what "not" rules out', { allOf: [not] })];
    mismatches.push(...settle(inner, { not }, [not], suspect));
  }
  return mismatches;
}

/** The mismatches of the branch that was most likely meant. If no branch has this tag, reports only the tag. */
function nearest(attempts: Mismatch[][], { pointer }: ValueLocation): Mismatch[] {
  const isTag = ({ keyword, location }: Mismatch): boolean =>
    keyword === "enum" && /^\/properties\/[^/]*$/.test(location.pointer.slice(pointer.length));
  const sameTag = attempts.filter((mismatches) => !mismatches.some(isTag));
  const [best = []] = (sameTag.length > 0 ? sameTag : attempts).toSorted((a, b) => a.length - b.length);
  return sameTag.length > 0 || attempts.length === 1 ? best : best.filter(isTag);
}
