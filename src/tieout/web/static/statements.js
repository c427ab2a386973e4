// The statements across years or quarters. A cell shows its source, and a label charts its row.

import { operands } from "./answer.js";
import { columns } from "./chart.js";
import {
  arrowsBetweenFigures,
  button,
  choices,
  fill,
  h,
  inlineButton,
  joined,
  makeCurrent,
} from "./dom.js";
import { formula } from "./formula.js";
import { download, historyAddress, request, withQuery } from "./server.js";
import { notePanning, tickMark } from "./source_table.js";

const NAMES = { income: "Income", balance: "Balance sheet", cash_flow: "Cash flow" };
const PERIODS = { "": "As printed", year: "Years", quarter: "Quarters" };
const MARKS = {
  derived: "* derived, or adjusted for a split",
  restated: "† restated",
  folded: "‡ not a line of the later filing",
};

export class StatementsTab {
  constructor(company) {
    Object.assign(this, { company, kind: "income", query: { by: "", standard: false }, latest: 0 });
    const ask = (change) => this.load({ ...this.query, ...change });
    const onchange = (event) => ask({ standard: event.target.checked });
    this.kinds = h("div");
    this.sheet = h(".sheet.statement-sheet", {
      onkeydown: arrowsBetweenFigures,
      onscroll: notePanning,
    });
    this.inspector = h(".inspector");
    const tools = h(
      ".tools",
      null,
      this.kinds,
      choices(".segments", "Periods", PERIODS, "", (by) => ask({ by })),
      h("label", null, h("input", { type: "checkbox", onchange }), "Standard lines"),
    );
    this.element = h(".stack", null, tools, this.sheet, this.inspector);
  }

  shown() {
    if (this.history !== this.company.file.history) this.load(this.query);
  }

  export() {
    const url = withQuery(historyAddress(this.company.file.history, "statements.xlsx"), this.query);
    return download(url, this.company.file, "statements.xlsx");
  }

  async load(query) {
    const [ticket, { history }] = [++this.latest, this.company.file];
    this.query = query;
    const url = withQuery(historyAddress(history, "statements"), query);
    const [{ grids, reason }, { ticks }] = await Promise.all([
      request("Building the statements", url),
      this.company.footed(),
    ]);
    if (ticket !== this.latest) return;
    Object.assign(this, { history, grids, ticks, drawn: query });
    const names = Object.fromEntries(grids.map(({ kind, title }) => [kind, NAMES[kind] ?? title]));
    const kind = names[this.kind] ? this.kind : grids[0]?.kind;
    fill(
      this.kinds,
      kind && choices(".segments", "Statement", names, kind, (next) => this.draw(next)),
    );
    fill(this.inspector);
    if (kind) this.draw(kind);
    else fill(this.sheet, h("p.empty", null, reason));
  }

  draw(kind) {
    this.kind = kind;
    const grid = this.grids.find((each) => each.kind === kind);
    const used = new Set(grid.rows.flatMap((row) => row.cells.map((cell) => cell?.mark)));
    const heads = [grid.measure, ...grid.periods.map(({ name }) => name)];
    const keys = Object.entries(MARKS).map(([mark, key]) => used.has(mark) && key);
    fill(this.inspector);
    fill(
      this.sheet,
      h(
        "table",
        { "aria-label": grid.title },
        h(
          "thead",
          null,
          h(
            "tr",
            null,
            heads.map((text) => h("th", { scope: "col" }, text)),
          ),
        ),
        h(
          "tbody",
          null,
          grid.rows.map((row) => this.row(grid, row)),
        ),
      ),
      h(
        "p.quiet.key",
        null,
        joined(
          "Click a figure for its source, or a label for its chart",
          "✓ ties",
          "✕ differs",
          ...keys,
        ),
      ),
    );
    this.sheet.querySelector(".figure")?.setAttribute("tabindex", 0);
    this.sheet.scrollTo(this.sheet.scrollWidth, 0);
  }

