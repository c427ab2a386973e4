// Where a figure or a quote stands in its report: the table or prose as read, or a PDF's page.

import { arrowsBetweenFigures, button, fill, h, inlineButton } from "./dom.js";
import { historyAddress, request } from "./server.js";
import { pagePicture } from "./source_page.js";
import { notePanning, sourceTable, tickMark } from "./source_table.js";

export class Source {
  /** `pick(id)` is called for a click on any figure. With `close`, it has a button for that. */
  constructor(pick = (id) => this.showFact(this.history, id), close = null) {
    Object.assign(this, { pick, close, latest: 0, ticks: new Map() });
    this.element = h(".source", { onkeydown: arrowsBetweenFigures });
    this.forget();
  }

  forget() {
    Object.assign(this, {
      view: null,
      colours: new Map(),
      isWanted: false,
      latest: this.latest + 1,
    });
    fill(this.element);
  }

  /** `colours` maps the ids of an answer's operands to their colours. */
  showFact(history, id, colours = history === this.history ? this.colours : undefined) {
    return this.show(history, historyAddress(history, "facts", id), colours);
  }

  async show(history, url, colours = new Map()) {
    const ticket = ++this.latest;
    this.isWanted = true;
    const view = await request("Finding the source", url);
    if (ticket !== this.latest) return;
    Object.assign(this, { history, view, colours });
    this.draw();
  }

  setTicks(history, ticks) {
    if (this.ticks.has(history)) return;
    this.ticks.set(history, ticks);
    this.draw();
  }

  draw() {
    if (!this.view) return;
    const { fact, heading, place, page, table, prose, current } = this.view;
    const hadFocus = this.element.contains(document.activeElement);
    const { scrollTop = 0, scrollLeft = 0 } = this.element.querySelector(".sheet") ?? {};
    const asPage = page && !this.asRead;
    const figure = this.figure.bind(this);
    const body = asPage
      ? pagePicture(page, historyAddress(this.history, "pages", page.file, page.number), figure)
      : table
        ? sourceTable(table, figure)
        : prose.map((each, at) => this.paragraph(each, prose[at - 1]));
    const sheet = h(
      asPage && this.isZoomed ? ".sheet.zoomed" : ".sheet",
      { onscroll: notePanning },
      body,
    );
    const header = h(
      "header",
      null,
      h("div", null, h("h2", { title: heading }, heading), h("p.quiet", null, place)),
      asPage && this.toggle("isZoomed", "Zoom", "Fit"),
      page && this.toggle("asRead", "As read", "Page"),
      this.close && button("Close", this.close),
    );
    fill(this.element, header, sheet, fact && details(fact, this.tickOf(fact.id)));
    sheet.scrollTo(scrollLeft, scrollTop);
    const marked = sheet.querySelector("[aria-current]");
    const isClicked = hadFocus && current !== this.drawn;
    this.drawn = current;
    marked?.scrollIntoView({ block: isClicked ? "nearest" : "center", inline: "nearest" });
    if (hadFocus) marked?.focus({ preventScroll: true });
  }

  toggle(setting, turnOn, turnOff) {
    return button(this[setting] ? turnOff : turnOn, () => {
      this[setting] = !this[setting];
      this.draw();
    });
  }

  tickOf(id) {
    return this.ticks.get(this.history)?.[id];
  }

  /** One figure is in the tab order, and the arrow keys reach the others. */
  figure(selector, ids, text, label) {
    const isCurrent = ids.includes(this.view.current);
    const current = { "aria-current": isCurrent && "true" };
    if (ids[0] === "quote") return h(`${selector}.passage`, current, text);
    const attributes = {
      ...current,
      ...tickMark(ids.map((id) => this.tickOf(id)).find(Boolean)),
      tabindex: isCurrent ? 0 : -1,
      "aria-label": label,
      "data-colour": ids.map((id) => this.colours.get(id)).find((colour) => colour !== undefined),
    };
    return inlineButton(`${selector}.figure`, attributes, () => this.pick(ids[0]), text);
  }

  paragraph({ section, parts }, before) {
    const part = ({ text, mark }) => (mark ? this.figure("span", [mark], text) : text);
    return [
      section && section !== before?.section && h("h3", null, section),
      h(parts.length > 1 ? "blockquote" : "p.around", null, parts.map(part)),
    ];
  }
}

function details(fact, tick) {
  const inFull = fact.value.toLocaleString("en", { maximumFractionDigits: 8 });
  const items = {
    "Read as": [fact.currency, inFull].filter(Boolean).join(" "),
    Period: fact.source.period,
    Basis: fact.basis !== "reported" && fact.basis.replace("_", " "),
    "Scale from": fact.scale_source,
    Tag: fact.concept,
    Footing: tickMark(tick).title,
    "May be misread": fact.doubt,
  };
  const entry = ([name, text]) => text && h("div", null, h("dt", null, name), h("dd", null, text));
  return h("dl.details", null, Object.entries(items).map(entry));
}
