const domNode = document.getElementById("reference");
SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  validatorUrl: null, // by default the schema's address is sent to a public validator
  defaultModelsExpandDepth: -1,
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": document.body.dataset.csrf } }),
});

// Swagger UI has light and dark colours of its own, chosen by a class.
const system = matchMedia("(prefers-color-scheme: dark)");
function followTheme() {
  const root = document.documentElement;
  root.classList.toggle("dark-mode", root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
}
followTheme();
document.addEventListener("themechange", followTheme);
system.addEventListener("change", followTheme);