  row(grid, row) {
    const spell = speller(row, grid.scale);
    const figure = (cell, column) => {
      const look = {
        tabindex: -1,
        "data-mark": MARKS[cell.mark]?.[0],
        ...tickMark(this.ticks[cell.fact]),
      };
      return inlineButton(
        "span.figure",
        look,
        () => this.inspect(grid, row, column, cells[column]),
        spell(cell.value),
      );
    };
    const cells = row.cells.map((cell, column) => cell && figure(cell, column));
    const chart = () => this.chart(grid, row, spell, cells, label);
    const label = row.unit
      ? inlineButton("span.figure", { tabindex: -1, title: "Chart this row" }, chart, row.label)
      : row.label;
    const stub = h("th", { scope: "row" }, label);
    stub.style.setProperty("--depth", row.depth);
    const kind = row.unit ? (row.is_total ? ".total" : "") : ".heading";
    return h(
      `tr${kind}`,
      null,
      stub,
      cells.map((cell) => h("td", null, cell)),
    );
  }

  /** It becomes the table's one stop for Tab. */
  choose(figure) {
    this.sheet.querySelector("[tabindex='0']").tabIndex = -1;
    figure.tabIndex = 0;
    makeCurrent(figure, this.sheet);
  }

  async inspect(grid, row, column, figure) {
    const { history, company } = this;
    const place = [this.grids.indexOf(grid), grid.rows.indexOf(row), column];
    this.choose(figure);
    const answer = await request(
      "Finding the source",
      withQuery(historyAddress(history, "statements", ...place), this.drawn),
    );
    if (!figure.matches("[aria-current]")) return;
    const show = (fact, element, colours) => {
      makeCurrent(element, this.inspector);
      company.source.showFact(history, fact.id, colours);
    };
    const earlier = answer.restated.map(({ earlier }) =>
      h("p.notes", null, `Restated: ${earlier.location.file} gave ${earlier.printed}`),
    );
    this.present(
      answer.question,
      figure,
      h(".result", null, h("strong.value", null, answer.text), formula(answer)),
      operands(answer, { show }),
      earlier,
      answer.reason,
    );
    this.inspector.querySelector(".fact")?.click();
    company.reveal(true);
    figure.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Years, years to date and quarters each get a chart, on one scale. */
  chart(grid, row, spell, figures, label) {
    const points = grid.periods.map((period, at) => {
      const value = row.cells[at]?.value;
      return {
        ...period,
        value,
        text: value === undefined ? "–" : spell(value),
        figure: figures[at],
      };
    });
    const runs = Object.values(Object.groupBy(points, (point) => `${point.months} months`));
    const longer = runs.filter((run) => run.length > 1);
    const charts = (longer.length ? longer : runs).map((run) =>
      columns(run, row.label, (at) => run[at].figure?.click(), points),
    );
    this.choose(label);
    this.company.reveal(false);
    this.present(
      joined(row.label, row.unit === "money" && grid.measure),
      label,
      h(".charts", null, charts),
    );
    label.scrollIntoView({ block: "nearest" });
  }

  present(title, from, ...content) {
    const close = () => {
      fill(this.inspector);
      from.focus();
    };
    fill(
      this.inspector,
      h("header", null, h("h2", null, title), button("Close", close, "button.link")),
      content,
    );
  }
}

/** A row's values share their decimals, and negative ones stand in brackets. */
function speller({ unit, cells }, scale) {
  const by = unit === "fraction" ? 0.01 : ["money", "count"].includes(unit) ? scale : 1;
  const isWhole = cells.every((cell) => !cell || Math.round((cell.value / by) * 10) % 10 === 0);
  const decimals =
    unit === "fraction" ? 1 : unit === "per_share" ? 2 : isWhole ? 0 : by === 1 ? 2 : 1;
  const digits = new Intl.NumberFormat("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  return (value) => {
    const size = digits.format(Math.abs(value / by)) + (unit === "fraction" ? "%" : "");
    return value < 0 ? `(${size})` : size;
  };
}
