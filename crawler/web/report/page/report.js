// The outcome at the top, and then every section.

const TILES = ["records", "new", "changed", "gone", "back", "pages", "documents", "lost", "left"];
const PRUNED = "This harvest's pages and its list of records have been pruned; its changes remain.";

const harvestIds = [...document.querySelectorAll('script[data-list="harvest"]')].map((piece) => piece.dataset.harvest);
const askedFor = new URLSearchParams(location.search).get("harvest");
const shownId = harvestIds.includes(askedFor) ? askedFor : harvestIds.at(-1);

/** One of the shown harvest's lists. */
function list(name) {
  const pieces = [...document.querySelectorAll(`script[data-list="${name}"]`)];
  return pieces.filter((piece) => piece.dataset.harvest === shownId).flatMap((piece) => JSON.parse(piece.textContent));
}

function doubtItem({ message, advice, examples }) {
  const shown = examples.map((example) => make("div", link(example)));
  return make("li.notice", message, make("div.faint", advice), ...shown);
}

function duration(harvest) {
  const seconds = (Date.parse(harvest.finished) - Date.parse(harvest.started)) / 1000;
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function showOutcome(harvest, left) {
  const outcome = harvest.outcome ?? harvest.state;
  document.title = `Harvest of ${harvest.site}`;
  find("h1 span").append(harvest.site);
  find(`#harvests [href$="${CSS.escape(shownId)}"]`)?.setAttribute("aria-current", "page");
  if (harvest.doubts.length) find("h1").append(make("span.chip.partial", "with doubts"));
  find("h1 .chip").append(outcome);
  find("h1 .chip").classList.add(outcome);
  const facts = [moment(harvest.started), harvest.finished && duration(harvest), `harvest ${harvest._id}`];
  find("#outcome p").append(link(harvest.start), ...facts.filter(Boolean).map((fact) => ` · ${fact}`));
  const reasons = [...harvest.reasons, ...(harvest.pruned ? [PRUNED] : [])];
  find("#reasons").append(...reasons.map((reason) => make("li.notice", reason)), ...harvest.doubts.map(doubtItem));
  for (const name of TILES) {
    const count = name === "left" ? left.reduce((sum, [, links]) => sum + links, 0) : harvest.counts[name] ?? 0;
    const title = harvest.state === "held" && KINDS.includes(name) ? `would be ${name}` : name.replace("left", "links left");
    find("#counts").append(make(`div.${count ? name : "none"}`, make("dt", title), make("dd", figure(count))));
  }
}

const [harvest] = list("harvest");
const records = new Records(harvest);
const documents = list("documents");
const left = list("left");
showOutcome(harvest, left);
records.showTable();
records.showChanges();
records.showFields();
records.showDoubts();
showHierarchy(documents);
showDocuments(documents);
showLosses();
showLeftLinks(left);
