// Labels on their way to the server. Each is written to the browser's storage before the screen moves on,
// and removed only once the server has it. Every send starts from the oldest, and the server ignores a key
// that it has seen, so tabs, retries and reloads can neither reorder labels nor double them.
import { toast } from "../toast.js";
import { post, setup } from "./api.js";

const PREFIX = `deixis-outbox/${setup.outbox}/`;
const AT_ONCE = 100;
const RETRY_MS = 1500;

// One storage key for each label, since two tabs that rewrote one list would lose each other's entries.
const names = () => Object.keys(localStorage).filter((name) => name.startsWith(PREFIX)).sort();
const read = (some) => some.map((name) => JSON.parse(localStorage.getItem(name))).filter(Boolean);
// crypto.randomUUID is missing where the server is reached by plain HTTP.
const newKey = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export class Outbox {
  #sending = false;
  #retry;
  problem = null; // why the last send failed

  constructor(onChange) {
    this.onChange = onChange;
    addEventListener("online", () => this.flush());
    addEventListener("storage", () => this.flush());
  }

  get waiting() {
    return read(names());
  }

  get size() {
    return names().length;
  }

  add(labels) {
    let number = Number(names().at(-1)?.slice(PREFIX.length).split("-")[0] ?? 0);
    for (const label of labels) {
      const key = newKey();
      const entry = { ...label, key, time: new Date().toISOString() };
      localStorage.setItem(`${PREFIX}${String(++number).padStart(9, "0")}-${key}`, JSON.stringify(entry));
    }
    this.onChange();
    requestAnimationFrame(() => setTimeout(() => this.flush())); // after the next item is painted
  }

  async flush() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#retry);
    try {
      for (let size = AT_ONCE; this.size; this.onChange()) {
        const batch = names().slice(0, size);
        try {
          await this.#send(batch);
        } catch (error) {
          if (error.status !== 400) throw error;
          size = 1; // find the one that can never be saved, so that it does not hold up the rest
          if (batch.length > 1) continue;
          toast(`A label could not be saved. ${error.message}`);
        }
        batch.forEach((name) => localStorage.removeItem(name));
        this.problem = null;
      }
      this.problem = null;
    } catch (error) {
      this.problem = error;
      this.#retry = setTimeout(() => this.flush(), RETRY_MS);
    }
    this.#sending = false;
    this.onChange();
  }

  /** A last try that outlives the page. The labels stay stored until a later visit sees them confirmed. */
  sendOnLeaving() {
    this.#send(names().slice(0, AT_ONCE), { keepalive: true }).catch(() => {});
  }

  async #send(batch, options) {
    const labels = read(batch);
    if (labels.length) await post("labels/", { labels, outbox: setup.outbox }, options);
  }
}
