// Signs in, and shows the view that the address names: #/TENANT/PROPERTY/VIEW/DATE.

import { Api, Refusal } from "./api.js";
import { arrivalsView } from "./arrivals.js";
import { conflictsView } from "./conflicts.js";
import { byId, element, focusOn, heading, show } from "./dom.js";
import { producersView } from "./producers.js";
import { stayView } from "./stay.js";
import { Watch } from "./watch.js";
import { Words, outcome, sentence } from "./words.js";

/** @import { Property } from "./api.js" */

const TOKEN_KEY = "hos-token";
const VIEWS = ["arrivals", "conflicts", "producers"];

const tokenInput = /** @type {HTMLInputElement} */ (byId("token"));
const propertySelect = /** @type {HTMLSelectElement} */ (byId("property"));
const dialog = /** @type {HTMLDialogElement} */ (byId("stay"));

/** @type {{ api: Api, properties: Property[] } | undefined} */
let session;
/** @type {Watch | undefined} */
let watch;
let view = VIEWS[0];
/** Whether the next view that is shown takes the focus, because the control that led to it has gone. */
let wantsFocus = false;

/** @param {Property} property */
const linkTo = ({ tenant, property }, view = VIEWS[0], date = "") => `#/${tenant}/${property}/${view}${date && `/${date}`}`;

/** @param {string} token */
async function signIn(token) {
  const api = new Api(token);
  try {
    // A header cannot hold other characters, and no token has them.
    if (!/^[!-~]+$/.test(token)) throw new Refusal(401);
    session = { api, properties: (await api.get("properties")).items };
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) return signOut("This token is not known.");
    tokenInput.value = token;
    return signOut("The server cannot be reached. Try again in a moment.");
  }
  sessionStorage.setItem(TOKEN_KEY, token);
  byId("sign-in").hidden = true;
  byId("sign-out").hidden = false;
  tokenInput.value = tokenInput.defaultValue;
  show(propertySelect, session.properties.map((it) => element("option", { value: linkTo(it) }, it.property)));
  wantsFocus = true;
  navigate();
}

/** @param {string} why */
function signOut(why) {
  sessionStorage.removeItem(TOKEN_KEY);
  watch?.stop();
  session = watch = undefined;
  dialog.close();
  [byId("view"), byId("stay-view"), byId("announcement"), propertySelect].forEach((part) => show(part, []));
  renderBar();
  document.title = "Arrivals board";
  byId("sign-out").hidden = true;
  byId("sign-in").hidden = false;
  byId("refusal").textContent = why;
  tokenInput.focus();
}

function navigate() {
  if (!session) return;
  const { api, properties } = session;
  const [, tenant, id, named, day] = location.hash.split("/");
  const only = properties.length === 1 ? properties[0] : undefined;
  const property = properties.find((it) => it.tenant === tenant && it.property === id) ?? only;
  const date = isDate(day) ? day : "";
  view = VIEWS.includes(named) ? named : VIEWS[0];
  dialog.close();

  if (watch?.property !== property || watch?.date !== date) {
    // Another day's list stays until the new one is there, so that the focus can stay on the switch.
    if (watch?.property !== property) show(byId("view"), []);
    watch?.stop();
    watch = property && new Watch(api, property, date, {
      changed: render,
      raised: (situation) => show(byId("announcement"), [`Stay ${situation.data.stay_id}. ${outcome(situation)}.`]),
      refused: (status) => signOut(status === 401 ? "Your token no longer works." : "This property is no longer open to you."),
    });
    watch?.start();
  }
  render();
}

/** @param {string | undefined} text */
function isDate(text) {
  return /^\d{4}-\d\d-\d\d$/.test(text ?? "") && new Date(text ?? "").toJSON()?.slice(0, 10) === text;
}

function render() {
  renderBar();
  if (!watch) {
    show(byId("view"), propertyPicker(session?.properties ?? []));
  } else if (watch.snapshot) {
    const { property, snapshot: { arrivals, conflicts, producers, stay } } = watch;
    const words = new Words(arrivals.time_zone, producers);
    const place = `${property.tenant} / ${property.property}`;
    if (view === "conflicts") show(byId("view"), conflictsView(conflicts, words, place));
    else if (view === "producers") show(byId("view"), producersView(producers, words, place));
    else show(byId("view"), arrivalsView(arrivals, words, place, (date) => linkTo(property, view, date)));

    const risks = arrivals.items.filter((it) => it.at_risk).length;
    document.title = `${risks > 0 ? `(${risks}) ` : ""}${sentence(view)} at ${property.property}`;
    if (stay?.stay.stay_id === watch.stayId) {
      show(byId("stay-view"), stayView(stay, words));
      if (!dialog.open) dialog.showModal();
    }
  } else {
    return;
  }
  if (wantsFocus) focusOn("heading");
  wantsFocus = false;
}

function renderBar() {
  const snapshot = watch?.snapshot;
  const isLost = watch?.isLost ?? false;
  byId("views").hidden = byId("connection").hidden = !watch;
  propertySelect.hidden = !watch || session?.properties.length === 1;
  document.body.classList.toggle("is-lost", isLost);
  show(byId("connection"), [isLost ? "Offline" : snapshot ? "Live" : "Loading"]);
  const since = snapshot && `This is how things stood at ${new Words(snapshot.arrivals.time_zone, []).clock(snapshot.readAt)}. `;
  show(byId("lost"), [isLost && `The connection is lost. ${since ?? ""}Trying again…`]);
  if (!watch) return show(byId("views"), []);

  const { property, date } = watch;
  propertySelect.value = linkTo(property);
  show(byId("views"), VIEWS.map((name) => {
    const count = name === "conflicts" ? (snapshot?.conflicts.length ?? 0) : 0;
    const attributes = { href: linkTo(property, name, date), "aria-current": name === view && "page", "data-key": name };
    return element("a", attributes, sentence(name), count > 0 && element("span.tag.waiting", {}, ` ${count}`));
  }));
}

/** @param {Property[]} properties */
function propertyPicker(properties) {
  const choices = properties.map((it) =>
    element("li", {}, element("a.card.choice", { href: linkTo(it) }, element("b", {}, `${it.property} `), it.tenant)));
  return [heading("Welcome", "Pick a property", "Your token opens these."), element("ul.tiles", {}, choices)];
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(tokenInput.value.trim());
});
byId("sign-out").addEventListener("click", () => signOut(""));
propertySelect.addEventListener("change", () => (location.hash = propertySelect.value));
addEventListener("hashchange", () => {
  wantsFocus = !watch;
  navigate();
});
byId("view").addEventListener("click", ({ target }) => {
  const id = target instanceof Element && target.closest("[data-stay]")?.getAttribute("data-stay");
  if (!id || !watch) return;
  watch.stayId = id;
  watch.readNow();
});
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
dialog.addEventListener("close", () => {
  if (!watch) return;
  // The button that opened it may have been replaced since.
  focusOn(`stay ${watch.stayId}`);
  watch.stayId = "";
});
// A browser keeps only six connections to a server, so a hidden tab gives up its own.
document.addEventListener("visibilitychange", () => (document.hidden ? watch?.stop() : watch?.start()));

const remembered = sessionStorage.getItem(TOKEN_KEY);
if (remembered) signIn(remembered);
else signOut("");
