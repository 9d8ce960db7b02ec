// Offsets count code points, as ratings do.
const segments = JSON.parse(byId("segments-data").textContent);
segments.forEach((it, place) => {
  it.place = place;
  // The outputs of one source follow each other, and the first carries their pool.
  it.first = it.pool ? it : segments[place - 1].first;
  it.pool = it.first.pool;
  [it.system, it.text] = it.pool[it.own];
  it.source = it.first.source;
  it.urgency = it.penalty / Math.max(1, it.text.replace(/\s/g, "").length);
});

const wordCount = (segment) => segment.words.length / 4;
const allWords = sum(segments, wordCount);
const kindsOf = (segment) => new Set(segment.issues.map((it) => it.kind));
const othersOf = (segment) =>
  segment.pool.map(([system, text], at) => ({ system, text, at })).filter((it) => it.at !== segment.own);

// Each word is stored as the gap before it, its length, and two probabilities in whole numbers.
function wordsOf({ words }) {
  const found = [];
  for (let at = 0, end = 0; at < words.length; at += 4) {
    const start = end + words[at];
    end = start + words[at + 1];
    found.push({ start, end, confidence: words[at + 2], major: words[at + 3] });
  }
  return found;
}

// Until the budget is moved, the spans are those of the command.
let threshold = null;
let confidences = null;

function setBudget(share) {
  confidences ??= Uint16Array.from(segments.flatMap((it) => wordsOf(it).map((word) => word.confidence))).sort();
  threshold = confidences[Math.round(share * allWords)] ?? Infinity;
}

const markedWords = () =>
  threshold === null ? sum(segments, (it) => it.marked) : Math.max(0, confidences.indexOf(threshold));

function spansOf(segment) {
  if (threshold === null) return segment.spans;
  const runs = [[]];
  for (const word of wordsOf(segment)) {
    if (word.confidence < threshold) runs.at(-1).push(word);
    else runs.push([]);
  }
  return runs.filter((run) => run.length).map((run) => ({
    start: run[0].start,
    end: run.at(-1).end,
    severity: sum(run, (it) => it.major) >= 50 * run.length ? "major" : "minor",
  }));
}
