// The outcome at the top, and then every section.

const TILES = ["records", "new", "changed", "gone", "back", "pages", "documents", "lost"];
const PRUNED = "This harvest's pages and its list of records have been pruned; its changes remain.";

function duration(harvest) {
  const seconds = (Date.parse(harvest.finished) - Date.parse(harvest.started)) / 1000;
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function showOutcome(harvest) {
  const outcome = harvest.outcome ?? harvest.state;
  find("h1 .chip").append(outcome);
  find("h1 .chip").classList.add(outcome);
  const facts = [moment(harvest.started), harvest.finished && duration(harvest), `harvest ${harvest._id}`];
  find("#outcome p").append(link(harvest.start), ...facts.filter(Boolean).map((fact) => ` · ${fact}`));
  const reasons = [...harvest.reasons, ...(harvest.pruned ? [PRUNED] : [])];
  find("#reasons").append(...reasons.map((reason) => make("li", reason)));
  for (const name of TILES) {
    const count = harvest.counts[name] ?? 0;
    const title = harvest.state === "held" && KINDS.includes(name) ? `would be ${name}` : name;
    find("#counts").append(make(`div.${count ? name : "none"}`, make("dt", title), make("dd", figure(count))));
  }
}

const [harvest] = list("harvest");
const records = new Records(harvest);
const documents = list("documents");
showOutcome(harvest);
records.showTable();
records.showChanges();
records.showFields();
records.showDoubts();
showHierarchy(documents);
showDocuments(documents);
showLosses();
