// A company's reports: the work on the left, and the source of the chosen figure on the right.

import { CompanyFiles } from "./company_files.js";
import { button, choices, fill, h, joined, makeCurrent } from "./dom.js";
import { Finder } from "./finder.js";
import { FootingTab } from "./footing.js";
import { fileAddress, historyAddress, request, showError } from "./server.js";
import { Source } from "./source.js";
import { StatementsTab } from "./statements.js";
import { Thread } from "./thread.js";

const TABS = { ask: "Questions", statements: "Statements", footing: "Footing", files: "Files" };

export class CompanyView {
  constructor(id, desk) {
    Object.assign(this, { id, desk, tab: "ask" });
    this.source = new Source((fact) => this.pick(this.source.history, fact));
    this.finder = new Finder(this, () => this.reveal(false));
    this.tabs = {
      ask: new Thread(this),
      statements: new StatementsTab(this),
      footing: new FootingTab(this),
      files: new CompanyFiles(this),
    };
    this.title = h("div");
    this.work = h(".work");
    this.export = button("Export to Excel", () => this.tabs[this.tab].export());
    this.tabBar = choices(".tabs", "Views", TABS, this.tab, (tab) => this.open(tab));
    const find = button("Find", () => this.goToSearch(), "button.narrow");
    this.element = h(
      ".panes.company",
      { onkeydown: (event) => event.key === "Escape" && this.cancel() },
      h(
        "section",
        { "aria-label": "Company", onclick: (event) => this.revealFor(event) },
        h("header.bar", null, this.title, find, this.export),
        this.tabBar,
        this.work,
      ),
      h("section.aside", { "aria-label": "Source" }, this.finder.element, this.source.element),
    );
  }

  async load() {
    const file = await request("Loading", fileAddress(this.id));
    if (file.history !== this.file?.history) {
      this.footing = null;
      this.source.forget();
    }
    this.file = file;
    fill(this.title, h("h1", null, file.title), h("p.quiet", null, joined(file.name, file.about)));
  }

  shown() {
    this.open(this.tab);
    if (this.tab === "ask" && matchMedia("(hover)").matches) this.tabs.ask.question.focus();
    if (this.source.isWanted) this.source.draw();
    else this.source.show(this.file.history, historyAddress(this.file.history, "opening"));
  }

  open(tab) {
    this.cancel();
    this.reveal(false);
    this.tab = this.element.dataset.tab = tab;
    this.tabBar.press(tab);
    this.export.hidden = !this.tabs[tab].export;
    fill(this.work, this.tabs[tab].element);
    this.tabs[tab].shown();
  }

  goToQuestion() {
    if (this.tab !== "ask") this.open("ask");
    this.tabs.ask.question.focus();
  }

  goToSearch() {
    this.reveal(true);
    this.finder.input.focus();
  }

  /** A narrow screen has room for the source only once it is asked for. */
  reveal(isWanted) {
    this.element.classList.toggle("revealed", isWanted);
  }

  revealFor({ target, isTrusted }) {
    if (!isTrusted || !target.closest(".fact, .quote, .entry")) return;
    this.reveal(true);
    target.scrollIntoView({ block: "nearest" });
  }

  /** It is fetched once, and from then on its tick marks are on every table. */
  async footed() {
    const { history } = this.file;
    this.footing ??= request("Footing the tables", historyAddress(history, "footing"));
    const footing = await this.footing.catch((error) => {
      this.footing = null;
      throw error;
    });
    this.source.setTicks(history, footing.ticks);
    return footing;
  }

  /** Until it is cancelled, a click on any figure of that history goes to `take`. */
  startPicking({ history, prompt, take, from }) {
    this.picking = { history, take, from };
    this.finder.prompt(prompt, () => this.cancel());
    this.goToSearch();
  }

  get searched() {
    return (this.picking ?? this.file).history;
  }

  cancel() {
    const { from } = this.picking ?? {};
    this.picking = null;
    this.finder.clear();
    from?.focus();
  }

  async pick(history, fact) {
    showError(null);
    if (this.picking?.history === history) return this.picking.take(fact);
    makeCurrent(null, this.work);
    await this.source.showFact(history, fact);
    this.cancel();
    this.source.element.querySelector("[aria-current]")?.focus();
  }
}
