// Building the page. Text only ever becomes text nodes, so a report's markup cannot run.

/** h("button.primary", {onclick}, "Ask"). Attributes and children that are null or false are left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined && value !== false)
      element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** A button that can wrap across lines of prose, which a real one cannot. */
export function inlineButton(selector, attributes, action, ...children) {
  const act = (event) => {
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  const onkeydown = (event) => ["Enter", " "].includes(event.key) && act(event);
  return h(
    selector,
    { role: "button", tabindex: 0, onclick: act, onkeydown, ...attributes },
    children,
  );
}

/** Up and down move the focus through the elements that match. */
export function arrowsThrough(selector) {
  return (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const items = [...event.currentTarget.querySelectorAll(selector)];
    const at = items.indexOf(event.target);
    if (!step || at < 0) return;
    event.preventDefault();
    items[at + step]?.focus();
  };
}

/** Marks one element among its kind as the current one. */
export function makeCurrent(element, within) {
  for (const other of within.querySelectorAll("[aria-current]"))
    other.removeAttribute("aria-current");
  element?.setAttribute("aria-current", "true");
}

export const percent = (share) => `${Math.min(Math.round(share * 100), 99)}%`;
