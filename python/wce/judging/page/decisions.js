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

// An id that is only a place changes when a row is added. So a row goes by the cells that tell it
// from its twins, and then by how many like it come before, whatever their translations are.
function nameSegments() {
  const seen = new Map();
  const copyNumber = (...parts) => {
    const alike = JSON.stringify(parts);
    return seen.set(alike, (seen.get(alike) ?? 0) + 1).get(alike);
  };
  for (const segment of segments) {
    const { path, folder, language, column } = fileOf(segment);
    const { id, system, source, text, facts } = segment;
    const name = path.split(/[\\/]/).at(-1);
    const { telling = {}, copies, twins } = facts.row ?? {};
    const parts = [name, folder, language, column, system, source.text];
    const own = [...parts, telling, Object.keys(telling).length && copies, source.text ? null : text];
    segment.key = storageKey(...own, text, typeof id === "number" || facts.row ? copyNumber(own) : id);
    // Those cells may be edited, as another language's are. This leads from its place to its key.
    segment.placeKey = twins > 1 ? storageKey("place", ...parts, text, id, twins) : null;
    // Where earlier pages stored its steps. Its next step moves them.
    const earlier = [name, language?.split("@")[0] ?? folder, system, source.text, text];
    const earlierId = typeof id === "number" ? copyNumber(earlier) : id;
    segment.earlierKeys = [storageKey(...earlier, earlierId), storageKey(byId("name").textContent, id, system, source.text, text)];
  }
}

let isStored = true;

function loadDecisions() {
  try {
    if (localStorage.length) {
      const keys = new Set(segments.map((it) => it.key));
      for (const it of segments) {
        const former = it.placeKey && localStorage.getItem(it.placeKey);
        if (former && !keys.has(former)) it.earlierKeys.push(former);
      }
      const stored = (segment) => [segment.key, ...segment.earlierKeys].map((key) => localStorage.getItem(key)).find(Boolean);
      for (const it of segments) it.steps = JSON.parse(stored(it) ?? "[]");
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
    if (segment.placeKey && steps.length) localStorage.setItem(segment.placeKey, segment.key);
    else if (segment.placeKey) localStorage.removeItem(segment.placeKey);
    for (const key of segment.earlierKeys) localStorage.removeItem(key);
  } catch {
    isStored = false;
  }
}

// Taking another output says that it is good, and nothing of this one, which so gets no rating.
function decisionOf(segment) {
  let [rating, taken, edited] = [null, null, null];
  let isConfirmed = false;
  for (const { kind, text, confirmed, ...span } of segment.steps) {
    if (kind === "take" || kind === "edit") isConfirmed = confirmed === true;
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
  // There was nothing to rate where there was no translation.
  return { rating: isUntranslated(segment) ? null : rating, taken, edited, isConfirmed };
}

// A pool for each source that has a decision, as `wce apply` and `wce train --ratings` read them.
function decisionsAsLines() {
  const records = new Map();
  for (const segment of segments.filter((it) => it.steps.length)) {
    const { file, id, source, pool, own, first } = segment;
    if (!records.has(first)) {
      const hypotheses = pool.map(({ system, text }) => ({ system, text }));
      const { language, column } = fileOf(segment);
      records.set(first, { file, language: language ?? undefined, column: column ?? undefined, id, group: first.group, source: source.text, hypotheses });
    }
    const { hypotheses } = records.get(first);
    const { rating, taken, edited, isConfirmed } = decisionOf(segment);
    hypotheses[own].row = segment.facts.row;
    if (isConfirmed && (taken || edited !== null)) hypotheses[own].confirmed = true;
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
  element("a", { href, download: [byId("name").textContent, namedColumn, "ratings.jsonl"].filter(Boolean).join(".") }).click();
}
