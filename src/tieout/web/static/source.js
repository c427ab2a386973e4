// Where a figure stands in its report: the table or sentence as read, or the page of a PDF.

import { fill, h, inlineButton } from "./dom.js";
import { address, request } from "./server.js";

const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

export class Source {
  /** `pick(id)` is called for a click on any figure. */
  constructor(reportId, pick = (id) => this.show(id)) {
    Object.assign(this, { reportId, pick, colours: new Map(), latest: 0 });
    this.element = h(".source", { onkeydown: moveFocus });
  }

  /** `colours` maps the ids of an answer's operands to their colours. */
  async show(factId, colours = this.colours) {
    const ticket = ++this.latest;
    const view = await request("Finding the source", address(this.reportId, "facts", factId));
    if (ticket !== this.latest) return;
    Object.assign(this, { view, colours });
    this.draw();
  }

  draw() {
    const { fact, page, table, sentence } = this.view;
    const hadFocus = this.element.contains(document.activeElement);
    const { scrollTop = 0, scrollLeft = 0 } = this.element.querySelector(".sheet") ?? {};
    const asPage = page && !this.asRead;
    const body = asPage ? this.page(page) : table ? this.table(table) : this.sentence(sentence);
    const sheet = h(this.isZoomed ? ".sheet.zoomed" : ".sheet", null, body);
    const title = h(
      "h2",
      { title: fact.source.heading },
      fact.source.heading || fact.source.report,
    );
    const heading = h(
      "header",
      null,
      title,
      h("span.quiet", null, fact.source.place),
      asPage && this.toggle("isZoomed", "Zoom", "Fit"),
      page && this.toggle("asRead", "As read", "Page"),
    );
    fill(this.element, heading, sheet, details(fact));
    sheet.scrollTo(scrollLeft, scrollTop);
    const current = sheet.querySelector("[aria-current]");
    const isClicked = hadFocus && fact !== this.drawn;
    this.drawn = fact;
    current?.scrollIntoView({ block: isClicked ? "nearest" : "center", inline: "nearest" });
    if (hadFocus) current?.focus({ preventScroll: true });
  }

  toggle(setting, turnOn, turnOff) {
    const onclick = () => {
      this[setting] = !this[setting];
      this.draw();
    };
    return h("button", { onclick }, this[setting] ? turnOff : turnOn);
  }

  /** One figure is in the tab order, and the arrow keys reach the others. */
  figure(selector, ids, label, text) {
    const isCurrent = ids.includes(this.view.fact.id);
    const attributes = {
      tabindex: isCurrent ? 0 : -1,
      "aria-current": isCurrent && "true",
      "aria-label": label,
      "data-colour": ids.map((id) => this.colours.get(id)).find((colour) => colour !== undefined),
    };
    return inlineButton(`${selector}.figure`, attributes, () => this.pick(ids[0]), text);
  }

  table({ rows, header_rows: heads, is_partial: isPartial }) {
    const content = ({ text, facts }) =>
      facts.length ? this.figure("span", facts, null, text) : text;
    const line = (cells) => {
      const isHeading = cells.slice(1).every((cell) => !cell.text);
      const [stub, ...rest] = cells.map(content);
      const figures = rest.map((each) => h("td", null, each));
      const kind = isHeading ? ".heading" : /^total\b/i.test(cells[0].text) ? ".total" : "";
      return h(`tr${kind}`, null, h("th", { scope: "row" }, stub), figures);
    };
    return [
      h(
        "table",
        null,
        h("thead", null, rows.slice(0, heads).map(headLine)),
        h("tbody", null, rows.slice(heads).map(line)),
      ),
      isPartial && h("p.quiet", null, "Only the part of the table around this figure is shown."),
    ];
  }

  sentence({ parts }) {
    return h(
      "blockquote",
      null,
      parts.map(({ text, mark }) => (mark ? this.figure("span", [mark], null, text) : text)),
    );
  }

  page({ number, width, height, boxes }) {
    const marks = boxes.map(({ id, label, box: [left, top, right, bottom] }) => {
      const mark = this.figure("span.box", [id], label);
      const shares = {
        left: left / width,
        top: top / height,
        width: (right - left) / width,
        height: (bottom - top) / height,
      };
      for (const [side, share] of Object.entries(shares)) mark.style[side] = `${share * 100}%`;
      return mark;
    });
    if (this.picture?.alt !== `Page ${number}`) {
      this.picture = h("img", {
        src: address(this.reportId, "pages", number),
        alt: `Page ${number}`,
      });
    }
    const paper = h(".paper", null, this.picture, marks);
    paper.style.aspectRatio = width / height;
    return paper;
  }
}

/** A head that spans columns is stored in each of them. */
function headLine(cells) {
  const heads = [];
  for (const [at, { text }] of cells.entries()) {
    if (at > 1 && text && text === cells[at - 1].text) heads.at(-1).colSpan += 1;
    else heads.push(h("th", { scope: "col" }, text));
  }
  return h("tr", null, heads);
}

function details(fact) {
  const inFull = fact.value.toLocaleString("en", { maximumFractionDigits: 8 });
  const items = {
    "Read as": [fact.currency, inFull].filter(Boolean).join(" "),
    Period: fact.source.period,
    Basis: fact.basis.replace("_", " "),
    "Scale from": fact.scale_source,
    Tag: fact.concept,
  };
  const entries = Object.entries(items).filter(([, text]) => text);
  return h(
    "dl.details",
    null,
    entries.map(([name, text]) => h("div", null, h("dt", null, name), h("dd", null, text))),
  );
}

/** To the nearest figure in the arrow's direction, on a table and on a page alike. */
function moveFocus(event) {
  if (!ARROWS[event.key] || !event.target.matches(".figure")) return;
  event.preventDefault();
  const [across, down] = ARROWS[event.key];
  const from = event.target.getBoundingClientRect();
  const cost = (figure) => {
    const to = figure.getBoundingClientRect();
    const [x, y] = [to.right - from.right, to.bottom - from.bottom];
    const ahead = x * across + y * down;
    return ahead > 4 ? ahead + 20 * Math.abs(x * down + y * across) : Infinity;
  };
  const costs = [...event.currentTarget.querySelectorAll(".figure")].map((figure) => [
    cost(figure),
    figure,
  ]);
  const [least, nearest] = costs.reduce((best, each) => (each[0] < best[0] ? each : best));
  if (least < Infinity) nearest.focus();
}
