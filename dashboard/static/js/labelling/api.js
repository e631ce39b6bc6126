// Calls to the corpus's part of the REST API.
export const setup = JSON.parse(document.getElementById("setup").textContent);
export const adjudicating = setup.mode === "adjudicate";

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function send(path, options) {
  const response = await fetch(setup.api + path, { signal: AbortSignal.timeout(45_000), ...options });
  if (response.ok) return response.status === 204 ? null : response.json();
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(response.status, answer.error?.message ?? response.statusText);
}

export const get = (path, query = []) => send(`${path}?${new URLSearchParams([...query, ["adjudicating", adjudicating]])}`);

export async function post(path, body, options) {
  const attempt = () => {
    const headers = { "Content-Type": "application/json", "X-CSRFToken": document.body.dataset.csrf };
    return send(path, { method: "POST", headers, body: JSON.stringify(body), ...options });
  };
  try {
    return await attempt();
  } catch (error) {
    if (error.status !== 403) throw error;
    // Signing in again, perhaps in another tab, changes the CSRF token. Any page carries the new one.
    const page = new DOMParser().parseFromString(await (await fetch("/")).text(), "text/html");
    document.body.dataset.csrf = page.body.dataset.csrf;
    return attempt();
  }
}
