// The brand picker, sortable tables, and charts drawn as they are needed.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const shown = (selector) => all(selector).filter((node) => !node.closest("[hidden]"));

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function axis(own) {
  const title = { standoff: 10, font: { size: 12 }, ...own.title };
  const colors = { gridcolor: "#edf0f3", zerolinecolor: "#c5ccd4" };
  return { automargin: true, fixedrange: true, ticklabelstandoff: 6, ...colors, ...own, title };
}

function plot(node, data, layout) {
  const common = {
    font: { family: getComputedStyle(node).fontFamily, size: 12, color: "#5c6773" },
    margin: { l: 10, r: 10, t: 10, b: 10 },
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "normal" },
    showlegend: true,
    hovermode: "x unified",
  };
  const axes = { xaxis: axis(layout.xaxis), yaxis: axis({ tickformat: ",~r", ...layout.yaxis }) };
  const options = { displayModeBar: false, responsive: true, doubleClick: false, showTips: false };
  return Plotly.react(node, data, { ...common, ...layout, ...axes }, options);
}

async function drawCharts() {
  await plotlyLoaded;
  for (const figure of shown("figure")) {
    // The reader may have picked another brand meanwhile.
    if (figure.closest("[hidden]")) return;
    const node = figure.querySelector(".plot");
    if (figure.dataset.state) {
      if (node.data) Plotly.Plots.resize(node);
      continue;
    }
    figure.dataset.state = "drawing";
    const content = JSON.parse(figure.querySelector("script").textContent);
    if (figure.matches(".timeline")) await startTimeline(figure, content);
    else await plot(node, content.data, content.layout);
    figure.dataset.state = "drawn";
    await new Promise(setTimeout);
  }
}

function showBrand(chosen) {
  all(".brand").forEach((brand, index) => (brand.hidden = index !== chosen));
  const links = shown("section").map((section) =>
    element("button", { onclick: () => section.scrollIntoView() }, section.dataset.title),
  );
  document.querySelector("nav").replaceChildren(...links);
  drawCharts();
}

function sortBy(header) {
  const isNumber = header.matches(".number");
  const [first, second] = isNumber ? ["descending", "ascending"] : ["ascending", "descending"];
  const order = header.getAttribute("aria-sort") === first ? second : first;
  all("th", header.parentNode).forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", order);

  const body = header.closest("table").tBodies[0];
  const key = (row) => row.cells[header.cellIndex].dataset.key ?? row.cells[header.cellIndex].textContent;
  const compare = isNumber ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
  const sign = order === "ascending" ? 1 : -1;
  // Empty cells go last either way.
  body.append(...[...body.rows].sort((a, b) => !key(a) - !key(b) || sign * compare(key(a), key(b))));
}

const plotlyLoaded = inflate(document.getElementById("plotly").textContent)
  .then((response) => response.text())
  .then((text) => document.head.append(element("script", { text })));

document.addEventListener("click", ({ target }) => {
  if (target.closest("th")) sortBy(target.closest("th"));
  if (target.matches(".unfold")) target.closest(".table").classList.remove("folded");
});
document.getElementById("brand")?.addEventListener("change", ({ target }) => showBrand(Number(target.value)));
// Paper is narrower than the window, and Plotly does not notice by itself.
matchMedia("print").addEventListener("change", () => {
  for (const node of shown(".js-plotly-plot")) Plotly.relayout(node, { autosize: true });
});
showBrand(0);
