/** How a reader of each format tells that the run failed. */
export const REDNESS = {
  json: /^ {2}"success": false/m,
  junit: /<testsuites [^>]*(?:failures|errors)="[1-9].*<(?:failure|error) /s,
  sarif: /"ruleIndex": \d+,\s*"level": "error".*"success": false/s,
  markdown: /^## ❌/,
  html: /<h1 class="failed">/,
  receipt: /^ {2}"success": false/m,
  github: /^::error /m,
};
