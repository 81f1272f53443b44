// What scripts add to pages that already read without them: the theme switch, copying, a remembered language.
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
    const dark = html.dataset.theme ? html.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    html.dataset.theme = dark ? "light" : "dark";
    remember("theme", html.dataset.theme);
  }

  function addCopyButton(panel) {
    const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy", ariaLive: "polite" });
    button.addEventListener("click", async () => {
      const shown = [...panel.querySelectorAll("pre")].find((pre) => pre.offsetParent);
      button.textContent = await navigator.clipboard.writeText(shown.textContent).then(() => "Copied", () => "Not allowed");
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    panel.append(button);
  }

  addEventListener("DOMContentLoaded", () => {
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
