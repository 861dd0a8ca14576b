import { expect, test } from "vitest";
import { expandTemplate } from "./uri-template.js";

const VALUES = {
  word: "plum & pear!",
  path: "/a/b",
  empty: "",
  list: ["x", "y z"],
  none: [],
  nothing: {},
  pairs: { a: "1", "b c": "", gone: null },
  percent: "50% %a b%2F%zz%4",
  "a%20b": 7,
  face: "😀ab",
  encoded: "%C3%A9%2Fb",
};

test.each([
  ["{word}|{+word}|{#path,empty}", "plum%20%26%20pear%21%7Cplum%20&%20pear!%7C#/a/b,"],
  ["{.empty}{/path}{;empty,path:2}{?empty}{&word:4}", "./%2Fa%2Fb;empty;path=%2Fa?empty=&word=plum"],
  ["{list}{/list*}{;list}{?list*}", "x,y%20z/x/y%20z;list=x,y%20z?list=x&list=y%20z"],
  ["{pairs}{/pairs*}{;pairs*}{?pairs*}{&pairs}", "a,1,b%20c,/a=1/b%20c=;a=1;b%20c?a=1&b%20c=&pairs=a,1,b%20c,"],
  ["a{/none}{;none}{?none,nothing,absent,constructor}{&nothing*}", "a"],
  ["{+percent}", "50%25%20%25a%20b%2F%25zz%254"],
  ["{?a%20b}", "?a%20b=7"],
  ["{face:1}/{face:2}", "%F0%9F%98%80/%F0%9F%98%80a"],
  ["{+encoded:2}/{encoded:2}", "%C3%A9%2F/%25C"],
  ["é%20[%]", "%C3%A9%20[%25]"],
])("%s expands as RFC 6570 says", (template, uri) => {
  expect(expandTemplate(template, VALUES)).toBe(uri);
});

test("values that give no URI are refused", () => {
  expect(() => expandTemplate("{list:1}", VALUES)).toThrow("cannot be a list");
  expect(() => expandTemplate("{x}", { x: "\ud83d" })).toThrow("half a character");
});
