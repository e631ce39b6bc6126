// A key presses the control that names it in data-keys. A key that is held down answers only once.
document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const controls = [...document.querySelectorAll("[data-keys]")];
  const control = controls.find(({ dataset }) => dataset.keys.split(" ").includes(event.key.toLowerCase()));
  if (!control) return;
  event.preventDefault();
  control.click();
});
