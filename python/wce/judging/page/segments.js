// The segments, as the core wrote them. Offsets count code points, as ratings do.
const isReview = document.body.dataset.job === "Review";
const segments = JSON.parse(byId("segments-data").textContent);
const factsKey = (id, system) => JSON.stringify([id, system ?? null]);
const files = JSON.parse(byId("files-data").textContent).map((file) => ({ ...file, facts: new Map(file.facts.map((it) => [factsKey(it.id, it.system), it])) }));
const fileOf = (segment) => files.find((it) => it.path === segment.file) ?? files[0];
segments.forEach((segment, place) => {
  // The outputs of one source follow each other, and the first carries their pool.
  const first = segment.pool ? segment : segments[place - 1].first;
  const output = first.pool[segment.own];
  Object.assign(segment, { place, first, output, pool: first.pool, source: first.source, system: output.system, text: output.text });
  const { facts } = fileOf(segment);
  segment.facts = facts.get(factsKey(segment.id, segment.system)) ?? facts.get(factsKey(segment.id)) ?? {};
});

// Each file's segments with no translation come after all its others, and are given their places here.
const isUntranslated = (segment) => segment.facts.untranslated_after !== undefined;
for (const file of files) {
  const own = segments.filter((it) => it === it.first && fileOf(it) === file);
  const translated = own.filter((it) => !isUntranslated(it));
  for (const segment of own.filter(isUntranslated)) {
    const next = translated[segment.facts.untranslated_after];
    segment.place = next ? next.place - 0.5 : segment.place;
    segment.issues = [{ kind: "untranslated", message: "There is no translation" }];
  }
}

// A table may have several pages, one for each language. The usual column needs no mention.
const namedColumn = files.length === 1 && files[0].column?.toLowerCase() !== "target" ? files[0].column : null;

function notesOf({ facts }) {
  const limits = (facts.limits ?? []).map(([most, unit]) => `At most ${most} ${unit}`);
  return [...(facts.notes ?? []), ...limits, ...(facts.locked ? ["Locked"] : [])];
}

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
