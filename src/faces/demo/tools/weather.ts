import { createHash } from "node:crypto";
import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { VIEW_MIME_TYPE } from "../../../wire/protocol/apps.js";
import { READ_ONLY, structuredResult } from "./results.js";
import { WEATHER_VIEW } from "./weather-view.js";

const VIEW_URI = "ui://demo/weather.html";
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
      _meta: { ui: { resourceUri: VIEW_URI } },
    },
    ({ city }) => structuredResult(inventWeather(city)),
  );
  server.registerResource("weather-view", VIEW_URI, { mimeType: VIEW_MIME_TYPE }, () => ({
    contents: [{ uri: VIEW_URI, mimeType: VIEW_MIME_TYPE, text: WEATHER_VIEW, _meta: { ui: { prefersBorder: true } } }],
  }));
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
