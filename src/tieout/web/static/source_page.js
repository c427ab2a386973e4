// The picture of a PDF's page, with a box on each figure.

import { h } from "./dom.js";

// The server lets nothing be cached, and a page takes a while to draw.
let picture = null;

/** `figure(selector, ids, text, label)` makes a box clickable. */
export function pagePicture({ number, width, height, boxes }, src, figure) {
  const placed = (element, shares) => {
    for (const [side, share] of Object.entries(shares)) element.style[side] = `${share * 100}%`;
    return element;
  };
  const down = ([, top, , bottom]) => ({ top: top / height, height: (bottom - top) / height });
  const across = ([left, , right]) => ({ left: left / width, width: (right - left) / width });
  const marks = boxes.map(({ id, label, box }) =>
    placed(figure("span.box", [id], null, label), { ...down(box), ...across(box) }),
  );
  // These stay in view when a zoomed page is moved past its own row labels.
  const rows = new Map(boxes.filter(({ row }) => row?.label).map((each) => [each.row.key, each]));
  const labels = [...rows.values()].map(({ row, box }) =>
    placed(h(".row-label", null, h("span", null, row.label)), down(box)),
  );
  if (picture?.getAttribute("src") !== src) picture = h("img", { src, alt: `Page ${number}` });
  const paper = h(".paper", null, picture, marks, labels);
  paper.style.aspectRatio = width / height;
  return paper;
}
