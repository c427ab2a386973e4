// The open files, and the closed ones that can be brought back.

import { arrowsThrough, fill, h, joined } from "./dom.js";
import { fileAddress, request } from "./server.js";

const [open, closed] = ["#files", "#closed"].map((id) => document.querySelector(id));

export function drawFileList(listing, shown, desk) {
  fill(
    open,
    listing.files.map((file) => openItem(file, file === shown, desk)),
  );
  fill(
    closed,
    listing.closed.toReversed().map((file) => closedItem(file, desk)),
  );
  open.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function openItem(file, isCurrent, desk) {
  const look = { "aria-current": isCurrent && "true", title: joined(file.title, file.name) };
  const close = async () => {
    await request("Closing", fileAddress(file.id), { method: "DELETE" });
    await desk.show();
  };
  return h(
    "li",
    null,
    h(
      "button.file",
      { ...look, onclick: () => desk.show(file.id) },
      h("span", null, file.title),
      h("span.quiet", null, file.files?.length > 1 ? joined(file.name, file.period) : file.about),
    ),
    h("button.close", { "aria-label": `Close ${file.title}`, onclick: close }, "×"),
  );
}

function closedItem(file, desk) {
  const onclick = () => desk.change("Reopening", fileAddress(file.id, "reopen"));
  const look = { title: `Reopen ${joined(file.title, file.name)}, with its work`, onclick };
  return h("li", null, h("button.reopen", look, h("strong", null, "Reopen "), file.title));
}

for (const list of [open, closed]) {
  list.addEventListener("keydown", arrowsThrough(".file, .reopen"));
  // The second click of a double click would land on whatever has moved under the pointer.
  list.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
}
