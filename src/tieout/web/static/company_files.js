// The files of a company's history: adding one, taking one out, or reading it as a text to check.

import { button, fill, h, joined } from "./dom.js";
import { fileAddress } from "./server.js";

export class CompanyFiles {
  constructor(company) {
    this.company = company;
    this.element = h(".scroller");
  }

  shown() {
    const { id, file, desk } = this.company;
    const action = (text, route, body) =>
      button(text, () => desk.change("Rebuilding", fileAddress(id, route), body));
    const row = (title, about, control) =>
      h(
        "li.filed",
        null,
        h("span", null, h("span", null, title), h("span.where", null, about)),
        control,
      );
    const own = ({ name, about }, number) =>
      row(
        name,
        about,
        file.files.length > 1
          ? action("Open on its own", "separate", { number })
          : action("Read as a call or draft", "switch"),
      );
    const others = desk.files.filter((each) => each.kind === "report" && each.id !== id);
    const other = (each) =>
      row(each.title, joined(each.name, each.about), action("Join", "join", { ids: [each.id] }));
    fill(
      this.element,
      h("h2.outcome", null, "This company's history"),
      h(
        "p.quiet.lead",
        null,
        "Questions, statements and checks use all of these files. Where two differ, the later one stands.",
      ),
      h("ul.rows", null, file.files.map(own)),
      h(
        "p.lead",
        null,
        button("Add reports", () => desk.pickFiles("report", id)),
      ),
      others.length > 0 && [
        h("p.quiet.lead", null, "Other open reports"),
        h("ul.rows", null, others.map(other)),
      ],
    );
  }
}
