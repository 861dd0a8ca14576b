import { createHash } from "node:crypto";
import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { READ_ONLY, structuredResult } from "./results.js";

const CONDITIONS = ["sunny", "cloudy", "rainy", "windy"] as const;

const weatherSchema = z.object({
  city: z.string(),
  temperature: z.int().min(0).max(34).describe("Degrees Celsius."),
  condition: z.enum(CONDITIONS),
  humidity: z.int().min(0).max(100).describe("Relative humidity in percent."),
});

export function registerWeather(server: McpServer): void {
  server.registerTool(
    "get_weather",
    {
      title: "Get weather",
      description: "Returns made-up weather for any city. The same city always gets the same weather.",
      inputSchema: z.object({
        city: z.string().min(1).max(200).meta({ description: "A city's name, such as Seoul.", "x-mcp-header": "City" }),
      }),
      outputSchema: weatherSchema,
      annotations: READ_ONLY,
    },
    ({ city }) => structuredResult(inventWeather(city)),
  );
}

function inventWeather(city: string): z.infer<typeof weatherSchema> {
  const digest = createHash("sha256").update(city.toLowerCase()).digest();
  return {
    city,
    temperature: digest.readUInt8(0) % 35,
    condition: CONDITIONS[digest.readUInt8(1) % CONDITIONS.length] ?? "sunny",
    humidity: 30 + (digest.readUInt8(2) % 61),
  };
}
