// Not a module: it must run before the first paint, or the wrong theme flashes.
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
