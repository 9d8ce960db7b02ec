// The list of segments. Only those that have been scrolled to are in the document.
const AT_ONCE = 40;
const ORDERS = { risk: (a, b) => !a.issues.length - !b.issues.length || b.risk - a.risk, urgency: (a, b) => b.urgency - a.urgency, place: (a, b) => a.place - b.place };
const MOVES = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };
const main = document.querySelector("main");
let queue = [];

const folded = (text) => text.normalize("NFC").toLowerCase();

function showStatus() {
  const decided = segments.filter((it) => it.steps.length).length;
  const warning = isStored ? "" : " This browser does not keep decisions, so download them before you leave.";
  byId("status").textContent = `Showing ${queue.length.toLocaleString("en")} of ${counted(segments.length, "segment")}; ${decided} decided.${warning}`;
  byId("download").disabled = !decided && !main.querySelector("textarea");
}

function showMore() {
  main.append(...queue.slice(main.children.length, main.children.length + AT_ONCE).map(articleOf));
}

function showQueue() {
  const [kind, engine, risk, search] = ["kind", "engine", "risk", "search"].map((it) => byId(it).value);
  const [wanted, undecidedOnly] = [folded(search.trim()), byId("undecided").checked];
  const passes = (it) =>
    it.risk >= Number(risk) &&
    (!engine || it.system === engine) &&
    (!kind || it.issues.some((issue) => kind === "any" || issue.kind === kind)) &&
    !(undecidedOnly && it.steps.length) &&
    (!wanted || (it.searched ??= folded([it.file, it.id, it.source.text, it.text].join("\n"))).includes(wanted));
  queue = segments.filter(passes).sort(ORDERS[byId("order").value]);
  main.replaceChildren();
  showMore();
  showStatus();
}

function move(article, step) {
  if (!article.nextElementSibling) showMore();
  (step > 0 ? article.nextElementSibling : article.previousElementSibling)?.focus();
}

// Drawing an article anew takes the focus from its editor, which must not count as leaving it.
let isDrawing = false;

function refill(article) {
  isDrawing = true;
  fill(article);
  isDrawing = false;
}

// It gives whether the key did anything.
function act(article, key, withShift) {
  const selected = selectionIn(article.querySelector(".target"));
  if (selected) article.segment.picked = selected;
  const isDone = press(article.segment, key, withShift);
  if (isDone === undefined) return false;
  getSelection().removeAllRanges();
  refill(article);
  (article.querySelector("textarea") ?? article).focus();
  showStatus();
  if (isDone) move(article, 1);
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, #download")) return;
  const article = event.target.closest("article");
  if (event.target.matches("textarea")) {
    const key = event.key === "Enter" && !event.shiftKey ? "Save" : event.key;
    if (["Save", "Escape"].includes(key) && !event.isComposing && act(article, key)) event.preventDefault();
  } else if (!article) {
    if (event.key === "j" || event.key === "k") main.firstElementChild?.focus();
  } else if (Object.hasOwn(MOVES, event.key)) {
    move(article, MOVES[event.key]);
    event.preventDefault();
  } else if (act(article, event.key, event.shiftKey)) event.preventDefault();
});
main.addEventListener("click", ({ target }) => target.matches("button") && act(target.closest("article"), target.value));
// Leaving the editor for another part of the page saves what was typed.
main.addEventListener("focusout", ({ target, relatedTarget }) => {
  const article = target.closest("article");
  if (isDrawing || !target.matches("textarea") || article.contains(relatedTarget) || !document.hasFocus()) return;
  article.segment.fault = null;
  saveDraft(article.segment);
  refill(article);
  showStatus();
});
addEventListener("beforeunload", (event) => segments.some((it) => it.draft != null && it.draft !== currentText(it)) && event.preventDefault());
main.addEventListener("focusin", ({ target }) => target === main.lastElementChild && showMore());
byId("download").addEventListener("click", download);
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("controls").addEventListener("input", ({ target }) => {
  if (target.id !== "budget") return showQueue();
  setBudget(target.value / 100);
  byId("share").value = percent(markedWords() / Math.max(1, allWords));
  [...main.children].forEach(refill);
});
// Another tab has decided something.
addEventListener("storage", () => {
  loadDecisions();
  [...main.children].forEach(refill);
  showStatus();
});

if (namedColumn) {
  byId("column").textContent = `, ${namedColumn}`;
  document.title += `, ${namedColumn}`;
}
nameSegments();
loadDecisions();
if (isReview) showOverview();
byId("overview").hidden = !isReview;
byId("kind").append(...issueCounts().map(([kind]) => new Option(kind, kind)));
byId("engine").append(...[...new Set(segments.map((it) => it.system))].filter(Boolean).map((it) => new Option(it, it)));
byId("share").value = percent(markedWords() / Math.max(1, allWords));
byId("budget").value = parseInt(byId("share").value);
showQueue();
new IntersectionObserver(([end]) => end.isIntersecting && showMore(), { rootMargin: "1500px" }).observe(byId("end"));
