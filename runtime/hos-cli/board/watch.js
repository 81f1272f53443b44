// Keeps what is known of one property up to date.

import { Refusal } from "./api.js";

/** @import { Api, Arrivals, Conflict, Fact, Producer, Property, Situation, Stay } from "./api.js" */

/**
 * @typedef {{ arrivals: Arrivals, conflicts: Conflict[], producers: Producer[], readAt: number,
 *   stay?: { stay: Stay, timeline: Fact[], situations: Situation[] } }} Snapshot
 * @typedef {{ changed(): void, raised(situation: Situation): void, refused(status: number): void }} Listener
 */

/** Situations are pushed at once. This is for all else, such as a check-in. */
const READ_EVERY_MS = 4000;
const RECONNECT_AFTER_MS = 2000;

export class Watch {
  /** @type {Snapshot | undefined} */
  snapshot;
  /** The stay whose details are wanted. */
  stayId = "";
  #isStreamLost = false;
  #hasReadFailed = false;
  #isStale = false;
  #wake = () => {};
  #stopping = new AbortController();
  #api;
  #listener;
  #tenantPath;
  #path;

  /**
   * @param {Api} api
   * @param {Property} property
   * @param {string} date Empty for whichever day is today.
   * @param {Listener} listener
   */
  constructor(api, property, date, listener) {
    this.property = property;
    this.date = date;
    this.#api = api;
    this.#listener = listener;
    this.#tenantPath = `tenants/${property.tenant}`;
    this.#path = `${this.#tenantPath}/properties/${property.property}`;
  }

  get isLost() {
    return this.#isStreamLost || this.#hasReadFailed;
  }

  start() {
    this.stop();
    this.#stopping = new AbortController();
    this.#keepReading(this.#stopping.signal);
    this.#keepListening(this.#stopping.signal);
  }

  stop() {
    this.#stopping.abort();
  }

  readNow() {
    this.#isStale = true;
    this.#wake();
  }

  /** @param {AbortSignal} signal */
  async #keepReading(signal) {
    while (!signal.aborted) {
      this.#isStale = false;
      const outcome = await this.#read().catch((/** @type {Error} */ error) => error);
      if (signal.aborted) return;
      if (outcome instanceof Refusal && [401, 404].includes(outcome.status)) {
        return this.#listener.refused(outcome.status);
      }
      this.#hasReadFailed = outcome instanceof Error;
      if (!(outcome instanceof Error)) this.snapshot = outcome;
      this.#listener.changed();
      if (this.#isStale) continue;
      await new Promise((resolve) => {
        this.#wake = () => resolve(undefined);
        setTimeout(resolve, READ_EVERY_MS);
      });
    }
  }

  /** @returns {Promise<Snapshot>} */
  async #read() {
    const [arrivals, conflicts, producers, stay] = await Promise.all([
      this.#api.list(`${this.#path}/arrivals`, this.date ? { date: this.date } : {}),
      this.#api.list(`${this.#path}/conflicts`),
      this.#api.get(`${this.#tenantPath}/producers`),
      this.stayId ? this.#readStay(this.stayId) : undefined,
    ]);
    return { arrivals, conflicts: conflicts.items, producers: producers.items, stay, readAt: Date.now() };
  }

  /** @param {string} id */
  async #readStay(id) {
    try {
      const details = await this.#api.get(`${this.#path}/stays/${id}`);
      const { items } = await this.#api.list(`${this.#path}/situations`, { stay_id: id });
      return { ...details, situations: items.map((/** @type {{ situation: Situation }} */ item) => item.situation) };
    } catch (error) {
      // Its plan has been retracted.
      if (error instanceof Refusal && error.status === 404) return undefined;
      throw error;
    }
  }

  /** @param {AbortSignal} signal */
  async #keepListening(signal) {
    /** @type {string | undefined} */
    let lastId;
    while (!signal.aborted) {
      try {
        for await (const { id, data } of this.#api.events(`${this.#path}/situations/stream`, lastId, signal)) {
          lastId = id ?? lastId;
          this.#isStreamLost = false;
          if (data) this.#listener.raised(JSON.parse(data));
          if (id) this.readNow();
        }
      } catch (error) {
        // The server has another store now, as after a restart of the demo.
        if (error instanceof Refusal && error.status === 410) lastId = undefined;
      }
      if (signal.aborted) return;
      this.#isStreamLost = true;
      this.#listener.changed();
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_AFTER_MS));
    }
  }
}
