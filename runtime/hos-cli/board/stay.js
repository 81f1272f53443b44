// One stay: where it stands, why, and its timeline.

import { definitions, element } from "./dom.js";
import { STANDINGS, outcome, sentence, standing, subject } from "./words.js";

/** @import { Fact, Situation, Stay } from "./api.js" */
/** @import { Words } from "./words.js" */

/**
 * @param {{ stay: Stay, timeline: Fact[], situations: Situation[] }} details
 * @param {Words} words
 */
export function stayView({ stay, timeline, situations }, words) {
  const group = standing(stay);
  const reasons = stay.status === "expected" ? stay.reasons : [];
  const evidence = new Set(reasons.flatMap((reason) => reason.evidence).map((fact) => JSON.stringify(fact)));
  // A reservation's dates repeat what the stay's plan says more exactly.
  const facts = timeline.filter((fact) => fact.value.type !== "date" || !fact.authoritative);
  const entries = [
    ...facts.map((fact) => ({ time: fact.time, item: factEntry(fact, stay, evidence.has(JSON.stringify(fact)), words) })),
    ...situations.map((situation) => ({ time: situation.time, item: situationEntry(situation, words) })),
  ];
  entries.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));

  return [
    element(`div.about.${group}`, {},
      element("span.tag", {}, STANDINGS[group]),
      element("h2", { id: "stay-title" }, stay.unit_id ? `Room ${stay.unit_id}` : "No room yet"),
      element("p.lead", {}, `Stay ${stay.stay_id}`),
      reasons.length > 0 && element("ul.reasons", {}, reasons.map((reason) => element("li", {}, reason.message))),
      definitions([
        ["Arrives", words.moment(stay.expected_arrival_at)],
        ["Leaves", words.moment(stay.planned_departure_at)],
        ["Reservation", stay.reservation_id],
      ]),
      element("h3", {}, "Timeline"),
      element("ol.timeline", {}, entries.map((entry) => entry.item))),
  ];
}

/**
 * @param {string} time
 * @param {Words} words
 */
function stamp(time, words) {
  const isToday = words.day(time) === words.day(Date.now());
  return element("time", { datetime: time }, words.clock(time), !isToday && element("small", {}, ` ${words.day(time)}`));
}

/**
 * @param {Fact} fact
 * @param {Stay} stay
 * @param {boolean} isEvidence
 * @param {Words} words
 */
function factEntry(fact, stay, isEvidence, words) {
  const value = words.value(fact);
  let text = `${subject(fact)}: ${value.charAt(0).toLowerCase()}${value.slice(1)}`;
  if (fact.kind === "window" || (fact.kind === "stay" && fact.id === stay.stay_id)) text = value;
  if (["date", "guest", "external_refs"].includes(fact.value.type)) text = `${sentence(fact.aspect)}: ${value}`;
  return element(isEvidence ? "li.evidence" : "li", {},
    stamp(fact.time, words),
    element("div", {},
      element("p", {}, `${text} `, !fact.authoritative && element("span.tag.waiting", {}, "Second opinion")),
      element("small", {}, `${words.producer(fact.source)} `, element("code", {}, fact.event_id))));
}

/**
 * @param {Situation} situation
 * @param {Words} words
 */
function situationEntry(situation, words) {
  return element(situation.data.reason ? "li.situation.ready" : "li.situation.risk", {},
    stamp(situation.time, words),
    element("div", {}, element("p", {}, outcome(situation))));
}
