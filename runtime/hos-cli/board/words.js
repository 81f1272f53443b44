// Puts times, sources and facts into plain words.

/** @import { Fact, Producer, Situation, Stay } from "./api.js" */

/** What a view needs to speak of one property: its clock, and the names of its producers. */
export class Words {
  #producers;

  /**
   * @param {string | null} zone
   * @param {Producer[]} producers
   */
  constructor(zone, producers) {
    this.zone = zone && isKnownZone(zone) ? zone : "UTC";
    this.#producers = producers;
    this.clockFormat = new Intl.DateTimeFormat("en-GB", { timeZone: this.zone, timeStyle: "short" });
    this.dayFormat = new Intl.DateTimeFormat("en-GB", { timeZone: this.zone, day: "numeric", month: "short" });
  }

  /** @param {string | number} time */
  clock(time) {
    return format(this.clockFormat, time);
  }

  /** @param {string | number} time */
  day(time) {
    return format(this.dayFormat, time);
  }

  /**
   * The time of day, with the date unless it is that of `around`.
   * @param {string} time
   * @param {string | number} around
   */
  moment(time, around = Date.now()) {
    return this.day(time) === this.day(around) ? this.clock(time) : `${this.day(time)}, ${this.clock(time)}`;
  }

  /** @param {string} source */
  producer(source) {
    return this.#producers.find((producer) => producer.source === source)?.manifest?.name ?? source;
  }

  /**
   * What a fact says, without its subject.
   * @param {Fact} fact
   */
  value({ value }) {
    switch (value.type) {
      case "status": return sentence(value.status);
      case "date": return longDate(value.date);
      case "guest": return value.guest_id;
      case "external_refs": return value.external_refs.map((/** @type {any} */ it) => it.source_id).join(", ");
      case "plan": return `Due ${this.moment(value.planned_arrival_at)}, leaving ${this.moment(value.planned_departure_at)}`;
      case "assigned": return `Given room ${value.unit_id}`;
      case "released": return `Gave up room ${value.unit_id}`;
      case "checked_in": return `Checked in to room ${value.unit_id}`;
      case "check_in_reverted": return "Check-in taken back";
      case "checked_out": return `Checked out of room ${value.unit_id}`;
      case "signal": return `The guest expects to arrive at ${this.moment(value.expected_arrival_at)}`;
      case "task": return `${sentence(value.task_type)} ${value.completed ? "finished" : "ordered"}`;
      case "scheduled":
        return `Work in room ${value.unit_id} from ${this.moment(value.starts_at)} until ${this.moment(value.ends_at)}`;
      case "window_cancelled": return "Work called off";
      default: return sentence(value.type);
    }
  }
}

/** @param {string} timeZone */
function isKnownZone(timeZone) {
  try {
    return Boolean(new Intl.DateTimeFormat("en-GB", { timeZone }));
  } catch {
    return false;
  }
}

/**
 * A browser cannot read every time that RFC 3339 allows, such as a leap second.
 * @param {Intl.DateTimeFormat} formatter
 * @param {string | number} time
 */
function format(formatter, time) {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? String(time) : formatter.format(date);
}

/** @param {string} date As `2026-03-05`. */
export function longDate(date) {
  return format(new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", weekday: "long", day: "numeric", month: "long" }), date);
}

/** @param {string} name As `out_of_service`. */
export function sentence(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** @param {number} seconds From now, and negative for the past. */
export function relative(seconds) {
  /** @type {[Intl.RelativeTimeFormatUnit, number][]} */
  const units = [["day", 86400], ["hour", 3600], ["minute", 60]];
  const [unit, length] = units.find(([, length]) => Math.abs(seconds) >= length) ?? ["second", 1];
  return new Intl.RelativeTimeFormat("en-GB").format(Math.trunc(seconds / length), unit);
}

/** @param {Fact} fact */
export function subject({ kind, id }) {
  return `${{ unit: "Room", window: "Work" }[kind] ?? sentence(kind)} ${id}`;
}

/** The groups of arrivals, in the order in which they are shown. */
export const STANDINGS = { risk: "At risk", waiting: "Not ready yet", ready: "Ready", arrived: "Arrived", off: "Cancelled" };

/**
 * @param {Stay} stay
 * @returns {keyof typeof STANDINGS}
 */
export function standing(stay) {
  if (stay.at_risk) return "risk";
  if (stay.status === "expected") return stay.readiness === "ready" ? "ready" : "waiting";
  return stay.status === "cancelled" ? "off" : "arrived";
}

/** @type {Record<string, string>} */
const RESOLUTIONS = {
  unit_ready: "the room is ready",
  unit_available: "the work is out of the way",
  unit_reassigned: "the guest has another room",
  unit_vacated: "the last guest has left",
  departure_before_arrival: "the last guest now leaves in time",
  arrival_not_early: "the guest is no longer early",
  reservation_inactive: "the guest is not coming",
  stay_started: "the guest has checked in",
};

/** @param {Situation} situation */
export function outcome({ data }) {
  return data.reason ? `No longer at risk: ${RESOLUTIONS[data.reason] ?? data.reason}` : "At risk";
}
