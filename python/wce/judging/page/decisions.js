// A decision is a list of steps, so that each can be undone: accept, mark, omission, take or edit.
// It is stored under its segment's text, so it also survives a new review of the same file.
function storageKey(...parts) {
  const whole = JSON.stringify(parts);
  let [low, high] = [0x811c9dc5, 0x1234567];
  for (let at = 0; at < whole.length; at++) {
    low = Math.imul(low ^ whole.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ low, 0x5bd1e995) ^ (high >>> 15);
  }
  return `wce:${(low >>> 0).toString(36)}:${(high >>> 0).toString(36)}`;
}

// An id that is only a place changes when a row is added, so the text's earlier copies stand for it.
function nameSegments() {
  const seen = new Map();
  for (const segment of segments) {
    const { path, scope } = fileOf(segment);
    const parts = [path.split(/[\\/]/).at(-1), scope, segment.system, segment.source.text, segment.text];
    const alike = JSON.stringify(parts);
    seen.set(alike, (seen.get(alike) ?? 0) + 1);
    segment.key = storageKey(...parts, typeof segment.id === "number" ? seen.get(alike) : segment.id);
  }
}

// Where the pages of 0.1.0 stored a segment's steps. Its next step moves them.
const firstKey = ({ id, system, source, text }) => storageKey(byId("name").textContent, id, system, source.text, text);

let isStored = true;

function loadDecisions() {
  try {
    if (localStorage.length) {
      for (const it of segments) it.steps = JSON.parse(localStorage.getItem(it.key) ?? localStorage.getItem(firstKey(it))) ?? [];
    }
  } catch {
    isStored = false;
  }
  for (const it of segments) it.steps ??= [];
}

function setSteps(segment, steps) {
  segment.steps = steps;
  try {
    if (steps.length) localStorage.setItem(segment.key, JSON.stringify(steps));
    else localStorage.removeItem(segment.key);
    localStorage.removeItem(firstKey(segment));
  } catch {
    isStored = false;
  }
}

// Taking another output says that it is good, and nothing of this one, which so gets no rating.
function decisionOf(segment) {
  let [rating, taken, edited] = [null, null, null];
  for (const { kind, text, ...span } of segment.steps) {
    if (kind === "take") {
      taken = othersOf(segment).find((it) => it.text === text && it.system === span.system);
      edited = null;
      continue;
    }
    if (kind === "edit") [edited, taken] = [text === segment.text ? null : text, null];
    if (kind === "accept") [rating, taken] = [null, null];
    rating ??= { errors: [], omissions: 0 };
    if (kind === "omission") rating.omissions += 1;
    if (kind === "mark") {
      rating.errors = [...rating.errors.filter((it) => it.end <= span.start || it.start >= span.end), span];
    }
  }
  // An edit rates the words that it changed, unless a mark has done so.
  const isUnmarked = (error) => rating.errors.every((it) => it.end < error.start || it.start > error.end);
  if (edited !== null) rating.errors.push(...errorsOf(segment, edited).filter(isUnmarked));
  return { rating, taken, edited };
}

// A pool for each source that has a decision, as `wce apply` and `wce train --ratings` read them.
function decisionsAsLines() {
  const records = new Map();
  for (const segment of segments.filter((it) => it.steps.length)) {
    const { file, id, source, pool, own, first } = segment;
    if (!records.has(first)) {
      const hypotheses = pool.map(({ system, text }) => ({ system, text }));
      records.set(first, { file, language: fileOf(segment).language ?? undefined, id, group: first.group, source: source.text, hypotheses });
    }
    const { hypotheses } = records.get(first);
    const { rating, taken, edited } = decisionOf(segment);
    if (edited !== null) hypotheses[own].edited = edited;
    if (rating) hypotheses[own].ratings = [rating];
    if (taken) {
      hypotheses[taken.at].ratings ??= [{ errors: [], omissions: 0 }];
      hypotheses[taken.at].taken = true;
      hypotheses[own].edited = taken.text;
    }
  }
  return [...records.values()].map((it) => `${JSON.stringify(it)}\n`).join("");
}

function download() {
  const href = URL.createObjectURL(new Blob([decisionsAsLines()], { type: "application/jsonl" }));
  element("a", { href, download: `${byId("name").textContent}.ratings.jsonl` }).click();
}
