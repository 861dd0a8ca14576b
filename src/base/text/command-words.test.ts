import { expect, test } from "vitest";
import { joinWords, splitWords } from "./command-words.js";

test("any words survive being joined and split", () => {
  const words = ["node", "C:\\Program Files\\a.js", "", '{"a": "it\'s"}', "it's", "two\nlines"];
  expect(splitWords(joinWords(words))).toEqual(words);
});
