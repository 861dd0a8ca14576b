// The view of get_weather. It speaks the protocol by hand, to show all that a view has to do.

const STYLE = `
  :root { color-scheme: light; } :root[data-theme="dark"] { color-scheme: dark; }
  * { box-sizing: border-box; }
  body { margin: 0; padding: 16px; font: 14px/1.4 var(--font-sans, system-ui, sans-serif);
    color: var(--color-text-primary, light-dark(#1b1f24, #eceff3));
    background: var(--color-background-primary, light-dark(#fff, #171a1f)); }
  main { max-width: 560px; margin: auto; }
  #card { display: grid; grid-template-columns: 1fr auto; gap: 16px; padding: 20px 24px; border-radius: 16px;
    color: #fff; background: linear-gradient(135deg, #475569, #334155); }
  #card.sunny { background: linear-gradient(135deg, #c2410c, #be185d); }
  #card.rainy { background: linear-gradient(135deg, #1d4ed8, #4c1d95); }
  #card.windy { background: linear-gradient(135deg, #0f766e, #075985); }
  h1 { margin: 0; font-size: 18px; font-weight: 600; overflow-wrap: anywhere; }
  #temperature { font-size: 56px; font-weight: 300; line-height: 1.15; }
  #condition::first-letter { text-transform: uppercase; }
  svg { width: 88px; height: 88px; align-self: center; fill: none; stroke: currentColor; stroke-width: 1.2; stroke-linecap: round; }
  #damp { grid-column: 1 / -1; display: flex; align-items: center; gap: 12px; }
  #track { flex: 1; height: 6px; border-radius: 3px; background: #fff4; }
  #bar { width: 0; height: 100%; border-radius: 3px; background: #fff; }
  nav { display: flex; flex-wrap: wrap; gap: 8px; margin-top: 12px; }
  button { padding: 6px 14px; border: 1px solid var(--color-border-primary, #8886); border-radius: 999px;
    font: inherit; color: inherit; background: none; cursor: pointer; }
  button:hover { background: #8882; }
  #problem { margin: 12px 0 0; color: var(--color-text-danger, light-dark(#b42318, #fda29b)); }
  #problem:empty { display: none; }`;

const SCRIPT = `
  const ICONS = {
    sunny: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M12 2v3M12 19v3M2 12h3M19 12h3M5 5l2 2M17 17l2 2M5 19l2-2M17 7l2-2",
    cloudy: "M7 18a4 4 0 0 1 0-8 5.5 5.5 0 0 1 10.6 1 3.5 3.5 0 0 1 0 7z",
    rainy: "M7 14a4 4 0 0 1 0-8 5.5 5.5 0 0 1 10.6 1 3.5 3.5 0 0 1 0 7zM8 17l-1 3M13 17l-1 3M18 17l-1 3",
    windy: "M3 9h10a2.5 2.5 0 1 0-2.4-3.2M3 13h15a3 3 0 1 1-2.9 3.8M3 17h7",
  };
  const byId = (id) => document.getElementById(id);
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const waiting = new Map();
  let lastId = 0;
  const request = (method, params) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, ({ result, error }) => (error ? reject(error) : resolve(result)));
      post({ id: lastId, method, params });
    });

  function show({ isError, content, structuredContent: weather }) {
    if (isError || !weather) return complain({ message: content?.[0]?.text ?? "There is no weather." });
    complain({ message: "" });
    byId("card").className = weather.condition;
    byId("icon").setAttribute("d", ICONS[weather.condition] ?? "");
    byId("city").textContent = weather.city;
    byId("temperature").textContent = weather.temperature + "°C";
    byId("condition").textContent = weather.condition;
    byId("humidity").textContent = weather.humidity + "%";
    byId("bar").style.width = weather.humidity + "%";
  }
  function complain({ message }) {
    byId("problem").textContent = message;
  }
  function restyle({ theme, styles }) {
    const root = document.documentElement;
    if (theme) root.dataset.theme = theme;
    for (const [name, value] of Object.entries(styles?.variables ?? {})) root.style.setProperty(name, value);
  }

  // The handlers come before the handshake, since the result may follow it at once.
  const handlers = {
    "ui/notifications/tool-input": (input) => (byId("city").textContent = input.arguments?.city ?? "Weather"),
    "ui/notifications/tool-result": show,
    "ui/notifications/tool-cancelled": () => complain({ message: "The call was cancelled." }),
    "ui/notifications/host-context-changed": restyle,
  };
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (!data.method) return waiting.get(data.id)?.(data);
    if (data.id === undefined) return handlers[data.method]?.(data.params);
    if (["ping", "ui/resource-teardown"].includes(data.method)) return post({ id: data.id, result: {} });
    post({ id: data.id, error: { code: -32601, message: "Method not found" } });
  });

  request("ui/initialize", {
    protocolVersion: "2026-01-26",
    appInfo: { name: "weather", version: "1.0.0" },
    appCapabilities: { availableDisplayModes: ["inline", "fullscreen", "pip"] },
  }).then(({ hostContext = {} }) => {
    restyle(hostContext);
    post({ method: "ui/notifications/initialized", params: {} });
    new ResizeObserver(() =>
      post({ method: "ui/notifications/size-changed", params: { height: document.body.offsetHeight } }),
    ).observe(document.body);
    for (const button of document.querySelectorAll("button")) {
      const call = { name: "get_weather", arguments: { city: button.textContent } };
      button.onclick = () => request("tools/call", call).then(show, complain);
    }
  }, complain);`;

export const WEATHER_VIEW = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Weather</title>
<style>${STYLE}
</style>
<main>
  <section id="card" aria-live="polite">
    <div><h1 id="city">Weather</h1><div id="temperature">–</div><div id="condition">&nbsp;</div></div>
    <svg viewBox="0 0 24 24" aria-hidden="true"><path id="icon"/></svg>
    <div id="damp">Humidity <div id="track"><div id="bar"></div></div> <span id="humidity">–</span></div>
  </section>
  <nav aria-label="Other cities"><button>Seoul</button><button>Lisbon</button><button>Nairobi</button><button>Lima</button></nav>
  <p id="problem" role="alert"></p>
</main>
<script>${SCRIPT}
</script>
</html>`;
