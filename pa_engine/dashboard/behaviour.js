// What Streamlit's widgets cannot do. The listeners are set once; `page` has what the latest run sent.

const REACH_PX = 28, TAP_PX = 10, PHONE = "(max-width: 767px)", DRAWN_MS = 350;
const page = (window.paPage ??= {});
const part = (name) => document.querySelector(`[data-testid=${name}]`);

/** Streamlit makes two entries for a change of page, and the first has no query. Back must undo a whole step. */
function keepOneEntryForEachStep() {
  const push = history.pushState.bind(history);
  let acted = false;
  history.pushState = (...entry) => { (acted ? push : history.replaceState.bind(history))(...entry); acted = false; };
  for (const type of ["pointerdown", "keydown", "change", "drop"]) addEventListener(type, () => { acted = true; }, true);
  addEventListener("popstate", () => { acted = false; });
}

/** Plotly's own selection follows the pointer's hover, which a finger does not have. */
function pickNearestDot() {
  let down;
  addEventListener("pointerdown", (event) => { down = event; }, true);
  addEventListener("pointerup", (up) => {
    const chart = down?.target.closest?.("[class*=st-key-delta-over-time-]");
    if (!page.picking || !chart || Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > TAP_PX) return;
    const distance = (dot) => {
      const { x, y, width, height } = dot.getBoundingClientRect();
      return Math.hypot(x + width / 2 - up.clientX, y + height / 2 - up.clientY);
    };
    const dots = [...chart.querySelectorAll(".scatterlayer .point")].filter((dot) => Number.isInteger(dot.__data__?.data));
    const [nearest] = dots.filter((dot) => distance(dot) <= REACH_PX).sort((a, b) => distance(a) - distance(b));
    if (!nearest) return;
    page.send("pick", { network: chart.className.match(/delta-over-time-(\w+)/)[1], row: nearest.__data__.data });
    document.querySelector(".st-key-story")?.scrollIntoView({ block: "start", behavior: "smooth" });
  }, true);
}

/** Bring each new refusal or question into view. */
function revealMessages() {
  const seen = new WeakMap();
  new MutationObserver(() => {
    for (const message of document.querySelectorAll("[class*=st-key-message-] :is([role=alert], [role=status])")) {
      if (seen.get(message) === message.textContent) continue;
      seen.set(message, message.textContent);
      (message.closest(".st-key-unread") ?? message).scrollIntoView({ block: "nearest" });
    }
  }).observe(document.body, { childList: true, subtree: true });
}

function mendSmallThings() {
  // A download takes the focus out of a dialog, and with it the Escape key.
  addEventListener("keydown", ({ key, target }) => {
    const dialog = document.querySelector("[role=dialog]");
    if (key === "Escape" && dialog && !dialog.contains(target)) dialog.querySelector("[aria-label=Close]")?.click();
  });
  for (const type of ["pointerdown", "change"]) {
    addEventListener(type, ({ target }) => {
      // A field reports its text when it loses the focus, which a tap on a button does not always take.
      if (type === "pointerdown" && target.closest?.("[data-testid=stButton]")) document.activeElement?.blur();
      if (target.closest?.("[data-testid=stSidebar]")) page.drawerUsed = !target.closest("[data-testid=stExpander]");
    }, true);
  }
}

/** On a phone the sidebar covers the page, so it closes once it has done something. */
function closeDrawer() {
  if (page.refused) { // it stays open for a refusal of its own, which is drawn by the end of the run
    if (part("stSidebar")?.querySelector("[role=alert]")) return;
    if (part("stApp")?.dataset.testScriptState !== "notRunning") return void setTimeout(closeDrawer, DRAWN_MS);
  }
  if (page.drawerUsed && matchMedia(PHONE).matches && part("stSidebar")?.dataset.collapsed === "false") {
    part("stSidebarCollapseButton")?.querySelector("button").click();
  }
  page.drawerUsed = false;
}

export default function ({ data, setTriggerValue }) {
  if (!page.send) [keepOneEntryForEachStep, pickNearestDot, revealMessages, mendSmallThings].forEach((set) => set());
  if (page.step && page.step !== data.step) setTimeout(closeDrawer, data.refused ? DRAWN_MS : 0);
  Object.assign(page, data, { send: setTriggerValue });
}
