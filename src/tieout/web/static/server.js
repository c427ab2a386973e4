// Talking to the server, with progress for slow work and a plain message for a failure.

const SLOW_MILLISECONDS = 350;
const UNREACHABLE = "The server does not answer. Start tieout serve again, and open its address.";
const progress = document.querySelector("#progress");
const error = document.querySelector("#error");
const running = new Set();

const under =
  (root) =>
  (...parts) =>
    [root, ...parts.map(encodeURIComponent)].join("/");
export const fileAddress = under("api/files");
export const historyAddress = under("api/histories");
export const withQuery = (url, query) =>
  `${url}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;

export function showError(message) {
  error.firstChild.textContent = message ?? "";
  error.hidden = !message;
}

function showProgress() {
  const task = [...running].findLast((each) => Date.now() - each.start >= SLOW_MILLISECONDS);
  progress.hidden = !task;
  if (!task) return;
  const seconds = Math.floor((Date.now() - task.start) / 1000);
  progress.firstChild.textContent = `${task.label}…${seconds > 1 ? ` ${seconds} s` : ""}`;
  if (task.share < 1) progress.lastChild.value = task.share;
  else progress.lastChild.removeAttribute("value");
}

/** `body` is a file or plain data. Only XMLHttpRequest tells how far an upload has got. */
export async function request(label, url, { body, method = body ? "POST" : "GET" } = {}) {
  const task = { label, start: Date.now(), share: 1 };
  const timer = setInterval(showProgress, SLOW_MILLISECONDS);
  const call = new XMLHttpRequest();
  running.add(task);
  call.open(method, url);
  call.responseType = "blob";
  call.upload.onprogress = (event) => (task.share = event.loaded / event.total);
  const isData = body && !(body instanceof Blob);
  if (isData) call.setRequestHeader("Content-Type", "application/json");
  await new Promise((resolve) => {
    call.onloadend = resolve;
    call.send(isData ? JSON.stringify(body) : body);
  });
  clearInterval(timer);
  running.delete(task);
  showProgress();
  const isJson = call.getResponseHeader("Content-Type")?.includes("json");
  const reply = isJson ? JSON.parse(await call.response.text()) : call.response;
  if (call.status !== 200) throw new Error(reply?.error ?? UNREACHABLE);
  return reply;
}

export const post = (label, url, body) => request(label, url, { body, method: "POST" });

/** It is saved under the file's own name, with `ending` in place of its suffix. */
export async function download(url, file, ending) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await request("Exporting", url));
  link.download = `${(file.files?.length > 1 ? file.title : file.name).replace(/\.\w*(\.gz)?$/, "")}-${ending}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

error.lastChild.addEventListener("click", () => showError(null));
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showError(event.reason.message);
});
