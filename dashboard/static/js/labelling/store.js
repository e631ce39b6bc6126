// What the screen has loaded: items, the turns round them, and this person's own label of each mention.
import { get } from "./api.js";

export const items = new Map();
export const conversations = new Map();
const own = new Map();

export const ownLabel = (id) => own.get(id) ?? { label: null, unsure: false, note: "" };
export const setOwnLabel = (id, { label = null, unsure = false, note = "" }) => own.set(id, { label, unsure, note });
export const turnOf = (item) => conversations.get(item.conversation).turns.get(item.position);

export function keep({ items: loaded = [], passages }) {
  for (const { conversation: id, key, length, turns } of passages) {
    if (!conversations.has(id)) conversations.set(id, { key, length, speakers: [], turns: new Map() });
    for (const turn of turns) {
      conversations.get(id).turns.set(turn.position, turn);
      // What was given here is newer than anything that the server sends.
      for (const mention of turn.mentions) if (!own.has(mention.id)) setOwnLabel(mention.id, mention);
    }
  }
  for (const item of loaded) items.set(item.id, item);
}

/** Load what is missing of the turns from `first` to `last`. Resolves to whether there was any. */
export async function loadTurns(id, first, last) {
  const { length, turns } = conversations.get(id);
  [first, last] = [Math.max(0, first), Math.min(length - 1, last)];
  while (first <= last && turns.has(first)) first++;
  while (first <= last && turns.has(last)) last--;
  if (first > last) return false;
  const query = { conversation: id, start: first, count: Math.min(1000, last - first + 1) };
  keep({ passages: await get("passages/", Object.entries(query)) });
  return true;
}
