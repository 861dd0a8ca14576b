export const apps = {
  title: "View",
  show: "Show the view",
  close: "Close the view",
  phone: "Phone width",
  modes: { fullscreen: "Full screen", pip: "Picture in picture" },
  policy: "The view's Content Security Policy",
  silent:
    "The view's sandbox did not respond. It uses another port on the machine that runs the UI, which a tunnel or a container may not forward.",
  wantsCall: (tool: string): string => `The view wants to call ${tool}.`,
  allowOnce: "Allow once",
  allowAlways: "Allow for this view",
  deny: "Deny",
  wantsLink: "The view wants to open",
  choices: { on: "Declare, and show views", off: "Do not declare" },
  hasView: "view",
  onlyFor: { app: "apps only", model: "model only" },
  from: { view: "view to host", host: "host to view" },
};
