// The segments, as the core wrote them. Offsets count code points, as ratings do.
const isReview = document.body.dataset.job === "Review";
const segments = JSON.parse(byId("segments-data").textContent);
const files = JSON.parse(byId("files-data").textContent).map((it) => ({ ...it, notes: new Map(it.notes) }));
segments.forEach((segment, place) => {
  // The outputs of one source follow each other, and the first carries their pool.
  const first = segment.pool ? segment : segments[place - 1].first;
  const output = first.pool[segment.own];
  Object.assign(segment, { place, first, output, pool: first.pool, source: first.source, system: output.system, text: output.text });
});

const fileOf = (segment) => files.find((it) => it.path === segment.file) ?? files[0];
const notesOf = (segment) => fileOf(segment).notes.get(segment.id) ?? [];
const wordCount = (segment) => segment.output.cuts.length / 2;
const allWords = sum(segments, wordCount);
const kindsOf = (segment) => new Set(segment.issues.map((it) => it.kind));
const othersOf = (segment) => segment.pool.map((output, at) => ({ ...output, at })).filter((it) => it.at !== segment.own);

// Each word is stored as the number of characters before it, and its length.
function wordsIn({ cuts }) {
  const words = [];
  for (let at = 0, end = 0; at < cuts.length; at += 2) {
    const start = end + cuts[at];
    end = start + cuts[at + 1];
    words.push({ start, end });
  }
  return words;
}
const wordsOf = (segment) => wordsIn(segment.output);

// The core gives every span that some threshold makes: one for each word, as five numbers.
function runsOf(segment) {
  const words = wordsOf(segment);
  return words.map((_, at) => {
    const [from, until, before, after, isMajor] = segment.runs.slice(5 * at, 5 * at + 5);
    return { from, until, start: words[at - before].start, end: words[at + after].end, severity: isMajor ? "major" : "minor" };
  });
}

// Until the budget is moved, the spans are those of the command.
let threshold = null;
let confidences = null;

function setBudget(share) {
  confidences ??= Uint16Array.from(segments.flatMap((it) => runsOf(it).map((run) => run.from))).sort();
  threshold = confidences[Math.min(Math.round(share * allWords), allWords - 1)];
}

const markedWords = () => (threshold === null ? sum(segments, (it) => it.marked) : Math.max(0, confidences.indexOf(threshold)));
const spansOf = (segment) => (threshold === null ? segment.spans : runsOf(segment).filter((run) => run.from < threshold && threshold <= run.until));
