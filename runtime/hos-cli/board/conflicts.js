// Where another system contradicts the authority.

import { element, heading, nothingHere } from "./dom.js";
import { sentence, subject } from "./words.js";

/** @import { Conflict, Fact } from "./api.js" */
/** @import { Words } from "./words.js" */

/**
 * @param {Conflict[]} conflicts
 * @param {Words} words
 * @param {string} place
 */
export function conflictsView(conflicts, words, place) {
  const top = heading(place, "Conflicts", "Two systems disagree here. The board goes by the one that is in charge.");
  if (conflicts.length === 0) return [top, nothingHere("No conflicts", "All systems agree.")];

  const latestFirst = conflicts.toSorted((a, b) => Date.parse(b.observed.time) - Date.parse(a.observed.time));
  const cards = latestFirst.map(({ authority, observed }) =>
    element("li.card.conflict", {},
      element("h2", {}, `${subject(observed)} `, element("small", {}, sentence(observed.aspect))),
      side(authority, "arrived", "In charge", words),
      side(observed, "waiting", "Second opinion", words)));
  return [top, element("ul.cards", {}, cards)];
}

/**
 * @param {Fact} fact
 * @param {string} tone
 * @param {string} role
 * @param {Words} words
 */
function side(fact, tone, role, words) {
  return element(`div.side.${tone}`, {},
    element("span.role", {}, role),
    element("b", {}, words.value(fact)),
    element("span", {}, `${words.producer(fact.source)}, ${words.moment(fact.time)}`),
    element("code", {}, fact.event_id));
}
