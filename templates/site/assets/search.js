// The search field, as a combobox. The index and the code that matches are loaded when it is first used. They are
// classic scripts, not JSON and modules, so that they also load in a site opened from a disk.
(() => {
  const SHOWN = 12;
  const SCRIPTS = ["search-index.js", "search-names.js", "search-words.js", "search-match.js"];
  const root = new URL("..", document.currentScript.src);
  const [input, results, tally] = ["query", "results", "tally"].map((id) => document.getElementById(id));
  const popup = results.parentElement;
  let matcher;
  let selected = 0;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const loadScript = (name) =>
    new Promise((onload, onerror) => {
      document.head.append(element("script", { src: new URL(`assets/${name}`, root), async: false, onload, onerror }));
    });

  let loading;
  /** The matcher, or nothing if it could not be loaded. The next call then tries again. */
  const load = () =>
    (loading ??= Promise.all(SCRIPTS.map(loadScript)).then(
      async () => (matcher = await window.catalogueSearch.Matcher.of(window.searchIndex)),
      () => (loading = undefined),
    ));

  function linkTo(entry, isMarked = () => false) {
    const mark = (part) => (window.catalogueSearch.piecesOf(part).some(isMarked) ? element("mark", {}, part) : part);
    const marked = (text) => text.split(/([\p{L}\p{N}]+)/u).map(mark);
    const caution = entry.caution ? [" ", element("span", { className: "tag caution" }, entry.caution)] : [];
    const link = element(
      "a",
      { href: new URL(entry.href, root) },
      element("span", { className: `tag s${entry.badge[0]}` }, entry.badge),
      element("code", {}, ...marked(entry.name === entry.title ? "" : entry.name)),
      element("b", {}, ...marked(entry.title), ...caution),
      element("small", {}, ...marked(entry.summary.slice(0, 120))),
    );
    // Each word is a node of its own so far, and fewer are quicker to lay out.
    link.normalize();
    window.allowBreaksIn?.(link);
    return link;
  }

  function show() {
    const query = input.value.trim();
    if (query === "") return open(false);
    const { count, best, isMarked } = matcher?.find(query, SHOWN) ?? { count: 0, best: [] };
    const option = (entry, index) =>
      Object.assign(linkTo(entry, isMarked), { id: `result-${index}`, role: "option", tabIndex: -1 });
    results.replaceChildren(...best.map(option));
    results.hidden = best.length === 0;
    if (!matcher) tally.textContent = "The search index could not be loaded.";
    else if (count === 0) tally.textContent = query.length > 60 ? "Nothing matches." : `Nothing matches “${query}”.`;
    else if (count > best.length)
      tally.textContent = `The best ${best.length} of ${count} results. Add a word to narrow them.`;
    else tally.textContent = count === 1 ? "1 result" : `${count} results`;
    open(true);
    select(0);
  }

  function open(isOpen) {
    popup.hidden = !isOpen;
    input.ariaExpanded = isOpen && !results.hidden;
    input.removeAttribute("aria-activedescendant");
  }

  function select(index) {
    const options = [...results.children];
    if (options.length === 0) return;
    selected = (index + options.length) % options.length;
    options.forEach((each, at) => (each.ariaSelected = at === selected));
    input.setAttribute("aria-activedescendant", options[selected].id);
    options[selected].scrollIntoView({ block: "nearest" });
  }

  const refresh = () => (matcher ? show() : load().then(() => document.activeElement === input && show()));
  input.addEventListener("input", refresh);
  input.addEventListener("focus", refresh);
  input.addEventListener("blur", () => open(false));
  input.addEventListener("keydown", async (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      select(selected + step);
    } else if (event.key === "Enter") {
      await load();
      if (!popup.hidden) results.children[selected]?.click();
    } else if (event.key === "Escape") {
      if (input.value === "") input.blur();
      input.value = "";
      open(false);
    }
  });
  // Keeps the focus in the field, whose blur would hide a result before the click reached it.
  popup.addEventListener("mousedown", (event) => event.preventDefault());
  results.addEventListener("click", () => input.blur());

  addEventListener("keydown", (event) => {
    const chord = event.key === "k" && (event.ctrlKey || event.metaKey);
    if (!chord && (event.key !== "/" || event.target === input)) return;
    event.preventDefault();
    input.focus();
    input.select();
  });

  window.catalogueSearch = { root, load, linkTo, element };

  const asked = new URLSearchParams(location.search).get("q");
  if (asked) {
    input.value = asked;
    input.focus();
  }
})();
