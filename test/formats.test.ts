import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import { formatNames } from "ajv-formats/dist/formats.js";
import { expect, test } from "vitest";
import { compileResultValidator, compileValidator } from "../src/base/schema/validate.js";

const VALUES = [
  ...["", "a b", "(", "/a", "#/a", "0", "YQ==", "P1D", "PT1.5S", "192.0.2.1", "::1", "a@b.invalid", "a@b"],
  ...["2026-02-28", "2026-02-30", "09:30:00", "09:30:00Z", "2026-03-01T09:30:00", "2026-03-01 09:30:00+0900"],
  ...["https://example.invalid/a", "https://example.invalid/{a}", "3f2b8c1e-7a4d-4e9b-9c5a-1d6e8f0a2b47"],
  ...[1, 1.5, 2 ** 31, null, true],
];

test.for(formatNames)("the format %s is judged as by the official client", async (format) => {
  const official = new AjvJsonSchemaValidator().getValidator({ format });
  const ours = await compileResultValidator({ format });
  expect(VALUES.filter((value) => ours(value).length === 0)).toEqual(VALUES.filter((value) => official(value).valid));
});

test("elsewhere a format is an annotation", async () => {
  const schema = { format: "uuid" };
  expect((await compileResultValidator(schema))("a")).toHaveLength(1);
  expect((await compileValidator(schema))("a")).toEqual([]);
});
