// Search as a combobox. The index is a script, not JSON, so that it also loads in a site opened from a disk.
(() => {
  const SHOWN = 12;
  const MOST_WORDS = 8;
  const assets = new URL(".", document.currentScript.src);
  const [input, results, tally] = ["query", "results", "tally"].map((id) => document.getElementById(id));
  const popup = results.parentElement;
  let entries;
  let selected = 0;

  let loading;
  const load = () =>
    (loading ??= new Promise((resolve, reject) => {
      const src = new URL("search-index.js", assets);
      document.head.append(Object.assign(document.createElement("script"), { src, onload: resolve, onerror: reject }));
    }).then(
      () => (entries = window.searchIndex.map(prepare)),
      () => (loading = undefined),
    ));

  function prepare([href, name, title, badge, summary, more]) {
    const heading = ` ${name} ${title} ${badge}`.toLowerCase();
    return { href, name, title, badge, summary, key: name.toLowerCase(), heading, body: `${summary} ${more}`.toLowerCase() };
  }

  /** The words to look for. A pasted `type` URL, log line or problem body stands for the code in it. */
  function wordsOf(query) {
    const text = query.toLowerCase();
    const code = text.match(/[a-z\d]+-[a-z]{2,6}-\d{3}\b/);
    return code ? [code[0]] : text.split(/\s+/).filter(Boolean).slice(0, MOST_WORDS);
  }

  /** 0 unless every word is there; more for a word in the name or title than for one in the prose. */
  function score(entry, words) {
    let total = 0;
    for (const word of words) {
      const at = entry.heading.indexOf(word);
      if (at >= 0) total += entry.key === word ? 100 : " -.".includes(entry.heading[at - 1]) ? 10 : 4;
      else if (entry.body.includes(word)) total += 1;
      else return 0;
    }
    return total;
  }

  function find(words) {
    const best = [];
    let count = 0;
    for (const entry of entries) {
      const points = score(entry, words);
      if (points === 0) continue;
      count += 1;
      if (best.length === SHOWN && points <= best[SHOWN - 1].points) continue;
      best.splice(best.findLastIndex((other) => other.points >= points) + 1, 0, { entry, points });
      best.length = Math.min(best.length, SHOWN);
    }
    return { count, best: best.map(({ entry }) => entry) };
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function option(entry, index, pattern) {
    const marked = (text) => text.split(pattern).map((part, at) => (at % 2 ? element("mark", {}, part) : part));
    return element(
      "a",
      { href: new URL(`../${entry.href}`, assets), id: `result-${index}`, role: "option", tabIndex: -1 },
      element("span", { className: `tag s${entry.badge[0]}` }, entry.badge),
      element("b", {}, ...marked(entry.title)),
      element("code", {}, ...marked(entry.name === entry.title ? "" : entry.name)),
      element("small", {}, ...marked(entry.summary.slice(0, 120))),
    );
  }

  function show() {
    const words = wordsOf(input.value);
    if (words.length === 0) return open(false);
    const { count, best } = entries ? find(words) : { count: 0, best: [] };
    const pattern = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
    results.replaceChildren(...best.map((entry, index) => option(entry, index, pattern)));
    if (!entries) tally.textContent = "The search index could not be loaded.";
    else if (count === 0) tally.textContent = `Nothing matches “${words.join(" ")}”.`;
    else if (count > SHOWN) tally.textContent = `The best ${SHOWN} of ${count} results. Add a word to narrow them.`;
    else tally.textContent = count === 1 ? "1 result" : `${count} results`;
    open(true);
    select(0);
  }

  function open(isOpen) {
    popup.hidden = !isOpen;
    input.ariaExpanded = isOpen;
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

  const refresh = () => (entries ? show() : load().then(show));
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

  const asked = new URLSearchParams(location.search).get("q");
  if (asked) {
    input.value = asked;
    input.focus();
  }
})();
