// Each producer's freshness and manifest.

import { definitions, element, heading } from "./dom.js";
import { relative } from "./words.js";

/** @import { Manifest, Producer } from "./api.js" */
/** @import { Words } from "./words.js" */

const QUIET_AFTER_SECONDS = 3600;

/**
 * @param {Producer[]} producers
 * @param {Words} words
 * @param {string} place
 */
export function producersView(producers, words, place) {
  const lead = "The systems that report to this board. Counts are this server's, since it started.";
  return [heading(place, "Producers", lead), element("ul.cards", {}, producers.map((it) => card(it, words)))];
}

/**
 * @param {Producer} producer
 * @returns {[tone: string, text: string]}
 */
function health({ manifest, last_event_age_seconds: age }) {
  if (!manifest) return ["risk", "No manifest"];
  if (age === null) return ["off", "Nothing yet"];
  return age < QUIET_AFTER_SECONDS ? ["ready", "Sending"] : ["waiting", "Quiet"];
}

/**
 * @param {Producer} producer
 * @param {Words} words
 */
function card(producer, words) {
  const { manifest, last_event_age_seconds: age, manifest_expires_at: expiry } = producer;
  const { undeclared_capability: undeclared, ...taken } = producer.deliveries;
  const [tone, status] = health(producer);
  const troubles = [
    !manifest && "Its events are turned away until it has a valid manifest.",
    undeclared > 0 && `${undeclared} ignored, because its manifest does not declare them`,
    ...Object.entries(producer.refusals).map(([rule, count]) => `${count} refused: ${rule}`),
    ...Object.entries(producer.deferrals).map(([cause, count]) => `${count} put off: ${cause}`),
  ].filter(Boolean);
  let lastEvent = "Never";
  if (age !== null) lastEvent = age < 60 ? "Just now" : relative(-age);

  return element("li.card.producer", {},
    element("h2", {}, manifest?.name ?? producer.name),
    element(`span.tag.${tone}`, {}, status),
    element("p.lead", {}, manifest && `${manifest.organization.name} `, element("code", {}, producer.source)),
    definitions([
      ["Last event", lastEvent],
      ["Delivered", Object.values(taken).reduce((sum, count) => sum + count, 0).toLocaleString("en-GB")],
      ["Manifest", expiry ? `Expires ${words.moment(expiry)}` : manifest ? "Installed" : "None in force"],
    ]),
    troubles.length > 0 && element("ul.reasons.risk", {}, troubles.map((text) => element("li", {}, text))),
    manifest && declarations(manifest, true),
    manifest && declarations(manifest, false),
    (manifest?.limitations ?? []).map((text) => element("p.limitation", {}, text)));
}

/**
 * @param {Manifest} manifest
 * @param {boolean} authoritative
 */
function declarations(manifest, authoritative) {
  const declared = manifest.events.filter((event) => event.authoritative === authoritative);
  const chips = declared.map(({ type, dimensions }) =>
    element("li", {}, dimensions ? `${type} (${dimensions.join(", ")})` : type));
  const title = authoritative ? "In charge of" : "Gives a second opinion on";
  return chips.length > 0 && [element("h3", {}, title), element("ul.chips", {}, chips)];
}
