// The conversation round the mention. The mention's line is always at the same height, so the eye can rest.
import { setup } from "./api.js";
import { conversations, loadTurns, ownLabel, turnOf } from "./store.js";

const stage = document.getElementById("stage");
const REACH = setup.mode === "conversation" ? 40 : 12; // turns on each side, until more are asked for
const STEP = 20;
const ANCHOR = 0.56; // of the stage's height

let item, reach;

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** The turn as text and marks. Offsets count code points, and JavaScript's own count UTF-16 units. */
function pieces(turn) {
  const points = Array.from(turn.text);
  let done = 0;
  const nodes = turn.mentions.flatMap(({ id, start, end }) => {
    const { label } = ownLabel(id);
    const mark = element("mark", label ?? "", points.slice(start, end).join(""));
    mark.dataset.mention = id;
    if (label) mark.dataset.label = label;
    if (id === item.id) mark.id = "mention";
    const before = points.slice(done, start).join("");
    done = Math.max(done, end);
    return [before, mark];
  });
  return [...nodes, points.slice(done).join("")];
}

/** Who "you" is turns on who speaks, so each speaker keeps one colour through a conversation. */
function tone(speaker) {
  const { speakers } = conversations.get(item.conversation);
  if (!speakers.includes(speaker)) speakers.push(speaker);
  return `speaker-${speakers.indexOf(speaker) % 6}`;
}

function row(turn, speaker) {
  const goesOn = conversations.get(item.conversation).turns.get(turn.position - 1)?.speaker === turn.speaker;
  const who = element("span", `who ${tone(turn.speaker)}`, turn.speaker, " ", element("small", "", goesOn ? "" : turn.role));
  who.title = turn.speaker;
  const kind = turn.position === item.position ? "focus" : turn.speaker === speaker ? "same" : "";
  return element("li", `turn ${kind}`, who, element("p", "said", ...pieces(turn)));
}

function edge(count, direction, words) {
  if (!count) return element("li", "edge", direction < 0 ? "The conversation starts here" : "The conversation ends here");
  const button = element("button", "quiet small", `${count.toLocaleString("en")} ${words} ${count > 1 ? "turns" : "turn"}`);
  button.onclick = () => widen(direction);
  return element("li", "edge", button);
}

const mentionTop = () => document.getElementById("mention").getBoundingClientRect().top - stage.getBoundingClientRect().top;

function draw(top) {
  const { turns, length } = conversations.get(item.conversation);
  let [first, last] = [item.position, item.position];
  while (item.position - first < reach && turns.has(first - 1)) first--;
  while (last - item.position < reach && turns.has(last + 1)) last++;
  const { speaker } = turnOf(item);
  const rows = Array.from({ length: last - first + 1 }, (_, i) => row(turns.get(first + i), speaker));
  stage.firstElementChild.replaceChildren(edge(first, -1, "earlier"), ...rows, edge(length - 1 - last, 1, "later"));
  stage.scrollTop += mentionTop() - (top ?? Math.round(stage.clientHeight * ANCHOR));
}

async function loadAround(turns) {
  const shown = item;
  const any = await loadTurns(item.conversation, item.position - turns, item.position + turns).catch(() => false);
  if (any && item === shown) draw(mentionTop());
}

export function show(next) {
  [item, reach] = [next, REACH];
  draw();
  const { turns, length } = conversations.get(item.conversation);
  const ends = [Math.max(0, item.position - REACH), Math.min(length - 1, item.position + REACH)];
  if (setup.mode === "conversation" && !ends.every((end) => turns.has(end))) loadAround(4 * REACH);
}

/** Show more turns, and scroll up (-1), down (1) or not at all. */
export async function widen(direction) {
  reach += STEP;
  draw(mentionTop());
  await loadAround(reach);
  stage.scrollBy({ top: direction * stage.clientHeight * 0.4, behavior: "smooth" });
}

let widening = false;
async function widenAtEdge() {
  const buttons = [...stage.querySelectorAll(".edge button")].map((button) => button.getBoundingClientRect());
  const { top, bottom } = stage.getBoundingClientRect();
  if (widening || !buttons.some((box) => box.bottom > top && box.top < bottom)) return;
  widening = true;
  await widen(0);
  widening = false;
}
for (const type of ["wheel", "touchmove"]) stage.addEventListener(type, widenAtEdge, { passive: true });
new ResizeObserver(() => item && draw()).observe(stage);
