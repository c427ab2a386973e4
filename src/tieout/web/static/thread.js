// A company's conversation: asking, and changing an answer.

import { answerBody } from "./answer.js";
import { arrowsThrough, button, fill, h, makeCurrent } from "./dom.js";
import { download, fileAddress, post, showError } from "./server.js";

const STARTERS = [
  "Revenue growth?",
  "Operating margin for the last three years?",
  "Revenue by segment?",
  "Free cash flow?",
];

export class Thread {
  constructor(company) {
    Object.assign(this, { company, cards: [], queue: Promise.resolve() });
    this.answers = h("div");
    this.waiting = h("div");
    this.hint = h(".banner");
    this.log = h(
      ".scroller.thread",
      { role: "log", onkeydown: arrowsThrough(".fact, .item, .quote") },
      this.starters(),
      this.answers,
      this.waiting,
    );
    this.element = h(".stack", null, this.hint, this.log, this.form());
  }

  shown() {
    const { file, id, desk, source } = this.company;
    const check = () => desk.change("Reading it as a text", fileAddress(id, "switch"));
    fill(
      this.hint,
      file.is_prose && [
        h("span", null, "This is mostly prose. Is it a call, or a draft of yours?"),
        button("Check its figures", check, "button.link"),
      ],
    );
    for (const turn of file.turns.slice(this.cards.length)) this.put(turn);
    this.log.scrollTop = this.log.scrollHeight;
    if (!source.isWanted) this.showOperand(this.cards.at(-1));
  }

  export() {
    return download(
      fileAddress(this.company.id, "answers.xlsx"),
      this.company.file,
      "answers.xlsx",
    );
  }

  starters() {
    return h(
      ".starters",
      null,
      h("h2", null, "Ask about this company"),
      h(
        "p.quiet",
        null,
        "A figure, a growth rate, a ratio, a breakdown, or why something moved. Then follow up: “and the year before?”",
      ),
      h(
        "div",
        null,
        STARTERS.map((text) => button(text, () => this.ask(text))),
      ),
    );
  }

  form() {
    this.question = h("input", {
      "aria-label": "Question",
      placeholder: "Ask a question, or follow up",
      autocomplete: "off",
    });
    this.follows = h("input", { type: "checkbox", checked: "" });
    const onsubmit = (event) => {
      event.preventDefault();
      if (this.question.value.trim()) this.ask(this.question.value);
      this.question.value = "";
    };
    const title = "Read the question in the light of the last one";
    const follows = h("label", { title }, this.follows, "Follow on");
    return h("form.asking", { onsubmit }, this.question, follows, h("button.primary", null, "Ask"));
  }

  /** Questions wait their turn, since each may follow on from the one before. */
  ask(question) {
    const follows = this.follows.checked;
    const pending = h(
      ".answer.pending",
      null,
      h("p", null, question),
      h("p.quiet", null, "Answering…"),
    );
    showError(null);
    this.waiting.append(pending);
    this.log.scrollTop = this.log.scrollHeight;
    this.question.focus();
    this.queue = this.queue.then(async () => {
      const after = follows && this.cards.length ? this.cards.length - 1 : null;
      try {
        const url = fileAddress(this.company.id, "turns");
        const card = this.put(await post("Answering", url, { question, after }));
        if (!this.company.picking) this.showOperand(card);
        pending.remove();
        card.scrollIntoView({ block: "start" });
      } catch (error) {
        pending.remove();
        this.question.value ||= question;
        showError(error.message);
      }
    });
  }

  /** Adds or redraws a turn. */
  put(turn) {
    const card = this.card(turn);
    if (this.cards[turn.number]) this.cards[turn.number].replaceWith(card);
    else this.answers.append(card);
    return (this.cards[turn.number] = card);
  }

  showOperand(card, place = 0) {
    const operand = card?.querySelectorAll(".fact, .quote")[place];
    operand?.click();
    return operand;
  }

  card(turn) {
    const { company } = this;
    const address = (...parts) => fileAddress(company.id, "turns", turn.number, ...parts);
    const change = async (what, body) => {
      showError(null);
      const card = this.put(await post("Recomputing", address(what), body));
      company.cancel();
      (this.showOperand(card, body?.place) ?? this.question).focus();
    };
    const choose = (element) => {
      company.cancel();
      makeCurrent(element, this.log);
    };
    const pick = (prompt, from, take) =>
      company.startPicking({ history: turn.history, prompt, from, take });
    const actions = {
      show: (fact, element, colours) => {
        choose(element);
        company.source.showFact(turn.history, fact.id, colours);
      },
      quote: (number, element) => {
        choose(element);
        company.source.show(turn.history, address("quotes", number));
      },
      swap: ({ printed }, place, from) =>
        pick(`Pick a figure to replace ${printed}, below or by searching.`, from, (fact) =>
          change("swap", { place, fact }),
        ),
      pickFact: (from) =>
        pick("Pick the figure that answers it, below or by searching.", from, (fact) =>
          change("fact", { fact }),
        ),
      takeFact: (fact) => change("fact", { fact: fact.id }),
      takeAlternative: (alternative) => change("alternative", { alternative }),
      undo: () => change("undo"),
    };
    return h("article.answer", null, h("h2", null, turn.question), answerBody(turn, actions));
  }
}
