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
    const items = [...event.currentTarget.querySelectorAll(selector)].filter((each) =>
      each.checkVisibility(),
    );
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

/** Buttons of which one is pressed. `options` maps each value to its label. */
export function choices(selector, label, options, chosen, choose) {
  const press = (value) =>
    buttons.forEach((each) => each.setAttribute("aria-pressed", each.value === value));
  const buttons = Object.entries(options).map(([value, text]) =>
    h("button", { value, onclick: () => (press(value), choose(value)) }, text),
  );
  press(chosen);
  return Object.assign(h(selector, { role: "group", "aria-label": label }, buttons), { press });
}

export const button = (text, onclick, selector = "button") => h(selector, { onclick }, text);

export const joined = (...words) => words.filter(Boolean).join(" · ");

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.min(Math.round(share * 100), 99)}%`;

/** To the nearest figure in the arrow's direction, on a table and on a page alike. */
export function arrowsBetweenFigures(event) {
  const ways = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
  if (!ways[event.key] || !event.target.matches(".figure")) return;
  event.preventDefault();
  const [across, down] = ways[event.key];
  const from = event.target.getBoundingClientRect();
  let [least, nearest] = [Infinity, null];
  for (const figure of event.currentTarget.querySelectorAll(".figure")) {
    const to = figure.getBoundingClientRect();
    const [x, y] = [to.right - from.right, to.bottom - from.bottom];
    const ahead = x * across + y * down;
    const cost = ahead + 20 * Math.abs(x * down + y * across);
    if (ahead > 4 && cost < least) [least, nearest] = [cost, figure];
  }
  nearest?.focus();
}
