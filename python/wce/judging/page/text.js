const MOST_CELLS = 4e6;

// The language picks the shapes of Chinese characters.
const paragraph = (className, { lang, rtl }, children) => element("p", { className, lang: lang ?? "", dir: rtl ? "rtl" : "ltr" }, children);

// An output's words, each with the space after it.
function piecesOf(output) {
  const [characters, words] = [[...output.text], wordsIn(output)];
  return words.map((word, at) => characters.slice(word.start, words[at + 1]?.start).join(""));
}

// Marks have a start, an end and a class, and may overlap.
function markedText(className, output, marks) {
  const characters = [...(output.text ?? "")];
  const edges = [...new Set([0, characters.length, ...marks.flatMap((it) => [it.start, it.end])])].sort((a, b) => a - b);
  const pieces = edges.slice(1).map((end, at) => {
    const [piece, own] = [characters.slice(edges[at], end).join(""), marks.filter((it) => it.start < end && it.end >= end)];
    const [className, title] = ["look", "title"].map((field) => own.map((it) => it[field] ?? "").join(" ").trim());
    return own.length ? element("mark", { className, title }, piece) : piece;
  });
  return paragraph(className, output, pieces);
}

const lengthOf = (text) => [...text].length;

// Cuts two lists of words into runs that are the same or differ, by the longest common subsequence.
// A run has each side's text, and where that starts.
function compare(a, b) {
  if (a.length * b.length > MOST_CELLS) return [{ same: false, ours: a.join(""), theirs: b.join(""), start: 0, theirStart: 0 }];
  const [left, right] = [a, b].map((words) => words.map((it) => it.trim()));
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] = left[i] === right[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const runs = [];
  let [start, theirStart] = [0, 0];
  const add = (same, ours, theirs) => {
    if (runs.at(-1)?.same !== same) runs.push({ same, ours: "", theirs: "", start, theirStart });
    runs.at(-1).ours += ours;
    runs.at(-1).theirs += theirs;
    start += lengthOf(ours);
    theirStart += lengthOf(theirs);
  };
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (left[i] === right[j]) add(true, a[i++], b[j++]);
    else if (j === b.length || (i < a.length && common[i + 1][j] >= common[i][j + 1])) add(false, a[i++], "");
    else add(false, "", b[j++]);
  }
  return runs;
}

// The text in an element, and the space after it outside.
const spaced = (tag, text) => (text ? [element(tag, {}, text.trimEnd()), text.slice(text.trimEnd().length)] : []);

// Another output, with what it adds to ours and what it drops.
function differences(ours, theirs) {
  const shown = (run) => (run.same ? run.theirs : [...spaced("del", run.ours), ...spaced("ins", run.theirs)]);
  return paragraph("", theirs, compare(piecesOf(ours), piecesOf(theirs)).flatMap(shown));
}

// The characters that the mouse has selected within an element.
function selectionIn(target) {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  if (!range?.intersectsNode(target)) return null;
  const offset = (node, at) => {
    const before = new Range();
    before.selectNodeContents(target);
    const side = before.comparePoint(node, at);
    if (side === 0) before.setEnd(node, at);
    return side < 0 ? 0 : [...before.toString()].length;
  };
  return { start: offset(range.startContainer, range.startOffset), end: offset(range.endContainer, range.endOffset) };
}
