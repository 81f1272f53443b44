// Applies the chosen theme before the page is first painted, which a module could not.
document.documentElement.dataset.theme = localStorage.getItem("hos-theme") ?? "";

addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme")?.addEventListener("click", () => {
    const chosen = document.documentElement.dataset.theme;
    const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    document.documentElement.dataset.theme = isDark ? "light" : "dark";
    localStorage.setItem("hos-theme", document.documentElement.dataset.theme);
  });
});
