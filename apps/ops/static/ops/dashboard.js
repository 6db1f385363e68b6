// Keeps the panels fresh, and sends what their buttons ask for to the API. The server draws everything.
const REFRESH_MS = 3000;
const panels = [...document.querySelectorAll("[data-panel]")];
const dialog = document.getElementById("confirm");
const toast = document.getElementById("toast");
const latest = new Map();
let pressing = false;
let toastTimer;

function show(panel, html) {
  // Redrawing would swallow a click, a selection or the sign that an action is under way.
  const selecting = !getSelection().isCollapsed && panel.contains(getSelection().anchorNode);
  if (pressing || selecting || panel.querySelector("[aria-busy]")) return;
  const controls = () => [...panel.querySelectorAll("a, button, summary")];
  const identity = (control) => control?.outerHTML;
  const focused = panel.contains(document.activeElement) && identity(document.activeElement);
  const wasOpen = panel.querySelector("details")?.open;
  panel.innerHTML = html;
  panel.querySelector("details")?.toggleAttribute("open", Boolean(wasOpen));
  controls()
    .find((control) => identity(control) === focused)
    ?.focus({ preventScroll: true });
}

async function refresh(panel) {
  const url = new URL(location);
  url.searchParams.set("panel", panel.dataset.panel);
  const ticket = Symbol();
  latest.set(panel, ticket);
  let html = null;
  try {
    const response = await fetch(url, { redirect: "manual" });
    if (response.type === "opaqueredirect") return location.reload(); // signed out
    if (response.ok) html = await response.text();
  } catch {
    // Shown as "no connection" below.
  }
  document.getElementById("live").hidden = html === null;
  document.getElementById("offline").hidden = html !== null;
  if (html !== null && latest.get(panel) === ticket) show(panel, html);
}

async function keepFresh(panel) {
  let wait = panel.childElementCount ? REFRESH_MS : 0;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    const began = performance.now();
    if (!document.hidden) await refresh(panel);
    // A panel that is slow to draw is asked for less often.
    wait = Math.min(REFRESH_MS + 10 * (performance.now() - began), 5 * REFRESH_MS);
  }
}

function confirmed(button) {
  dialog.querySelector("h2").textContent = button.dataset.subject;
  dialog.querySelector("p").textContent = button.dataset.confirm;
  dialog.querySelector(".danger").textContent = button.textContent;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

async function act(button) {
  const { url, method = "POST", body = "{}", confirm } = button.dataset;
  if (confirm && !(await confirmed(button))) return;
  button.disabled = true;
  button.setAttribute("aria-busy", "true");
  try {
    const headers = { "Content-Type": "application/json", "X-CSRFToken": document.querySelector(".ops").dataset.csrf };
    const response = await fetch(url, { method, headers, body });
    if (!response.ok) {
      const { error } = await response.json();
      throw new Error(document.documentElement.lang === "ko" ? error.message_ko : error.message);
    }
  } catch (error) {
    toast.textContent = error.message;
    toast.hidden = false;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (toast.hidden = true), 8000);
  }
  button.disabled = false;
  button.removeAttribute("aria-busy");
  panels.forEach(refresh);
}

addEventListener("pointerdown", () => (pressing = true));
for (const name of ["pointerup", "pointercancel", "blur"]) addEventListener(name, () => (pressing = false));
addEventListener("click", (event) => {
  const button = event.target.closest("button[data-url]");
  if (button) act(button);
});
panels.forEach(keepFresh);
