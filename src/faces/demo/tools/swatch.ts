import { crc32, deflateSync } from "node:zlib";
import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { READ_ONLY } from "./results.js";

const SIDE = 32;
const PNG_SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");

export function registerSwatch(server: McpServer): void {
  server.registerTool(
    "draw_swatch",
    {
      title: "Draw swatch",
      description: `Returns a PNG image of ${SIDE} by ${SIDE} pixels in one color.`,
      inputSchema: z.object({
        color: z
          .string()
          .regex(/^#[0-9a-fA-F]{6}$/)
          .default("#3366cc")
          .describe("The color, as #rrggbb."),
      }),
      annotations: READ_ONLY,
    },
    ({ color }) => ({
      content: [{ type: "image", mimeType: "image/png", data: drawSquare(color).toString("base64") }],
    }),
  );
}

/** A one-bit image whose palette has a single color, so every row is a filter byte and zeros. */
function drawSquare(color: string): Buffer {
  const [bitDepth, paletteColorType] = [1, 3];
  const rows = Buffer.alloc(SIDE * (1 + SIDE / 8));
  return Buffer.concat([
    PNG_SIGNATURE,
    chunk("IHDR", Buffer.from([...uint32(SIDE), ...uint32(SIDE), bitDepth, paletteColorType, 0, 0, 0])),
    chunk("PLTE", Buffer.from(color.slice(1), "hex")),
    // Left uncompressed, because compressed bytes differ between builds of zlib.
    chunk("IDAT", deflateSync(rows, { level: 0 })),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
