import { section } from "./section.js";

export const SAFETY = section("Safety", {
  "safety/secret-in-result": {
    level: "error",
    by: "wire",
    page: "server/tools#security-considerations",
    statement: "No result, error or definition holds a credential that the server was given.",
    help: "Leave the credential out, also from URLs and errors that are passed on: a host gives them to the model. If this server is in use, replace the credential.",
  },
  "safety/secret-in-log": {
    level: "error",
    by: "wire",
    page: "server/utilities/logging#security",
    statement: "No log message holds a credential that the server was given.",
    help: "Leave the credential out of the message: a host shows and stores its logs. If this server is in use, replace the credential.",
  },
  "safety/stack-trace": {
    level: "warning",
    by: "wire",
    advice: true,
    statement: "The server sends no stack trace to its client.",
    help: "Send what went wrong and what to try, and write the stack trace to stderr. Express sends it unless NODE_ENV is production.",
  },
});
