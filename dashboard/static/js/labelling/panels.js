// Everything on the screen but the conversation: the saved state, the counts, and the line of remarks.
import { adjudicating, get, setup } from "./api.js";
import { element } from "./stage.js";
import { conversations, ownLabel, turnOf } from "./store.js";

const $ = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString("en");
const badge = (label) => element("span", `badge ${label}`, label);

export function showSaved(waiting, problem) {
  const state = problem ? ({ 401: "signed-out", 403: "refused" }[problem.status] ?? "offline") : waiting ? "saving" : "saved";
  const kept = waiting ? `${count(waiting)} kept in this browser` : "All saved";
  const words = { saved: "Saved", saving: "Saving…", offline: `No connection. ${kept}`, "signed-out": `Signed out. ${kept}`, refused: `${problem?.message} ${kept}` };
  $("saved").dataset.state = state;
  $("saved").textContent = words[state];
  $("sign-in").hidden = state !== "signed-out";
}

let standing = null;

/** Counting the queue can take a moment in a large corpus, so it is done rarely and kept up to date here. */
export async function loadStanding() {
  standing = await get("queue/").catch(() => standing);
}

export function countLabel(change) {
  if (standing) Object.assign(standing, { labelled: standing.labelled + change, left: Math.max(0, standing.left - change) });
}

export function showProgress(deck) {
  let [done, all, words] = [deck.index, deck.ids.length, `${count(Math.min(deck.index + 1, deck.ids.length))} of ${count(deck.ids.length)}`];
  if (setup.mode === "queue") {
    if (!standing) return;
    [done, all, words] = [standing.labelled, standing.labelled + standing.left, `${count(standing.labelled)} labelled · ${count(standing.left)} left`];
    $("welcome").hidden = standing.labelled > 0 || !deck.item;
    $("revisit").hidden = !standing.skipped;
    $("revisit").textContent = `Go through the ${count(standing.skipped)} that you skipped`;
  }
  $("count").textContent = words;
  $("bar").value = all ? done / all : 0;
}

function opinion({ annotator, by_model, label, unsure, note, adjudication, assisted }) {
  const remarks = [by_model && "a model", adjudication && "decided", unsure && "unsure", assisted && "saw a suggestion"];
  const who = element("p", "row", element("b", "", annotator), badge(label), element("small", "", remarks.filter(Boolean).join(", ")));
  return element("li", "", who, element("p", "said", note));
}

export function showItem(item, last) {
  for (const button of document.querySelectorAll("[data-needs-item]")) button.disabled = !item;
  $("last").replaceChildren(...(last ? ["Last: ", badge(last)] : []));
  const { label, unsure, note } = ownLabel(item?.id);
  for (const button of document.querySelectorAll("[data-sense]")) button.ariaPressed = button.dataset.sense === label;
  $("unsure").ariaPressed = unsure;
  $("note").value = note;
  $("listen").hidden = !(item && turnOf(item).audio);
  const { label: guess, probability } = item?.suggestion ?? {};
  $("suggestion").replaceChildren(...(guess ? ["Suggestion: ", badge(guess), ` ${Math.round(probability * 100)}%`] : []));
  if (adjudicating) {
    const reason = item?.reason ? [element("li", "reason", item.reason)] : [];
    $("opinions").replaceChildren(...reason, ...(item?.labels ?? []).map(opinion));
  }
  const { key, length } = conversations.get(item?.conversation) ?? {};
  $("place").replaceChildren(...(item ? [element("b", "", key), ` turn ${count(item.position + 1)} of ${count(length)}`] : []));
  $("spoken").textContent = item ? `${turnOf(item).speaker}: ${turnOf(item).text}` : "";
}
