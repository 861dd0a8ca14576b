// A server whose tools each return about 10 MB, in the forms that cost a page the most.
import { serve, text } from "../test/fixtures/kit.mjs";

const rows = () => Array.from({ length: 100_000 }, (_, id) => ({ id, name: `Row ${id}`, note: "n".repeat(62) }));

serve({
  tools: {
    text: () => text(`Start. ${"A line of plain text, of fifty characters in all.\n".repeat(200_000)}`),
    json_text: () => text(JSON.stringify({ "Start.": rows() })),
    structured: () => ({ content: [], structuredContent: { "Start.": rows() } }),
  },
});
