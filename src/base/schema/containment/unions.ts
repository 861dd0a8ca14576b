import { type Json, type JsonObject, listAt } from "../../json/value.js";
import { interleave } from "../generate/kind.js";
import { isApart, sharesType } from "./apart.js";
import { type Case, casesOf } from "./cases.js";
import { type Gap, gapMaker, type Prover, type Spot, where } from "./gap.js";
import { split, splitAmong } from "./split.js";

const MOST_SPLITS = 4;

export type Cover = (inner: Case, outer: Json) => Gap[];

/** Checks the keywords of `outer` that choose between schemas: anyOf, oneOf, if and not. */
export function choiceGaps(inner: Case, outer: JsonObject, spot: Spot, prover: Prover, cover: Cover): Gap[] {
  if ((outer.anyOf ?? outer.oneOf ?? outer.if ?? outer.not) === undefined) return [];

  /** Gaps with a value stand. Mere suspicions get another try, piece by piece. */
  function settle(whole: Case, rule: JsonObject, tests: Json[], suspect: (piece: Case) => Gap[], splits = 0): Gap[] {
    const suspected = suspect(whole);
    if (suspected.length === 0) return [];
    // Otherwise the nearest branch would be blamed for values that another one takes.
    const shares = splits === 0 ? splitAmong(whole, tests, prover) : undefined;
    if (shares) return shares.flatMap((piece) => settle(piece, rule, tests, suspect, 1));
    const isReal = (value: Json): boolean => !prover.accepts(rule, value);
    const gaps = suspected.map((gap) => ({ ...gap, values: () => where(gap.values(), isReal) }));
    const shown = gaps.filter((gap) => prover.find(gap.values(), "glance") !== undefined);
    if (shown.length > 0) return shown;
    const isEmpty = whole.excluded.some((excluded) => cover({ ...whole, excluded: [] }, excluded).length === 0);
    if (isEmpty) return [];
    const pieces = splits < MOST_SPLITS ? split(whole, [...tests, ...whole.excluded], prover) : undefined;
    if (pieces) return pieces.flatMap((piece) => settle(piece, rule, tests, suspect, splits + 1));
    const [keyword = ""] = Object.keys(rule);
    const general = gapMaker(whole, spot, prover)(keyword, `a value that "${keyword}" refuses`, { not: rule });
    return [{ ...general, values: () => interleave([...gaps, general].map((gap) => gap.values())) }];
  }

  function unionGaps(piece: Case, branches: Json[], isExclusive: boolean): Gap[] {
    const fitting = branches.filter((branch) => casesOf([branch]).some(({ type }) => sharesType(type, piece.type)));
    const attempts: Gap[][] = [];
    for (const [index, branch] of fitting.entries()) {
      const gaps = cover(piece, branch);
      attempts.push(gaps);
      if (gaps.length > 0) continue;
      const rivals = isExclusive ? fitting.toSpliced(index, 1).filter((other) => !isApart(piece, [other], prover)) : [];
      const gap = gapMaker(piece, spot, prover);
      return rivals.map((rival) => gap("oneOf", 'a value that fits two "oneOf" alternatives', { allOf: [rival] }));
    }
    return fitting.length === 0 ? cover(piece, false) : nearest(attempts, spot);
  }

  function conditionGaps(piece: Case, condition: Json): Gap[] {
    if (cover(piece, condition).length === 0) return cover(piece, outer.then ?? true);
    const otherwise = cover(piece, outer.else ?? true);
    if (isApart(piece, [condition], prover)) return otherwise;
    const when = (gap: Gap): Gap => ({ ...gap, what: `${gap.what} under a condition` });
    return [...cover(piece, outer.then ?? true), ...otherwise].map(when);
  }

  const gaps: Gap[] = [];
  for (const keyword of ["anyOf", "oneOf"]) {
    const branches = listAt(outer[keyword]);
    const suspect = (piece: Case): Gap[] => unionGaps(piece, branches, keyword === "oneOf");
    if (branches.length > 0) gaps.push(...settle(inner, { [keyword]: branches }, branches, suspect));
  }
  const { if: condition, then, else: otherwise, not } = outer;
  if (condition !== undefined) {
    const rule = { if: condition, then, else: otherwise };
    gaps.push(...settle(inner, rule, [condition], (piece) => conditionGaps(piece, condition)));
  }
  if (not !== undefined) {
    const suspect = (piece: Case): Gap[] =>
      isApart(piece, [not], prover)
        ? []
        : [gapMaker(piece, spot, prover)("not", 'what "not" rules out', { allOf: [not] })];
    gaps.push(...settle(inner, { not }, [not], suspect));
  }
  return gaps;
}

/** The gaps of the branch that was most likely meant. If every branch has another tag, the tag says it all. */
function nearest(attempts: Gap[][], { pointer }: Spot): Gap[] {
  const isTag = ({ keyword, spot }: Gap): boolean =>
    keyword === "enum" && /^\/properties\/[^/]*$/.test(spot.pointer.slice(pointer.length));
  const sameTag = attempts.filter((gaps) => !gaps.some(isTag));
  const [best = []] = (sameTag.length > 0 ? sameTag : attempts).toSorted((a, b) => a.length - b.length);
  return sameTag.length > 0 || attempts.length === 1 ? best : best.filter(isTag);
}
