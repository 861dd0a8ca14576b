import { test } from "vitest";

/** Like `test.for`, for rows that mostly wait: they run at once, in one test. A failure names its row. */
export function testTogether<Row extends readonly unknown[]>(
  name: string,
  rows: Row[],
  check: (row: Row) => Promise<void>,
) {
  test(name, async () => {
    const failures: Error[] = [];
    const attempt = (row: Row) =>
      check(row).catch((error: Error) =>
        failures.push(Object.assign(error, { message: `row ${rows.indexOf(row) + 1} (${row[0]}): ${error.message}` })),
      );
    await Promise.all(rows.map(attempt));
    if (failures.length > 0) throw new AggregateError(failures);
  });
}
