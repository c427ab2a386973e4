// The open files, and which one is shown.

import { CallView } from "./call.js";
import { arrowsThrough, fill, h } from "./dom.js";
import { ReportView } from "./report.js";
import { address, request, showError } from "./server.js";

const MEGABYTE = 1e6;
const SHORTCUTS = { "/": "#question", f: "#search" };
const [list, view, welcome, picker] = ["#files", "#view", "#welcome", "#picker"].map((id) =>
  document.querySelector(id),
);
let uploadLimit = Infinity;
let latest = 0;

/** Shows that file, or else the first. */
async function show(id) {
  const ticket = ++latest;
  const { files, upload_limit: limit } = await request("Loading", address());
  const chosen = files.find((file) => file.id === id) ?? files[0];
  const file = chosen && (await request("Loading", address(chosen.id)));
  if (ticket !== latest) return;
  uploadLimit = limit;
  document.querySelector("#limit").textContent = limit / MEGABYTE;
  document.title = file ? `${file.title} – tieout` : "tieout";
  history.replaceState(null, "", file ? `#${file.id}` : location.pathname);
  fill(
    list,
    files.map((each) => item(each, each === chosen)),
  );
  welcome.hidden = Boolean(file);
  const reports = files.filter((each) => each.kind === "report");
  const shown = file && (file.kind === "call" ? new CallView(file, reports) : new ReportView(file));
  fill(view, shown?.element);
  (list.querySelector("[aria-current]") ?? welcome.querySelector("button")).focus();
  await shown?.shown();
}

function item(file, isCurrent) {
  const close = async () => {
    const { turns } = await request("Closing", address(file.id));
    if (
      file.kind === "report" &&
      turns.length &&
      !confirm(`Close ${file.name} and lose its answers?`)
    )
      return;
    await request("Closing", address(file.id), { method: "DELETE" });
    await show(location.hash.slice(1));
  };
  const look = { "aria-current": isCurrent && "true", title: file.name ?? file.title };
  return h(
    "li",
    null,
    h(
      "button.file",
      { ...look, onclick: () => show(file.id) },
      h("span", null, file.title),
      h("span.quiet", null, file.about),
    ),
    h("button.close", { "aria-label": `Close ${file.title}`, onclick: close }, "×"),
  );
}

/** One file that cannot be read does not hold up the others. */
async function upload(files, kind) {
  const problems = [];
  for (const file of files) {
    showError(problems.join("\n"));
    try {
      if (file.size > uploadLimit)
        throw new Error(
          `${file.name} is over the upload limit of ${uploadLimit / MEGABYTE} MB. Give it to tieout serve instead.`,
        );
      const query = new URLSearchParams({ name: file.name, ...(kind && { kind }) });
      await show(
        (await request(`Reading ${file.name}`, `${address()}?${query}`, { body: file })).id,
      );
    } catch (error) {
      problems.push(error.message);
    }
  }
  showError(problems.join("\n"));
}

for (const button of document.querySelectorAll("[data-open]")) {
  button.addEventListener("click", () => {
    picker.dataset.kind = button.dataset.open;
    picker.click();
  });
}
picker.addEventListener("change", () => {
  upload([...picker.files], picker.dataset.kind);
  picker.value = "";
});
list.addEventListener("keydown", arrowsThrough(".file"));
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.toggle("dropping", event.dataTransfer.types.includes("Files"));
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  upload([...event.dataTransfer.files]);
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") showError(null);
  const isTyping =
    event.target.matches("input:not([type=checkbox]), select") ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey;
  const target = !isTyping && SHORTCUTS[event.key] && document.querySelector(SHORTCUTS[event.key]);
  if (!target) return;
  event.preventDefault();
  target.focus();
});
show(location.hash.slice(1));
