"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const say = (key, ...values) => data.wording[key].replace(/\{(\d)\}/g, (_, index) => values[index]);
const wholeFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const whole = (number) => wholeFormat.format(number);

/** Children that are strings become text nodes, so no text of the corpus is ever parsed as markup. */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null && child !== false));
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The data comes by column, which is smaller. */
function rowsOf(columns) {
  const names = Object.keys(columns);
  return columns[names[0]].map((_, row) => Object.fromEntries(names.map((name) => [name, columns[name][row]])));
}

/** `[place, count, place, count...]` as an array of counts. */
function dense(cells, length) {
  const counts = new Array(length).fill(0);
  for (let at = 0; at < cells.length; at += 2) counts[cells[at]] = cells[at + 1];
  return counts;
}

function highlighted(text, word) {
  return text.split(word).flatMap((part, index) => (index ? [html("mark", {}, word), part] : [part]));
}

/** Draws now, and again whenever the element's width changes. */
function keepDrawn(element, draw) {
  let width = element.clientWidth;
  new ResizeObserver(() => {
    if (element.clientWidth !== width) requestAnimationFrame(draw);
    width = element.clientWidth;
  }).observe(element);
  draw();
}
