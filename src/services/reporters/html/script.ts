/** Adds the theme switch, the filters, and links that expand their target. The page works without it. */
export const SCRIPT = `
const theme = document.getElementById("theme");
theme.hidden = false;
theme.onclick = () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
};

const filters = document.getElementById("filters");
const search = filters?.querySelector("input");
const buttons = [...document.querySelectorAll("#filters button")];
const textOf = (row) => row.querySelector(".title").textContent.toLowerCase();
const startedOpen = new Set(document.querySelectorAll(".suite[open]"));
let status = "";

function applyFilters() {
  const words = search.value.toLowerCase().split(/\\s+/).filter(Boolean);
  const isFiltered = status !== "" || words.length > 0;
  let matches = 0;
  for (const suite of document.querySelectorAll(".suite")) {
    const before = matches;
    const suiteName = suite.querySelector("b").textContent.toLowerCase();
    for (const test of suite.querySelectorAll(".test")) {
      const text = suiteName + " " + textOf(test);
      test.hidden = (status !== "" && test.dataset.status !== status) || !words.every((word) => text.includes(word));
      if (!test.hidden) matches++;
    }
    suite.hidden = isFiltered && matches === before;
    suite.open = isFiltered || startedOpen.has(suite);
  }
  for (const button of buttons) button.setAttribute("aria-pressed", button.value === status);
  filters.querySelector("output").value = isFiltered ? matches + " shown" : "";
}

function reveal(id) {
  const target = document.getElementById(id);
  if (target?.closest(".test[hidden]")) {
    status = search.value = "";
    applyFilters();
  }
  for (let node = target; node; node = node.parentElement) if (node.localName === "details") node.open = true;
}

if (filters) {
  filters.hidden = false;
  search.oninput = applyFilters;
  for (const button of buttons) button.onclick = () => { status = button.value; applyFilters(); };
}
addEventListener("click", ({ target }) => {
  const link = target.closest("a[href^='#']");
  if (link) reveal(link.hash.slice(1));
});
if (location.hash) reveal(location.hash.slice(1));
`;
