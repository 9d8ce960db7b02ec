const byId = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const sum = (items, value) => items.reduce((total, it) => total + value(it), 0);

// Strings become text nodes, so users' markup is only ever shown.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((it) => it != null && it !== false));
  return made;
}
