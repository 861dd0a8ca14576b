import { expect, test } from "vitest";
import { failedTest, sampleFinding, sampleTest, unreachableTest } from "../../../../test/support/sample-report.js";
import { explainFailure, explainFinding, explainWithStderr, explanationText } from "./explain.js";
import { clip } from "./printable.js";

test("a failure with nothing recorded is still explained, and a pass never is", () => {
  expect(explainFailure(sampleTest("a", { status: "failed" }))).toHaveLength(1);
  expect(explainFailure(sampleTest("a", { error: "expected by the test" }))).toEqual([]);
});

test("what a failed test threw is evidence, not another failure", () => {
  const explanations = explainFailure(failedTest({ error: "Unknown tool" }));
  expect(explanations.map(({ evidence }) => evidence)).toEqual([[{ label: "error", text: "Unknown tool" }], []]);
});

test("stderr that the problem already shows is not repeated", () => {
  const broken = unreachableTest();
  expect(explainWithStderr({ ...broken, evidence: broken.problem?.evidence })[0]?.evidence).toHaveLength(1);
});

test("null and false are values to show", () => {
  const assertionResults = [{ assertion: { kind: "equals" }, passed: false, expected: false, actual: null }];
  const texts = explainFailure(failedTest({ assertionResults })).map((found) => explanationText(found));
  expect(texts[0]).toContain("expected: false\nactual:   null");
});

test.each([
  ["after a control character", "a\x07 bad", 4],
  ["in a very long line", `${"x".repeat(5000)} bad ${"y".repeat(5000)}`, 5002],
])("carets stay under their text %s", (_, lineText, column) => {
  const location = { file: "a.json", line: 1, column, length: 3, lineText };
  const [, , line = "", carets = ""] = explanationText(explainFinding(sampleFinding({ location }))).split("\n");
  expect(carets).toBe(`${" ".repeat(line.indexOf("bad"))}^^^`);
  expect(line.length).toBeLessThan(200);
});

test.each(["javascript:alert(1)", "https://a.invalid/x) @someone", 'https://a.invalid/"x'])("%s is no link", (url) => {
  expect(explainFinding(sampleFinding({ url })).url).toBeUndefined();
});

test("long text keeps both ends and whole characters, and says what is missing", () => {
  expect(clip(`ab${"😀".repeat(50)}yz`, 10)).toBe("ab😀\n… 96 characters left out …\n😀yz");
});
