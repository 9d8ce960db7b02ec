// What a manager asks.
const URGENT_RISK = 0.25;
const RISK_EDGES = [0, 0.05, 0.1, 0.25, 0.5, 1];

const bar = (share) => element("span", { className: "bar", style: `width: ${100 * share}%` });
const row = (name, ...cells) => element("tr", {}, element("th", { scope: "row" }, element("bdi", {}, name)), cells);
const cell = (className, ...content) => element("td", { className }, content);

function barChart(counts) {
  const most = Math.max(1, ...counts.map(([, count]) => count));
  const line = ([name, count]) => row(name, cell("count", count.toLocaleString("en")), cell("wide", bar(count / most)));
  return element("table", {}, counts.map(line));
}

function issueCounts() {
  const counts = new Map();
  for (const kind of segments.flatMap((it) => [...kindsOf(it)])) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function showWorkload() {
  const urgent = segments.filter((it) => it.issues.length || (!it.alone && it.risk >= URGENT_RISK));
  const alone = segments.filter((it) => it.alone).length;
  const part = (some, all, noun) => element("p", {}, element("b", {}, some.toLocaleString("en")), ` of ${counted(all, noun)}`);
  const notes = [
    `They have an issue, or a risk of ${percent(URGENT_RISK)} or more.`,
    2 * alone < segments.length ? `In all, expect a major error in about ${counted(Math.round(sum(segments, (it) => it.risk)), "segment")}.` : "",
    alone ? `With no other output to compare: ${counted(alone, "segment")}.` : "",
  ];
  byId("workload").append(
    part(urgent.length, segments.length, "segment"),
    part(sum(urgent, wordCount), allWords, "word"),
    element("p", { className: "quiet" }, notes.join(" ")),
  );
}

function showEngines() {
  const engines = JSON.parse(byId("engines-data").textContent);
  const line = ({ name, penalty, interval, issues }) => row(name, cell("count", penalty.toFixed(2)), cell("quiet", interval), cell("wide", `issues: ${issues}`));
  const note = "Expected penalty for a segment, with its 95% interval; lower is better. " +
    "This measures agreement: an engine that is better than all the others looks like an outlier.";
  byId("engines").hidden = engines.length < 2;
  byId("engines").append(element("table", {}, engines.map(line)), element("p", { className: "quiet" }, note));
}

function showOverview() {
  const kinds = issueCounts();
  const band = (high, at) => [
    `${100 * RISK_EDGES[at]} to ${percent(high)}`,
    segments.filter((it) => it.risk >= RISK_EDGES[at] && (it.risk < high || high === 1)).length,
  ];
  showWorkload();
  byId("kinds").append(kinds.length ? barChart(kinds) : "No check found anything.");
  byId("spread").append(barChart(RISK_EDGES.slice(1).map(band).reverse()));
  showEngines();
}
