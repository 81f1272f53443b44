// A day's arrivals, those at risk first.

import { element, heading, nothingHere } from "./dom.js";
import { STANDINGS, longDate, standing } from "./words.js";

/** @import { Arrivals, Stay } from "./api.js" */
/** @import { Words } from "./words.js" */

/** @type {Record<string, string>} What stands in place of the time, once the guest has come. */
const PROGRESS = { in_house: "In house", departed: "Left" };

/**
 * @param {Arrivals} arrivals
 * @param {Words} words
 * @param {string} place
 * @param {(date: string) => string} linkToDay Given "", it leads to today.
 */
export function arrivalsView({ date, items }, words, place, linkToDay) {
  const stays = items.toSorted((a, b) => Date.parse(a.expected_arrival_at) - Date.parse(b.expected_arrival_at));
  const groups = Object.entries(STANDINGS).map(([name, title]) => ({
    name,
    title,
    stays: stays.filter((stay) => standing(stay) === name),
  }));
  const city = words.zone.split("/").at(-1)?.replaceAll("_", " ");
  const lead = `Times are those of ${city}, where it is ${words.clock(Date.now())}.`;
  const top = heading(place, longDate(date), lead, daySwitch(date, linkToDay));
  if (stays.length === 0) return [top, nothingHere("No arrivals", "Nobody is expected on this day.")];

  const sections = groups.filter((group) => group.stays.length > 0).map(({ name, title, stays }) => {
    const hasReasons = name === "risk" || name === "waiting";
    const items = stays.map((stay) => element("li", {}, stayButton(stay, words, hasReasons)));
    return element(`section.${name}`, { "aria-labelledby": `group-${name}` },
      element("h2", { id: `group-${name}` }, `${title} `, element("small", {}, String(stays.length))),
      element(hasReasons ? "ul.rows" : "ul.tiles", {}, items));
  });
  return [top, summary(groups.filter((group) => group.name !== "off")), ...sections];
}

/**
 * @param {string} date
 * @param {(date: string) => string} linkToDay
 */
function daySwitch(date, linkToDay) {
  const later = (/** @type {number} */ days) => new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);
  return element("nav.days", { "aria-label": "Day" },
    element("a.earlier", { href: linkToDay(later(-1)), "aria-label": "The day before", "data-key": "earlier" }),
    element("a", { href: linkToDay(""), "data-key": "today" }, "Today"),
    element("a.later", { href: linkToDay(later(1)), "aria-label": "The day after", "data-key": "later" }));
}

/** @param {{ name: string, title: string, stays: Stay[] }[]} groups */
function summary(groups) {
  const figures = groups.map(({ name, title, stays }) =>
    element(`div.${name}`, {}, element("dt", {}, title), element("dd", {}, String(stays.length))));
  const marks = groups.flatMap(({ name, stays }) => stays.map(() => element(`i.${name}`, {})));
  const strip = element(marks.length > 90 ? "div.strip.dense" : "div.strip", { "aria-hidden": "true" }, marks);
  return element("div.summary", {}, element("dl", {}, figures), strip);
}

/**
 * @param {Stay} stay
 * @param {Words} words
 * @param {boolean} hasReasons
 */
function stayButton(stay, words, hasReasons) {
  const { stay_id: id, unit_id: unit, expected_arrival_at: expected, planned_arrival_at: planned } = stay;
  const hasMoved = stay.status === "expected" && Date.parse(expected) !== Date.parse(planned);
  const [first, ...others] = stay.reasons.map((reason) => reason.message);
  return element("button.stay", { type: "button", "data-stay": id, "data-key": `stay ${id}`, "aria-haspopup": "dialog" },
    unit
      ? element("span.room", {}, element("span.unseen", {}, "Room "), unit)
      : element("span.room.none", {}, "No room"),
    element("span.when", {},
      element("b", {}, ` ${PROGRESS[stay.status] ?? words.moment(expected, planned)} `),
      hasMoved && element("s", {}, element("span.unseen", {}, "instead of "), `${words.clock(planned)} `),
      element("small", {}, `${id} `)),
    hasReasons && element("span.why", {}, element("b", {}, first), others.length > 0 && ` ${others.join(" ")}`));
}
