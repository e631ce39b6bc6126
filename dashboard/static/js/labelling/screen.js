// The labelling screen: what each key does. No key waits for the server.
import { adjudicating, post, setup } from "./api.js";
import { Deck, Queue } from "./deck.js";
import { Outbox } from "./outbox.js";
import * as panels from "./panels.js";
import * as stage from "./stage.js";
import { ownLabel, setOwnLabel, turnOf } from "./store.js";

const $ = (id) => document.getElementById(id);
const queued = setup.mode === "queue";
const outbox = new Outbox(showSaved);
const deck = queued ? new Queue(onLoad, outbox) : new Deck(onLoad);
const undoable = [];
const audio = new Audio();
let shown = null; // the item in view: the only one that a key may label
let saves = 0;
let miscounted = false;

function showSaved() {
  panels.showSaved(outbox.size, outbox.problem ?? deck.problem);
  if (queued && (deck.finished || miscounted) && !outbox.size) recount();
}

/** The server may or may not count a label that is on its way, so it is asked again once all have arrived. */
async function recount() {
  const arrived = saves - outbox.size;
  miscounted = false;
  await panels.loadStanding();
  panels.showProgress(deck);
  miscounted = saves !== arrived;
  if (miscounted) showSaved();
}

function onLoad() {
  if (!shown) show(); // never redraw under a reader
  showSaved();
}

function show() {
  shown = deck.item;
  audio.pause();
  $("screen").dataset.state = shown ? "ready" : deck.finished ? "finished" : "loading";
  $("screen").dataset.mention = shown?.id ?? "";
  panels.showItem(shown, undoable.at(-1)?.label);
  panels.showProgress(deck);
  if (shown) stage.show(shown);
}

function go(index) {
  deck.go(index);
  show();
}

/** `changes` are [mention, its new label, unsure flag and note]. */
function save(changes) {
  const assisted = Boolean(shown?.suggestion);
  saves++;
  outbox.add(changes.map(([mention, own]) => ({ mention, ...own, adjudication: adjudicating, assisted: assisted && Boolean(own.label) })));
  for (const [id, own] of changes) {
    panels.countLabel(Boolean(own.label) - Boolean(ownLabel(id).label));
    setOwnLabel(id, own);
  }
}

function give(label, toWholeTurn) {
  const inTurn = turnOf(shown).mentions.filter(({ id, marker }) => id === shown.id || (toWholeTurn && (setup.markers || !marker)));
  const ids = inTurn.map(({ id }) => id);
  const before = ids.map((id) => [id, ownLabel(id)]);
  save(ids.map((id) => [id, { ...ownLabel(id), label }]));
  undoable.push({ index: deck.index, before, label });
  let next = deck.index + 1;
  if (!queued) while (ids.includes(deck.ids[next])) next++;
  go(next);
}

/** A flag or a note on a mention with no label yet is saved with its label. */
function amend(change) {
  const own = { ...ownLabel(shown.id), ...change };
  own.label ? save([[shown.id, own]]) : setOwnLabel(shown.id, own);
  panels.showItem(shown, undoable.at(-1)?.label);
}

const commands = {
  undo() {
    const last = undoable.pop();
    if (!last) return;
    shown = null;
    save(last.before);
    go(last.index);
  },
  back: () => go(deck.index - 1),
  skip() {
    const own = ownLabel(shown.id);
    if (!own.label && own.note) save([[shown.id, own]]); // the note stays in the mention's history
    if (!own.label) deck.skip();
    go(deck.index + 1);
  },
  unsure: () => amend({ unsure: !ownLabel(shown.id).unsure }),
  note: () => $("note").focus(),
  earlier: () => stage.widen(-1),
  later: () => stage.widen(1),
  listen: () => Object.assign(audio, { src: turnOf(shown).audio }).play().catch(() => {}),
  whole: () => location.assign(setup.mode === "conversation" ? "?" : `?mention=${shown.id}`),
  history: () => location.assign(`../mentions/${shown.id}/history/`),
  guidelines: () => ($("guidelines").open ? $("guidelines").close() : $("guidelines").showModal()),
  revisit: () => post("queue/revisit/").then(() => location.reload()),
};

function press(button, shift) {
  if (button.disabled || button.hidden) return;
  button.dataset.sense ? give(button.dataset.sense, shift) : commands[button.dataset.command]();
}

const buttons = new Map([...document.querySelectorAll("[data-keys]")].flatMap((button) => button.dataset.keys.split(" ").map((key) => [key, button])));

document.addEventListener("keydown", (event) => {
  if (event.target === $("note")) {
    if (["Enter", "Escape"].includes(event.key) && !event.isComposing) event.target.blur();
    return;
  }
  // The digit row is read by position: with Shift, and on some layouts without, it types other signs.
  const key = /^(?:Digit|Numpad)([1-6])$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
  const button = buttons.get(key);
  const modified = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z");
  if (!button || modified || event.target.matches("input, select, textarea")) return;
  if ($("guidelines").open && button.dataset.command !== "guidelines") return;
  event.preventDefault();
  if (!event.repeat || ["arrowleft", "arrowup", "arrowdown"].includes(key)) press(button, event.shiftKey);
});

$("screen").addEventListener("click", (event) => {
  const button = event.target.closest("[data-sense], [data-command]");
  if (button) press(button, event.shiftKey);
  const index = deck.ids.indexOf(Number(event.target.closest("mark")?.dataset.mention));
  if (index >= 0 && !queued) go(index);
});

// The server takes neither NUL nor half a surrogate pair.
$("note").addEventListener("change", ({ target }) => shown && amend({ note: target.value.toWellFormed().replaceAll("\0", "").trim() }));

addEventListener("pagehide", () => {
  outbox.sendOnLeaving();
  if (queued) deck.leave();
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

for (const label of outbox.waiting) if (label.adjudication === adjudicating) setOwnLabel(label.mention, label);
show();
await Promise.all([outbox.flush(), deck.refill(true)]);
if (queued) recount();
