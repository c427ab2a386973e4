// Which file is shown, and the keys that work everywhere.

import { CallView } from "./call.js";
import { CompanyView } from "./company.js";
import { fill } from "./dom.js";
import { drawFileList } from "./file_list.js";
import { fileAddress, post, request, showError } from "./server.js";
import { Uploads } from "./uploads.js";

const SHORTCUTS = { "/": "goToQuestion", f: "goToSearch" };
const [stage, welcome] = ["#view", "#welcome"].map((id) => document.querySelector(id));
// A view outlives being shown, so that what it is waiting for still arrives.
const views = new Map();
let [latest, current] = [0, null];

/** What a view may do to the desk. */
const desk = {
  files: [],
  show,
  pickFiles: (kind, into) => uploads.pick(kind, into),
  /** A request after which the file that the server names is shown. */
  change: async (label, url, body) => {
    showError(null);
    return show((await post(label, url, body)).id);
  },
};
const uploads = new Uploads(desk);

/** Shows that file, or else the first, and returns its view. */
async function show(id = location.hash.slice(1)) {
  const ticket = ++latest;
  const listing = await request("Loading", fileAddress());
  const file = listing.files.find((each) => each.id === id) ?? listing.files[0];
  if (ticket !== latest) return;
  desk.files = listing.files;
  const kept = new Set([...listing.files, ...listing.closed].map((each) => each.id));
  for (const key of views.keys()) if (!kept.has(key)) views.delete(key);
  if (file && !views.has(file.id))
    views.set(file.id, new (file.kind === "call" ? CallView : CompanyView)(file.id, desk));
  const view = file && views.get(file.id);
  await view?.load();
  if (ticket !== latest) return;
  current = view;
  uploads.limit = listing.upload_limit;
  document.querySelector("#privacy").textContent = listing.notice ?? "Nothing leaves this machine.";
  document.body.classList.toggle("assisted", Boolean(listing.notice));
  document.title = file ? `${file.title} – tieout` : "tieout";
  history.replaceState(null, "", file ? `#${file.id}` : location.pathname);
  drawFileList(listing, file, desk);
  welcome.hidden = Boolean(file);
  fill(stage, view?.element);
  (document.querySelector("#files [aria-current]") ?? welcome.querySelector("button")).focus();
  view?.shown();
  return view;
}

document
  .querySelector("#example")
  .addEventListener("click", () => desk.change("Opening the example", fileAddress("example")));
addEventListener("keydown", (event) => {
  if (event.key === "Escape") showError(null);
  const isTyping = event.target.matches("input:not([type=checkbox])");
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  if (!current || isTyping || isChord || !Object.hasOwn(SHORTCUTS, event.key)) return;
  event.preventDefault();
  current[SHORTCUTS[event.key]]();
});
show();
