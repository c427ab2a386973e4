// Small charts. Each point has a `name`, a `value` and its `text`, and each axis includes zero.

import { h } from "./dom.js";

const MOST_LABELLED = 9;

/** For each point, a track whose bar runs from zero to its value. */
function tracks(points, from, length, all = points) {
  const valueOf = (point) => point.value ?? 0;
  const [low, high] = [Math.min, Math.max].map((end) => end(0, ...all.map(valueOf)));
  const share = (amount) => `${(100 * amount) / (high - low || 1)}%`;
  return points.map(valueOf).map((value) => {
    const bar = h(value < 0 ? "span.fill.negative" : "span.fill");
    bar.style[from] = share(Math.min(value, 0) - low);
    bar.style[length] = share(Math.abs(value));
    return h("span.track", null, bar);
  });
}

export const bars = (points) => tracks(points, "left", "width");

/** The table beside it has the same values, for the keyboard. `all` the points set the scale. */
export function columns(points, label, choose, all = points) {
  const upright = tracks(points, "bottom", "height", all);
  const column = ({ name, text }, at) =>
    h(
      ".column",
      { title: `${name}: ${text}`, onclick: () => choose(at) },
      h("span.amount", null, text.replace(/^[A-Z]{3} | (thousand|[a-z]+llion|per share)$/g, "")),
      upright[at],
      h("span.period", null, name),
    );
  const selector = points.length > MOST_LABELLED ? ".chart.crowded" : ".chart";
  return h(selector, { role: "img", "aria-label": `Chart of ${label}` }, points.map(column));
}
