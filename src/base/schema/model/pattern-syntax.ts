import { type AST, RegExpParser } from "@eslint-community/regexpp";

const trees = new WeakMap<RegExp, AST.Pattern>();

export function syntaxOf(pattern: RegExp): AST.Pattern {
  const { source, unicode } = pattern;
  const tree = trees.get(pattern) ?? new RegExpParser().parsePattern(source, 0, source.length, { unicode });
  trees.set(pattern, tree);
  return tree;
}
