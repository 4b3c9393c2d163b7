// Two rules that hold for every control, so that no component has to remember them.

/**
 * When the focused control goes away, the focus moves to the nearest thing around it that is
 * left. The browser would drop it, and a keyboard would have to start again from the top.
 * @param {HTMLElement} root
 */
export function keepFocus(root) {
  /** @type {HTMLElement[]} The focused element, and then its ancestors. */
  let trail = [];

  root.addEventListener("focusin", (event) => {
    const path = event.composedPath();
    trail = path.slice(0, path.indexOf(root)).filter((it) => it instanceof HTMLElement);
  });

  // A removal can fire this too, and only later can it be told from the user's leaving.
  root.addEventListener("focusout", () => {
    const left = trail;
    setTimeout(() => {
      if (trail === left && !left[0]?.matches(":focus")) trail = [];
    });
  });

  const observer = new MutationObserver(() => {
    if (trail.length === 0 || trail[0].isConnected) return;

    const nearest = trail.find((element) => element.checkVisibility());
    trail = [];
    if (nearest) focusContainer(nearest);
  });
  observer.observe(root, { childList: true, subtree: true });
}

/** @param {HTMLElement} container */
function focusContainer(container) {
  if (!container.hasAttribute("tabindex")) {
    container.tabIndex = -1;
    container.addEventListener("blur", () => container.removeAttribute("tabindex"), { once: true });
  }
  container.focus({ preventScroll: true });

  // A whole view was replaced, so its start is what the user wants to see.
  const isNewView = container.hasAttribute("data-view");
  if (isNewView && container.getBoundingClientRect().top < 0) container.scrollIntoView();
}

/**
 * The second click of a double click lands on whatever the first has put there, such as the
 * answer to a question that nobody has read. Only a switch takes it.
 * @param {HTMLElement} root
 */
export function ignoreDoubleClicks(root) {
  root.addEventListener("click", guard, { capture: true });

  /** @param {MouseEvent} event */
  function guard(event) {
    const target = /** @type {Element} */ (event.target);
    if (event.detail > 1 && target.closest("button:not([aria-pressed], [aria-expanded])")) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
}
