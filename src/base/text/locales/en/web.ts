export const web = {
  commands: { ui: "explore and test servers in a browser" },
  options: {
    uiPort: "the port to serve on; 0 picks a free one (default: 8000, or a free one if that is taken)",
    noOpen: "print the link without opening a browser",
  },
  running: "MCP Workbench is running at",
  howToStop: "Anyone with this link can run commands as you. Press Ctrl-C to stop.",
  noBrowser: "No browser could be started. Open the link yourself.",
  portTaken: (port: number): string =>
    `Port ${port} is taken, so another is used. An OAuth redirect that is registered for ${port} will not reach it.`,
  exposed: (host: string): string =>
    `Listening on ${host}, where other machines can connect. The token travels unencrypted unless a proxy adds TLS.`,
  callback: {
    received: { title: "MCP Workbench received the sign-in response", help: "You can close this window." },
    unknown: {
      title: "No sign-in is waiting for this response",
      help: "It was cancelled, took too long, or has already finished. Start another in MCP Workbench.",
    },
  },
};
