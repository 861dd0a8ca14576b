import { section } from "./section.js";

export const SSE = section("HTTP+SSE", {
  "sse/message-event": {
    level: "error",
    by: "wire",
    transport: "sse",
    page: "sse#http-with-sse",
    statement: 'Each message comes in an event named "message".',
    help: 'Write "event: message" before the data. Clients drop events with other names.',
  },
  "sse/origin-validated": {
    level: "error",
    by: "probe",
    transport: "sse",
    page: "sse#security-warning",
    statement: "The server checks the Origin header of its connections.",
    help: "Refuse origins that you do not know: allowedOrigins with enableDnsRebindingProtection in the TypeScript SDK, TransportSecuritySettings in Python's.",
  },
});
