// Changing a segment's text: by typing, by a suggestion, or by another output.
function currentText(segment) {
  const { edited, taken } = decisionOf(segment);
  return edited ?? taken?.text ?? segment.text;
}

// It gives whether the step was taken. If not, the segment's `fault` says why.
function changeText(segment, step) {
  const fault = faultIn(segment, step.text);
  const isInsisted = fault && !fault.isFirm && segment.fault?.edited === step.text;
  segment.fault = isInsisted ? null : fault;
  if (!segment.fault) setSteps(segment, [...segment.steps, isInsisted ? { ...step, confirmed: true } : step]);
  return !segment.fault;
}

// What is being typed is the segment's `draft`.
function saveDraft(segment) {
  // A text area drops carriage returns.
  const text = segment.text.includes("\r\n") ? segment.draft.replace(/\r?\n/g, "\r\n") : segment.draft;
  if (text === currentText(segment) || changeText(segment, { kind: "edit", text })) closeEditor(segment);
}

const closeEditor = (segment) => Object.assign(segment, { draft: null, fault: null });

function editorOf(segment) {
  const { lang, rtl } = segment.output;
  const oninput = ({ target }) => (segment.draft = target.value);
  const area = element("textarea", { value: segment.draft, lang: lang ?? "", dir: rtl ? "rtl" : "ltr", ariaLabel: "Your translation", oninput });
  area.rows = 2 + Math.floor(segment.draft.length / 60);
  return element("div", { className: "edited" }, area, element("p", { className: "quiet" }, "Enter saves, Shift+Enter breaks the line, and Escape cancels."));
}

// The text as it will be written into the file, with what is new in it.
function editedText(segment) {
  const shown = (run) => (run.same ? run.theirs : spaced("ins", run.theirs));
  return paragraph("edited", segment.output, changesOf(segment, currentText(segment)).flatMap(shown));
}
