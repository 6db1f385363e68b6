// The admin follows the language and theme chosen in the app, and the browser's time zone.
// It loads before the page is drawn, so that the wrong theme never shows.
{
  const LANGUAGE = "xgen-language";
  const THEME = "mantine-color-scheme-value";
  const root = document.documentElement;

  const applyTheme = () => {
    const chosen = localStorage.getItem(THEME) ?? "auto";
    const dark = chosen === "dark" || (chosen === "auto" && matchMedia("(prefers-color-scheme: dark)").matches);
    root.dataset.theme = dark ? "dark" : "light";
  };

  /** True if the server has something new to hear. */
  const setCookie = (name, value) => {
    const pair = `${name}=${encodeURIComponent(value)}`;
    const isSet = () => document.cookie.split("; ").includes(pair);
    if (isSet()) return false;
    document.cookie = `${pair}; path=/admin; max-age=31536000; samesite=lax`;
    return isSet();
  };

  const tellServer = () => {
    const language = (localStorage.getItem(LANGUAGE) ?? navigator.language).startsWith("ko") ? "ko" : "en";
    const newLanguage = setCookie("django_language", language) && language !== root.lang;
    const newZone = setCookie("xgen_zone", Intl.DateTimeFormat().resolvedOptions().timeZone);
    // The dashboard fetches its panels again by itself.
    if (newLanguage || (newZone && location.pathname !== "/admin/ops/")) location.reload();
  };

  applyTheme();
  tellServer();

  addEventListener("click", (event) => {
    const switched = event.target.closest("[data-switch]")?.dataset.switch;
    if (switched === "theme") {
      localStorage.setItem(THEME, root.dataset.theme === "dark" ? "light" : "dark");
      applyTheme();
    } else if (switched === "language") {
      localStorage.setItem(LANGUAGE, root.lang === "ko" ? "en" : "ko");
      tellServer();
    }
  });
}
