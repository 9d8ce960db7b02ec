// One segment: how it looks, and what each key does to it.
const placedIssues = (segment) => segment.issues.filter((it) => it.start != null);
const doubtsOf = (segment) => [...placedIssues(segment), ...spansOf(segment)].sort((a, b) => a.start - b.start);

// The words that a mark would cover: those picked, or else the first doubt, or else the first word.
const pickOf = (segment) => segment.picked ?? doubtsOf(segment)[0] ?? wordsOf(segment)[0];

function movePick(segment, step, extends_) {
  const [words, now] = [wordsOf(segment), pickOf(segment)];
  if (!now) return;
  const next = step > 0 ? words.find((it) => it.start >= now.end) : words.findLast((it) => it.end <= now.start);
  const to = next ?? words.at(step > 0 ? -1 : 0);
  segment.picked = extends_ ? { start: Math.min(now.start, to.start), end: Math.max(now.end, to.end) } : to;
}

// A button names its suggestion. The key takes the one at the picked words, or else the first.
function takeSuggestion(segment, number) {
  const [offers, picked] = [offersOf(segment, currentText(segment)), segment.picked];
  const offer = offers[number] ?? offers.find((it) => it.start < picked?.end && picked.start < it.end) ?? offers[0];
  if (offer && segment.draft == null) changeText(segment, { kind: "edit", text: offer.result, suggested: offer.start });
}

// It gives whether the segment is done with, and nothing for a key that is not ours.
function press(segment, key, withShift) {
  const decide = (step) => setSteps(segment, [...segment.steps, step]);
  const other = /^[1-9]$/.test(key) && othersOf(segment)[key - 1];
  if (key === "a") {
    // After an edit, it only says that the segment is done.
    if (decisionOf(segment).edited === null && !isUntranslated(segment)) decide({ kind: "accept" });
  } else if (other) return changeText(segment, { kind: "take", system: other.system, text: other.text });
  else if (/^s\d*$/.test(key)) takeSuggestion(segment, key.slice(1));
  else if (key === "t") segment.draft ??= currentText(segment);
  else if (key === "Save") saveDraft(segment);
  else if (key === "Escape") closeEditor(segment);
  else if (key === "o") decide({ kind: "omission" });
  else if (key === "u") setSteps(segment, segment.steps.slice(0, -1));
  else if (key === "e" || key === "Enter") segment.showsOthers = !segment.showsOthers;
  else if (key === "m" || key === "M") {
    const { start, end } = pickOf(segment) ?? {};
    if (end > start) decide({ kind: "mark", start, end, severity: key === "M" ? "major" : "minor" });
  } else if (key === "n") {
    const doubts = doubtsOf(segment);
    segment.picked = doubts.find((it) => it.start > pickOf(segment).start) ?? doubts[0];
  } else if (key === "ArrowRight" || key === "ArrowLeft") {
    movePick(segment, (key === "ArrowRight") === Boolean(segment.output.rtl) ? -1 : 1, withShift);
  } else return undefined;
  return key === "a";
}

// The article is the one tab stop, so its buttons are for the mouse.
const button = (key, label) => element("button", { type: "button", tabIndex: -1, value: key }, label);

function verdictOf({ rating, taken, edited }) {
  const marks = rating ? rating.errors.length + rating.omissions : 0;
  const said = [marks ? `✗ ${counted(marks, "error")}` : rating && "✓ Accepted", taken && `→ Took ${taken.system ?? "another"}`, edited !== null && "✎ Edited"];
  return said.filter(Boolean).map((it) => element("span", { className: "verdict" }, it));
}

function otherOutputs(segment) {
  const item = (output, at) => {
    const take = at < 9 && button(`${at + 1}`, `Take ${at + 1}`);
    const label = element("span", { className: "quiet" }, take, " ", element("bdi", {}, output.system ?? ""));
    return element("li", {}, label, differences(segment.output, output));
  };
  return element("ol", { className: "others" }, othersOf(segment).map(item));
}

function fill(article) {
  const { segment } = article;
  const [decision, others, picked] = [decisionOf(segment), othersOf(segment).length, pickOf(segment)];
  const [text, isTyping] = [currentText(segment), segment.draft != null];
  const offers = isTyping ? [] : offersOf(segment, text);
  const marks = [
    ...spansOf(segment).map((it) => ({ ...it, look: it.severity ?? "minor", title: `Doubtful, ${it.severity ?? "minor"}.` })),
    ...placedIssues(segment).map((it) => ({ ...it, look: "issue", title: it.message })),
    ...(decision.rating?.errors ?? []).map((it) => ({ ...it, look: `own-${it.severity}`, title: `You marked it ${it.severity}.` })),
    ...offers.map((it) => ({ start: it.start, end: it.end, look: "suggested", title: it.message })),
    ...(picked ? [{ start: picked.start, end: picked.end, look: "picked" }] : []),
  ];
  const leftOut = segment.issues.filter((it) => it.source_start != null);
  const labels = [segment.file, `id ${segment.id}`, segment.system].filter((it) => it != null).map((title) => element("bdi", { title }, title));
  const actions = [button("a", "Accept"), button("t", "Edit"), button("m", "Mark minor"), button("M", "Mark major"), button("o", "Omission")];
  if (others) actions.push(button("e", segment.showsOthers ? "Hide the others" : counted(others, "other output")));
  if (segment.steps.length) actions.push(button("u", "Undo"));
  article.className = segment.steps.length ? "decided" : "";
  article.replaceChildren(
    element("p", { className: "facts" }, element("b", {}, `${percent(segment.risk)} ${isReview ? "risk" : "wrong"}`), labels, verdictOf(decision)),
    markedText("source", segment.source, leftOut.map((it) => ({ start: it.source_start, end: it.source_end, look: "issue" }))),
    markedText("target", segment.output, marks),
    ...(isTyping ? [editorOf(segment)] : text === segment.text ? [] : [editedText(segment)]),
    ...(segment.fault ? [element("p", { className: "fault", role: "alert" }, segment.fault.message)] : []),
    element("ul", { className: "issues notes" }, notesOf(segment).map((it) => element("li", { dir: "auto" }, it))),
    element("ul", { className: "issues" }, segment.issues.map((it) => element("li", {}, element("b", {}, `⚠ ${it.kind}`), ` ${it.message}`))),
    element("ul", { className: "issues offers" }, offers.map((it, at) => element("li", {}, button(`s${at}`, "Take"), ` ${it.message}`))),
    element("ul", { className: "issues quiet" }, segment.notes.map((it) => element("li", {}, it))),
    element("p", { className: "actions" }, isTyping ? [button("Save", "Save"), button("Escape", "Cancel")] : actions),
    ...(segment.showsOthers && others ? [otherOutputs(segment)] : []),
  );
  return article;
}

const articleOf = (segment) => fill(element("article", { segment, tabIndex: 0, ariaLabel: `Segment ${segment.id}` }));
