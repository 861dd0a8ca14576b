import { expect, test } from "vitest";
import { bearerChallenge } from "./challenge.js";

test.for([
  ["", undefined],
  ['Basic realm="Bearer scope=x"', undefined],
  ["bearer", {}],
  ['Basic scope="theirs", Bearer Scope = "a b", DPoP error="theirs"', { scope: "a b" }],
  [
    'Negotiate YWJj==, Bearer x_scope=no, realm="\\"scope=no\\", x", scope=yes',
    { x_scope: "no", realm: '"scope=no", x', scope: "yes" },
  ],
  [
    "Bearer scope=a b, resource_metadata=https://a.invalid/b?c=d",
    { scope: "a", resource_metadata: "https://a.invalid/b?c=d" },
  ],
])("reads the Bearer challenge of %j", ([header, expected]) => {
  const found = bearerChallenge(header);
  expect(found && Object.fromEntries(found)).toEqual(expected);
});
