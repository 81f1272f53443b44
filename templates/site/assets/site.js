// What scripts add to pages that already read without them: the theme switch, copying, a remembered language,
// and better line breaks in long names.
// This runs before the first paint, so that a chosen theme never flashes.
(() => {
  const html = document.documentElement;
  html.classList.add("scripted");

  // Storage throws where the reader has blocked it; their choices then last for one page.
  const recall = (name) => {
    try {
      return localStorage.getItem(`hephgen-${name}`);
    } catch {
      return null;
    }
  };
  const remember = (name, value) => {
    try {
      localStorage.setItem(`hephgen-${name}`, value);
    } catch {}
  };

  html.dataset.theme = recall("theme") ?? "";

  function switchTheme() {
    const dark = html.dataset.theme
      ? html.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    html.dataset.theme = dark ? "light" : "dark";
    remember("theme", html.dataset.theme);
  }

  function addCopyButton(panel) {
    const button = Object.assign(document.createElement("button"), {
      className: "copy",
      textContent: "Copy",
      ariaLive: "polite",
    });
    button.addEventListener("click", async () => {
      const shown = [...panel.querySelectorAll("pre")].find((pre) => pre.offsetParent);
      button.textContent = await navigator.clipboard.writeText(shown.textContent).then(
        () => "Copied",
        () => "Not allowed",
      );
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    panel.append(button);
  }

  /** Lets a name that may not fit on a phone wrap between its words, where it would otherwise wrap at any letter. */
  window.allowBreaksIn = (part) => {
    const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    const long = [];
    while (walker.nextNode()) if (/[^\s-]{16}/.test(walker.currentNode.data)) long.push(walker.currentNode);
    for (const text of long) {
      const longest = text.parentElement.closest("h1, .side") ? 15 : 24;
      const breaks = (run) =>
        run.length > longest ? run.split(/(?<=[^\W_][_./:]+)(?=[^\W_])|(?<=[a-z])(?=[A-Z])/) : [run];
      const parts = text.data
        .split(/([^\s-]+)/)
        .flatMap((run) => breaks(run).flatMap((word, at) => (at ? [document.createElement("wbr"), word] : word)));
      const fragment = new DocumentFragment();
      fragment.append(...parts);
      fragment.normalize();
      text.replaceWith(fragment);
    }
  };

  // 404.html may add this script to a page that is already complete.
  const whenReady = (start) =>
    document.readyState === "loading" ? addEventListener("DOMContentLoaded", start) : start();
  whenReady(() => {
    document.querySelectorAll(".frame, .brand").forEach(window.allowBreaksIn);
    document.querySelector(".theme").addEventListener("click", switchTheme);
    if (navigator.clipboard) document.querySelectorAll(".panel").forEach(addCopyButton);
    for (const tab of document.getElementsByName("language")) {
      if (tab.value === recall("language")) tab.checked = true;
      tab.addEventListener("change", () => remember("language", tab.value));
    }
  });

  // Opened from a disk, there is no server to answer a folder with its index.
  if (location.protocol === "file:") {
    addEventListener("click", (event) => {
      const link = event.target.closest("a");
      if (link?.protocol === "file:" && link.pathname.endsWith("/")) link.pathname += "index.html";
    });
  }
})();
