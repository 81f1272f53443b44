// Builds the page from elements and text nodes. No text is ever read as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @param {string} selector A tag and its classes, as in `p.lead`.
 * @param {Record<string, string | false>} attributes
 * @param {...(Child | Child[])} children
 */
export function element(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length > 0) made.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) made.setAttribute(name, value);
  }
  for (const child of children.flat()) {
    if (child) made.append(child);
  }
  return made;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Replaces a container's content if it differs. The focus stays on the control with the same `data-key`.
 * @param {HTMLElement} container
 * @param {Child[]} children
 */
export function show(container, children) {
  const next = element("div", {}, children);
  const isSame = [...next.childNodes].every((node, index) => node.isEqualNode(container.childNodes[index]));
  if (isSame && next.childNodes.length === container.childNodes.length) return;

  const key = container.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  container.replaceChildren(...next.childNodes);
  if (key) focusOn(key);
}

/** @param {string} key */
export function focusOn(key) {
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}

/**
 * @param {string} eyebrow
 * @param {string} title
 * @param {string} lead
 * @param {Child} [tools]
 */
export function heading(eyebrow, title, lead, tools) {
  const text = [
    element("p.eyebrow", {}, eyebrow),
    element("h1", { tabindex: "-1", "data-key": "heading" }, title),
    element("p.lead", {}, lead),
  ];
  return element("div.heading", {}, element("div", {}, text), tools);
}

/**
 * @param {string} title
 * @param {string} text
 */
export function nothingHere(title, text) {
  return element("div.nothing", {}, element("h2", {}, title), element("p", {}, text));
}

/** @param {[string, Child][]} pairs */
export function definitions(pairs) {
  const pair = (/** @type {[string, Child]} */ [name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value));
  return element("dl.definitions", {}, pairs.map(pair));
}
