// Keys go to whichever frame has the focus, so pointing at things must not take it from the slides.

// Milliseconds between looks at an open list, which has no event for closing.
const LIST_POLL = 50;

/** @param {HTMLFormElement} form */
export function leaveKeysToSlides(form) {
  addEventListener("mousedown", (event) => {
    if (/** @type {Element} */ (event.target).closest("input, select")) return;
    event.preventDefault();
    if (document.hasFocus()) giveKeysBack();
  });
  addEventListener("keydown", (event) => event.key === "Escape" && giveKeysBack());
  // A slider or a list needs the focus while the pointer works it, and no longer.
  form.querySelector("[type=range]")?.addEventListener("click", giveKeysBack);
  const select = form.querySelector("select");
  if (select) releaseWhenClosed(select);
}

/** @param {HTMLSelectElement} select */
function releaseWhenClosed(select) {
  const canTellIfOpen = CSS.supports("selector(:open)");
  let isPointing = false;
  function release() {
    if (isPointing && document.activeElement === select) giveKeysBack();
    isPointing = false;
  }
  function poll() {
    if (select.matches(":open")) setTimeout(poll, LIST_POLL);
    else release();
  }
  select.addEventListener("pointerdown", () => (isPointing = true));
  select.addEventListener("click", () => canTellIfOpen && setTimeout(poll, LIST_POLL));
  select.addEventListener("change", release);
  // An open list keeps its keys from the page, so one that arrives was meant for the slides.
  select.addEventListener("keydown", (event) => {
    if (!isPointing || (canTellIfOpen && select.matches(":open"))) return;
    event.preventDefault();
    release();
  });
}

function giveKeysBack() {
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  window.parent.focus();
}
