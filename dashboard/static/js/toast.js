const toasts = document.getElementById("toasts");

/** An error stays until it is clicked; anything else leaves by itself. */
function expire(notice) {
  notice.addEventListener("click", () => notice.remove());
  if (!notice.classList.contains("error")) setTimeout(() => notice.remove(), 6000);
}

export function toast(text, tone = "error") {
  if (toasts.lastElementChild?.textContent === text) return;
  const notice = Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text });
  toasts.append(notice);
  expire(notice);
}

[...toasts.children].forEach(expire);
