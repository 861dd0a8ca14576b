import { expect, test } from "vitest";
import { blockedAssets } from "./view-markup.js";

const csp = { resourceDomains: ["https://*.cdn.test", "fonts.test:8443"], baseUriDomains: ["https://a.cdn.test"] };

test.for([
  ['<script src="https://a.cdn.test/x.js"></script><img src="data:image/svg+xml,<svg></svg>">', []],
  ['<link rel="icon" href="/icon.png"><a href="/page">x</a><img :src="url"><img src="{{url}}">', []],
  [`<!-- <img src="a.png"> --><script>html = '<img src="b.png">'</script><template><img src="c.png"></template>`, []],
  ['<base href="https://a.cdn.test/app/"><script src="main.js"></script><img src=//fonts.test:8443/a.png>', []],
  ["<SCRIPT type=module SRC='./main.js'></SCRIPT>", [{ url: "./main.js" }]],
  ['<style>@import url("https://fonts.test/a");</style>', [{ url: "https://fonts.test/a", list: "resourceDomains" }]],
  [
    '<link href="https://cdn.test/a.css" rel="stylesheet">',
    [{ url: "https://cdn.test/a.css", list: "resourceDomains" }],
  ],
  ['<iframe src="https://a.cdn.test/"></iframe>', [{ url: "https://a.cdn.test/", list: "frameDomains" }]],
] as const)("%s", ([html, blocked]) => {
  expect(blockedAssets(html, csp)).toEqual(blocked);
});
