// The mentions that the screen goes through, loaded well ahead of the one in view.
import { get, post, setup } from "./api.js";
import { items, keep, ownLabel } from "./store.js";

const RETRY_MS = 1500;

/** A fixed list: a conversation, one's own labels, or the cases to adjudicate. */
export class Deck {
  ids = setup.ids;
  index = setup.start;
  loading = false;
  problem = null;
  #moves = [];

  constructor(onLoad) {
    this.onLoad = onLoad;
  }

  get item() {
    return items.get(this.ids[this.index]);
  }

  get finished() {
    return this.index >= this.ids.length;
  }

  /** How many to keep loaded. A quick typist gets more, and a slow one keeps little from colleagues. */
  get ahead() {
    this.#moves = this.#moves.filter((time) => time > Date.now() - 5000);
    return Math.min(160, 24 + 3 * this.#moves.length);
  }

  go(index) {
    this.index = Math.max(0, Math.min(index, this.ids.length));
    this.#moves.push(Date.now());
    requestAnimationFrame(() => setTimeout(() => this.refill()));
  }

  skip() {}

  #missing(before, after) {
    return this.ids.slice(Math.max(0, this.index - before), this.index + after).filter((id) => !items.has(id));
  }

  get low() {
    return this.#missing(3, this.ahead / 2).length > 0;
  }

  async load() {
    const missing = this.#missing(12, this.ahead);
    if (!missing.length) return;
    keep(await get("items/", missing.map((id) => ["mention", id])));
    this.ids = this.ids.filter((id) => items.has(id) || !missing.includes(id)); // deleted meanwhile
  }

  async refill(anyway = false) {
    if (this.loading || !(anyway || this.low)) return;
    this.loading = true;
    this.problem = await this.load().then(() => null, (error) => error);
    this.loading = false;
    this.onLoad();
    setTimeout(() => this.refill(Boolean(this.problem)), this.problem ? RETRY_MS : 0);
  }
}

const RENEW_MS = 60_000;
const IDLE_MS = 10 * 60_000;

/** What the server deals. It holds those mentions for as long as this page keeps asking. */
export class Queue extends Deck {
  #seen = 0; // how many of `ids` have been in view; the server may change only the rest
  #skips = new Set();
  #skipped = new Set();
  #exhausted = false;
  #loadedAt = 0;
  #movedAt = Date.now();

  constructor(onLoad, outbox) {
    super(onLoad);
    this.outbox = outbox;
    setInterval(() => Date.now() - this.#movedAt < IDLE_MS && this.refill(true), RENEW_MS);
  }

  get finished() {
    return super.finished && this.#exhausted;
  }

  get low() {
    const short = !this.#exhausted && this.ids.length - this.index < this.ahead / 2;
    return short || this.#skips.size > 0 || this.#movedAt - this.#loadedAt > RENEW_MS;
  }

  go(index) {
    this.#see();
    while (index >= this.#seen && ownLabel(this.ids[index]).label) index++; // labelled with its turn
    this.#movedAt = Date.now();
    super.go(index);
  }

  #see() {
    this.#seen = Math.max(this.#seen, Math.min(this.index + 1, this.ids.length));
  }

  skip() {
    this.#skips.add(this.item.id);
    this.#skipped.add(this.item.id);
  }

  async load() {
    const skip = [...this.#skips].slice(0, 500);
    const unsaved = this.outbox.waiting.map((label) => label.mention); // the server still holds these
    const count = Math.min(500, this.ahead + unsaved.length);
    const have = [...this.ids.slice(this.index), ...unsaved.filter((id) => items.has(id))].slice(0, 500);
    const dealt = await post("queue/", { count, have, skip });
    keep(dealt);
    skip.forEach((id) => this.#skips.delete(id));
    // A skip is lost if the hold on its mention had already run out.
    for (const id of dealt.queue) if (this.#skipped.has(id) && !ownLabel(id).label) this.#skips.add(id);
    this.#see();
    const seen = new Set(this.ids.slice(0, this.#seen));
    const fresh = dealt.queue.filter((id) => !seen.has(id) && !ownLabel(id).label);
    this.#exhausted = dealt.queue.length < count;
    this.#loadedAt = Date.now();
    this.ids = [...seen, ...fresh];
    // Nothing new though more remain: the server holds only what was seen here and not answered.
    if (!fresh.length && !this.#exhausted) await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }

  /** Give back what was not reached, so that nobody waits for a closed page. */
  leave() {
    const keep = this.outbox.waiting.map((label) => label.mention).slice(0, 500);
    post("queue/leave/", { keep }, { keepalive: true }).catch(() => {});
  }
}
