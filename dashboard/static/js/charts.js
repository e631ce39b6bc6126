// Draws each [data-chart] from the Plotly description inside it, in the page's own colours and type.
// In a description, "var(--name)" is a colour of theme.css. Plotly reads some tags in text, so every
// string is escaped here, except in a hovertemplate, which must never hold a user's words.
await new Promise((onload) => {
  const src = new URL("../plotly/plotly.min.js", import.meta.url);
  document.head.append(Object.assign(document.createElement("script"), { src, onload }));
});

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

function template() {
  const line = colour("var(--line)");
  const axis = { gridcolor: line, linecolor: line, zerolinecolor: line, automargin: true, title: { standoff: 10 } };
  return {
    layout: {
      colorway: [1, 2, 3, 4, 5, 6].map((n) => colour(`var(--series-${n})`)),
      font: { family: getComputedStyle(document.body).fontFamily, color: colour("var(--muted)"), size: 12 },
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

const drawn = new WeakSet();

/** Draw a chart, or redraw it in place with a new description. */
export function draw(chart, description) {
  const source = chart.querySelector("script");
  if (description) source.textContent = JSON.stringify(description);
  const { data, layout } = JSON.parse(source.textContent, revive);
  drawn.add(chart);
  Plotly.react(chart, data, { height: 320, uirevision: true, ...layout, template: template() }, {
    responsive: true,
    displaylogo: false,
    modeBarButtons: [["toImage"]],
    toImageButtonOptions: { format: "svg", filename: chart.ariaLabel },
  });
}

const charts = () => [...document.querySelectorAll("[data-chart]")];
export const drawNew = () => charts().filter((chart) => !drawn.has(chart)).forEach((chart) => draw(chart));

const redraw = () => charts().forEach((chart) => draw(chart));
document.addEventListener("themechange", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
