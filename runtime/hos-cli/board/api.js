// The read API. Everything goes through `fetch`, since an EventSource could carry the token only in its URL.

/**
 * The members that the board uses. /openapi.json has them all.
 * @typedef {{ tenant: string, property: string, time_zone: string | null }} Property
 * @typedef {{ kind: string, id: string, aspect: string, value: Record<string, any>, authoritative: boolean,
 *   source: string, event_id: string, time: string }} Fact
 * @typedef {{ kind: string, message: string, evidence: Fact[] }} Reason
 * @typedef {{ stay_id: string, reservation_id: string, unit_id: string | null, status: string, readiness: string,
 *   at_risk: boolean, reasons: Reason[], planned_arrival_at: string, expected_arrival_at: string,
 *   planned_departure_at: string }} Stay
 * @typedef {{ date: string, time_zone: string | null, items: Stay[] }} Arrivals
 * @typedef {{ authority: Fact, observed: Fact }} Conflict
 * @typedef {{ type: string, time: string, data: { stay_id: string, unit_id: string | null, reason?: string } }} Situation
 * @typedef {{ name: string, organization: { name: string }, limitations: string[],
 *   events: { type: string, dimensions?: string[], authoritative: boolean }[] }} Manifest
 * @typedef {{ name: string, source: string, last_event_age_seconds: number | null, deliveries: Record<string, number>,
 *   refusals: Record<string, number>, deferrals: Record<string, number>, manifest: Manifest | null,
 *   manifest_expires_at: string | null }} Producer
 */

const REQUEST_TIMEOUT_MS = 10_000;
/** The server writes something every 15 seconds. */
const LONGEST_SILENCE_MS = 35_000;

export class Refusal extends Error {
  /** @param {number} status */
  constructor(status) {
    super(`the server answered ${status}`);
    this.status = status;
  }
}

export class Api {
  #authorization;

  /** @param {string} token */
  constructor(token) {
    this.#authorization = `Bearer ${token}`;
  }

  /**
   * @param {string} path
   * @param {AbortSignal} signal
   * @param {Record<string, string>} headers
   */
  async #open(path, signal, headers = {}) {
    const response = await fetch(`v1/${path}`, { signal, headers: { ...headers, authorization: this.#authorization } });
    if (!response.ok) throw new Refusal(response.status);
    return response;
  }

  /** @param {string} path */
  async get(path) {
    return (await this.#open(path, AbortSignal.timeout(REQUEST_TIMEOUT_MS))).json();
  }

  /**
   * A list's first page, with the items of all its pages.
   * @param {string} path
   * @param {Record<string, string>} parameters
   */
  async list(path, parameters = {}) {
    const query = new URLSearchParams({ ...parameters, limit: "1000" });
    const first = await this.get(`${path}?${query}`);
    for (let page = first; page.next !== null; first.items.push(...page.items)) {
      query.set("after", page.next);
      page = await this.get(`${path}?${query}`);
    }
    return first;
  }

  /**
   * Reads server-sent events until the stream ends or goes silent, and gives the fields of each.
   * @param {string} path
   * @param {string | undefined} lastId
   * @param {AbortSignal} signal
   * @returns {AsyncGenerator<{ id?: string, data?: string }>}
   */
  async *events(path, lastId, signal) {
    const silence = new AbortController();
    const listen = () => setTimeout(() => silence.abort(), LONGEST_SILENCE_MS);
    let timer = listen();
    try {
      const either = AbortSignal.any([signal, silence.signal]);
      const response = await this.#open(path, either, lastId ? { "last-event-id": lastId } : {});
      const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
      let unread = "";
      for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
        clearTimeout(timer);
        timer = listen();
        const frames = (unread + piece.value).split("\n\n");
        unread = frames.pop() ?? "";
        for (const lines of frames.map((frame) => frame.split("\n"))) {
          const field = (/** @type {string} */ start) => lines.find((line) => line.startsWith(start))?.slice(start.length);
          yield { id: field("id: "), data: field("data: ") };
        }
      }
    } finally {
      clearTimeout(timer);
    }
  }
}
