// Keeps a job's curves, log and children up to date in place, so that zoom, scroll and focus survive.
const [log, curves, children] = ["log", "curves", "children"].map((id) => document.getElementById(id));
log.scrollTop = log.scrollHeight;

function showLog(text) {
  if (text === log.textContent) return;
  const following = log.scrollTop + log.clientHeight >= log.scrollHeight - 8;
  log.textContent = text;
  if (following) log.scrollTop = log.scrollHeight;
}

async function showCurves(list) {
  if (!list.length) return;
  const { draw } = await import("./charts.js");
  curves.hidden = false;
  while (curves.children.length < list.length) curves.append(document.getElementById("curve").content.cloneNode(true));
  list.forEach(([title, description], i) => {
    const chart = curves.children[i].querySelector("[data-chart]");
    curves.children[i].querySelector("h2").textContent = chart.ariaLabel = title;
    draw(chart, description);
    Plotly.Plots.resize(chart); // its column narrows when another curve appears
  });
}

function showChildren(html) {
  const focused = children.contains(document.activeElement) && document.activeElement.id;
  children.hidden = !html;
  children.innerHTML = html;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

let drawn;
while (log.dataset.live) {
  await new Promise((resolve) => setTimeout(resolve, 1000));
  if (document.hidden) continue;
  const job = await fetch(log.dataset.live).then((response) => response.json()).catch(() => null);
  if (!job) continue;
  showLog(job.log);
  showChildren(job.children);
  if (drawn !== (drawn = JSON.stringify(job.curves))) await showCurves(job.curves);
}
