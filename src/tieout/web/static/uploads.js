// Files that are picked, or dropped anywhere on the page.

import { fileAddress, post, showError, withQuery } from "./server.js";

const MEGABYTE = 1e6;
const picker = document.querySelector("#picker");

export class Uploads {
  constructor(desk) {
    this.desk = desk;
    for (const button of document.querySelectorAll("[data-open]"))
      button.addEventListener("click", () => this.pick(button.dataset.open));
    picker.addEventListener("change", () => {
      this.send([...picker.files], this.picking);
      picker.value = "";
    });
    addEventListener("dragover", (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", event.dataTransfer.types.includes("Files"));
    });
    addEventListener("dragleave", () => document.body.classList.remove("dropping"));
    addEventListener("drop", (event) => {
      event.preventDefault();
      document.body.classList.remove("dropping");
      this.send([...event.dataTransfer.files]);
    });
  }

  set limit(bytes) {
    this.mostBytes = bytes;
    document.querySelector("#limit").textContent = bytes / MEGABYTE;
  }

  /** Without a `kind`, the content decides. `into` is a company that the reports must join. */
  pick(kind, into) {
    this.picking = { kind, into };
    picker.click();
  }

  /** One file that cannot be read does not hold up the others. */
  async send(files, { kind, into } = {}) {
    const [ids, problems] = [[], []];
    const noted = (error) => void problems.push(error.message);
    showError(null);
    for (const file of files) await this.read(file, kind).then((id) => ids.push(id), noted);
    if (ids.length) {
      const url = into ? fileAddress(into, "join") : fileAddress("gather");
      const joined = await post("Joining the files", url, { ids }).catch(noted);
      problems.push(...(joined?.refusals ?? []));
      await this.desk.show(into ?? (joined?.ids ?? ids).at(-1));
    }
    showError(problems.join("\n"));
  }

  async read(file, kind) {
    if (file.size > this.mostBytes)
      throw new Error(
        `${file.name} is over the upload limit of ${this.mostBytes / MEGABYTE} MB. Give it to tieout serve instead.`,
      );
    const url = withQuery(fileAddress(), { name: file.name, kind });
    return (await post(`Reading ${file.name}`, url, file)).id;
  }
}
