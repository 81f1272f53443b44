// On 404.html: goes to the code that the address names, or else offers the nearest.
(async () => {
  const SHOWN = 6;
  const { root, load, linkTo, element } = window.catalogueSearch;
  const path = location.pathname.slice(root.pathname.length);
  const matcher = path !== "404.html" && (await load());
  if (!matcher) return;

  const { unescaped, piecesOf } = window.catalogueSearch;
  const segments = unescaped(path)
    .replace(/(\/index)?\.(html?|md)\W*$/i, "")
    .split("/")
    .filter((it) => piecesOf(it).length > 0);
  const last = segments.at(-1) ?? "";
  // A code may have slashes of its own, and a link may have run on into the text after it.
  const endings = segments.map((_, start) => segments.slice(start).join("/"));
  const candidates = [...endings, ...segments.toReversed(), last.split(/[\s,;"'<>()[\]]/)[0]];
  // `/try` or `/all` is no request for a currency, though `/currencies/try` is.
  const isMeant = (entry) => entry.identifiesMessage || entry.href.startsWith(`${segments[0].toLowerCase()}/`);
  const named = candidates.map((text) => matcher.names.named(text).filter(isMeant));
  const [entry, ...others] = named.find((found) => found.length > 0) ?? [];
  if (entry && others.length === 0) {
    const target = new URL(entry.href, root);
    target.hash ||= location.hash;
    // If the code's own page is what is missing, going there again would never end.
    if (target.pathname !== location.pathname) return location.replace(target);
  }

  document.getElementById("query").value = last;
  const { best } = matcher.find(last, SHOWN);
  const near = document.getElementById("near");
  const list = near.querySelector("ul");
  list.append(...best.map((entry) => element("li", {}, linkTo(entry))));
  list.style.setProperty("--code", Math.max(0, ...best.map((entry) => entry.name.length)));
  near.hidden = best.length === 0;
})();
