// What every page does. Behaviour is asked for with data- attributes, since the CSP allows no inline script.
import { toast } from "./toast.js";

const on = (type, selector, act) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) act(element, event);
  });

on("click", "[data-theme-toggle]", () => {
  const root = document.documentElement;
  const now = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = localStorage.theme = now === "dark" ? "light" : "dark";
  document.dispatchEvent(new Event("themechange"));
});
on("click", "[data-menu]", (button) => (button.ariaExpanded = button.ariaExpanded !== "true"));
on("click", "[data-back]", () => history.back());
on("click", "[data-copy]", async (button) => {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(button.dataset.copy);
    return toast("Copied.", "success");
  }
  // Browsers keep the clipboard from a page that was reached by plain HTTP.
  getSelection().selectAllChildren(button.previousElementSibling ?? button.parentElement);
  toast("It is selected. Press Ctrl+C or ⌘C to copy it.", "info");
});
on("change", "form[data-submit-on-change]", (form) => form.requestSubmit());
on("submit", "form[data-confirm]", (form, event) => confirm(form.dataset.confirm) || event.preventDefault());

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = document.body.dataset.csrf;
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // The login has expired: show the login page whole, not inside the part that asked.
  if (new URL(detail.xhr.responseURL).pathname.startsWith("/login")) {
    detail.shouldSwap = false;
    location.reload();
  }
});
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  toast(explained ? xhr.responseText : `That did not work (${xhr.status} ${xhr.statusText}).`);
});
document.addEventListener("htmx:sendError", () => toast("The server cannot be reached.", "warning"));

function enhance() {
  if (document.querySelector("[data-chart]")) import("./charts.js").then((charts) => charts.drawNew());
  for (const box of document.querySelectorAll(".scroll")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}
document.addEventListener("htmx:afterSwap", enhance);
enhance();
