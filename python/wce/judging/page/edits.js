// An edit is a new text. What it says of the old one, and whether it keeps the codes.
const INLINE_CODE = /<\/?\d+\/?>/g;
const SEGMENTER = new Intl.Segmenter(undefined, { granularity: "word" });

// The core has not seen typed text, so the browser cuts both sides into words.
function typedPieces(text) {
  const pieces = [];
  for (const { segment } of SEGMENTER.segment(text)) {
    if (segment.trim() || !pieces.length) pieces.push(segment);
    else pieces[pieces.length - 1] += segment;
  }
  return pieces;
}

const changesOf = (segment, edited) => compare(typedPieces(segment.text), typedPieces(edited));

// Each stretch that changed is a minor error. Where words were only added, it has no length.
function errorsOf(segment, edited) {
  const changed = changesOf(segment, edited).filter((run) => !run.same);
  return changed.map(({ start, ours }) => ({ start, end: start + lengthOf(ours.trimEnd()), severity: "minor" }));
}

// The suggestions whose words are still there, each with the text that taking it gives.
function offersOf(segment, edited) {
  if (!segment.suggestions) return [];
  const [runs, characters] = [changesOf(segment, edited), [...edited]];
  return segment.suggestions.flatMap((suggestion) => {
    const { start, end, text } = suggestion;
    const holds = (run) =>
      run.same && run.start <= start && end <= run.start + lengthOf(run.ours) &&
      run.theirs.startsWith([...run.ours].slice(0, end - run.start).join(""));
    const run = runs.find(holds);
    if (!run || segment.steps.some((step) => step.suggested === start)) return [];
    const shift = run.theirStart - run.start;
    return { ...suggestion, result: [...characters.slice(0, start + shift), text, ...characters.slice(end + shift)].join("") };
  });
}

function isNested(text) {
  const open = [];
  for (const code of text.match(INLINE_CODE) ?? []) {
    if (text.includes(code.replace("<", "</"))) open.push(code);
    else if (code.startsWith("</") && open.pop() !== code.replace("/", "")) return false;
  }
  return true;
}

const numbersIn = (text) => (text.replace(INLINE_CODE, " ").match(/\d+(?:[.,\u00a0\u202f]\d+)*/g) ?? []).map((it) => it.replace(/\D/g, ""));

// A number that the source and the translation agree on is changed for one that neither has.
function changedNumber(segment, edited) {
  const [own, source, now] = [segment.text, segment.source.text ?? "", edited].map(numbersIn);
  const lost = source.find((it) => (own.includes(it) || !segment.text) && !now.includes(it));
  const added = now.find((it) => !own.includes(it) && !source.includes(it));
  return lost && added ? [{ said: `The source has ${lost}, and this has ${added}.` }] : [];
}

function passedLimits(segment, edited) {
  return (segment.facts.limits ?? []).flatMap(([most, unit]) => {
    const size = (text) => (unit === "bytes" ? new Blob([text]).size : lengthOf(text));
    const [before, now] = [segment.text, edited].map((it) => size(it.replace(INLINE_CODE, "")));
    return now > Math.max(most, before) ? { said: `It has ${now} ${unit}, and the limit is ${most}.` } : [];
  });
}

// A text may have each code as often as the translation or its source does. With plural forms, it
// may have it once in each, and a language has its own number of those.
function changedCodes(segment, edited) {
  const inline = edited.match(INLINE_CODE) ?? [];
  const before = segment.text || (segment.source.text ?? "");
  const hasChoices = /\{\s*\w+\s*,\s*(plural|select|selectordinal)\s*,/.test(segment.source.text ?? "");
  const faults = [...new Set([...(segment.codes ?? []), ...inline])].flatMap((code) => {
    const [own, source, now] = [before, segment.source.text ?? before, edited].map((it) => it.split(code).length - 1);
    const isFirm = code.match(INLINE_CODE)?.[0] === code;
    const isFree = hasChoices && own + source > 0;
    if (now < Math.min(own, source, isFree ? 1 : Infinity)) return { isFirm, said: `${code} is missing.` };
    return now > Math.max(own, source) && !isFree ? { isFirm, said: `${code} is extra.` } : [];
  });
  if (!faults.length && isNested(before) && !isNested(edited)) faults.push({ isFirm: true, said: "The codes are out of order." });
  return faults;
}

// A person may overrule a fault, unless it is firm: the file would not take such an edit.
function faultIn(segment, edited) {
  const faults = segment.facts.locked
    ? [{ isFirm: true, said: "The segment is locked." }]
    : [...changedCodes(segment, edited), ...changedNumber(segment, edited), ...passedLimits(segment, edited)];
  if (!faults.length) return null;
  const isFirm = faults.some((it) => it.isFirm);
  return { isFirm, edited, message: `Not saved: ${faults.map((it) => it.said).join(" ")}${isFirm ? "" : " Do it again to save it so."}` };
}
