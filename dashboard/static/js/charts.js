// Draws each [data-chart] from the Plotly description inside it, in the page's own colours and type.
// In a description, "var(--name)" is a colour of theme.css. Plotly reads some tags in text, so every
// string is escaped here, except in a hovertemplate, which must never hold a user's words.
const load = (tag, properties) =>
  new Promise((onload) => document.head.append(Object.assign(document.createElement(tag), { ...properties, onload })));
await Promise.all([
  load("script", { src: new URL("../plotly/plotly.min.js", import.meta.url) }),
  load("link", { rel: "stylesheet", href: new URL("../css/charts.css", import.meta.url) }),
]);

const probe = document.body.appendChild(Object.assign(document.createElement("i"), { hidden: true }));
function colour(value) {
  probe.style.color = value;
  return getComputedStyle(probe).color;
}

function revive(key, value) {
  if (typeof value !== "string" || key === "hovertemplate") return value;
  if (/^var\(--[\w-]+\)$/.test(value)) return colour(value);
  return value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function template(text) {
  const line = colour("var(--line)");
  const axis = { gridcolor: line, linecolor: line, zerolinecolor: line, automargin: true, title: { standoff: 10 } };
  return {
    layout: {
      colorway: [1, 2, 3, 4, 5, 6].map((n) => colour(`var(--series-${n})`)),
      font: { family: getComputedStyle(document.body).fontFamily, color: colour(text), size: 12 },
      paper_bgcolor: colour("var(--surface)"),
      plot_bgcolor: colour("var(--surface)"),
      margin: { t: 28, r: 12, b: 36, l: 44 },
      legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
      barcornerradius: 3,
      xaxis: axis,
      yaxis: axis,
    },
  };
}

/** A chart for paper is dark on white, whatever the page's theme. */
function figureOf(chart, forPaper) {
  probe.style.colorScheme = forPaper ? "light" : "";
  const { data, layout } = JSON.parse(chart.querySelector("script").textContent, revive);
  const text = forPaper ? "var(--text)" : "var(--muted)";
  return { data, layout: { height: 320, uirevision: true, ...layout, template: template(text) } };
}

function downloadButton(chart) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet small" });
  button.append("SVG");
  button.ariaLabel = `Download ${chart.ariaLabel} as SVG`;
  button.onclick = () => {
    const figure = figureOf(chart, true);
    const size = { width: Math.min(chart.clientWidth, 720), height: figure.layout.height };
    Plotly.downloadImage(figure, { format: "svg", filename: chart.ariaLabel, ...size });
  };
  return button;
}

const drawn = new WeakSet();

/** Draw a chart, or redraw it in place with a new description. */
export function draw(chart, description) {
  if (description) chart.querySelector("script").textContent = JSON.stringify(description);
  const { data, layout } = figureOf(chart, false);
  Plotly.react(chart, data, layout, { responsive: true, displayModeBar: false });
  if (!drawn.has(chart)) chart.append(downloadButton(chart));
  drawn.add(chart);
}

const charts = () => [...document.querySelectorAll("[data-chart]")];
export const drawNew = () => charts().filter((chart) => !drawn.has(chart)).forEach((chart) => draw(chart));

const redraw = () => charts().forEach((chart) => draw(chart));
document.addEventListener("themechange", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => drawn.has(target) && Plotly.purge(target));
