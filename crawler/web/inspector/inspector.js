// The panels beside the page. Harvested text reaches the document only as text nodes.

const { pages, records, reasons } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const INDENT = 14;
const DEEPEST_INDENT = 16;
let replica;
let shown;

function make(tag, className, ...content) {
  const node = Object.assign(document.createElement(tag), { className });
  for (const part of content.flat()) node.append(part ?? "");
  return node;
}

function pair(name, text) {
  return [make("span", "name", name), make("span", "text", text)];
}

// A row that lights something up when it is clicked. One row in a panel is current.
function choice(className, content, choose) {
  const row = make("button", `row ${className}`, content);
  row.addEventListener("click", () => {
    row.closest("section").querySelector("[aria-current]")?.removeAttribute("aria-current");
    row.setAttribute("aria-current", "true");
    choose(row);
  });
  return row;
}

function light(place, rivals = [], texts = []) {
  if (place) showPage(place.page);
  const here = rivals.filter((rival) => rival.place?.page === shown);
  replica.light(replica.standIn(place?.element, texts), here.map((rival) => rival.place.element));
}

function explanation({ evidence = {}, rivals }) {
  const facts = [
    ["Read as", evidence.text], ["Label", evidence.label], ["Method", evidence.method],
    ["Page", pages.length > 1 && evidence.page], ["XPath", evidence.xpath],
  ];
  return make("div", "why",
    facts.filter(([, text]) => text).map((fact) => make("div", "row", pair(...fact))),
    make("h3", "", rivals.length ? "Candidates that lost" : "No other candidate"),
    rivals.map((rival) => choice("rival", pair(rival.text, rival.reason), () => light(rival.place))));
}

function fieldRow(field) {
  return choice("field", pair(field.name, field.value ?? make("i", "faint", "no value")), (row) => {
    document.querySelector(".why")?.remove();
    row.after(explanation(field));
    light(field.place, field.rivals, [field.evidence?.text, field.value]);
  });
}

function recordCard(record, number) {
  const about = `${record.schema} · confidence ${record.confidence.toFixed(2)}`;
  return make("article", "record",
    make("h2", "", records.length > 1 ? `Record ${number + 1}` : "Record", make("small", "", about)),
    record.fields.map(fieldRow),
    record.attributes.length ? make("h3", "", "Attributes") : "",
    record.attributes.map(({ name, value }) => make("div", "row", pair(name, value))));
}

function treeRow(node) {
  const text = make("span", node.hidden ? "text faint" : "text", node.text, node.hidden ? " (hidden)" : "");
  text.style.paddingLeft = `${Math.min(node.depth, DEEPEST_INDENT) * INDENT}px`;
  const numbers = [node.markedness, node.weight].map((amount) => make("span", "number", `${amount}`));
  return choice("node", [text, ...numbers], () => replica.light(node.element));
}

// Without a harvest to tell, a link is followed if it leads down or on.
const fate = (link) => ((link.followed ?? ["down", "next"].includes(link.kind)) ? "followed" : "left");
const why = (link) => reasons[link.reason] ?? link.reason.replaceAll("_", " ");

function linkRow(link) {
  const chip = make("span", "chip", fate(link));
  chip.style.background = LINK_COLOURS[link.kind];
  const content = [chip, make("span", "text", link.text || link.url), make("span", "faint", why(link))];
  return Object.assign(choice("link", content, () => replica.light(replica.mostVisible(link.elements))), { title: link.url });
}

function fill(id, rows, whenEmpty) {
  byId(id).replaceChildren(rows.length ? make("div", "", rows) : make("p", "empty", whenEmpty));
}

function showLayers() {
  replica.outline([...document.querySelectorAll("#layers :checked")].map((box) => box.name));
}

function showPage(number) {
  if (number === shown) return;
  shown = byId("pages").selectedIndex = number;
  const page = pages[number];
  byId("kind").textContent = page.kind;
  replica.show(page);
  const blocks = records.filter(({ block }) => block?.page === number).map(({ block }) => block.element);
  for (const element of new Set(blocks)) replica.mark(element, "block");
  showLayers();
  const columns = [make("span", "text", "Text"), make("span", "number", "Markedness"), make("span", "number", "Weight")];
  fill("tree", [make("div", "row heading", columns), ...page.tree.map(treeRow)]);
  fill("links", page.links.map(linkRow), "The page has no links.");
}

function showTab(chosen) {
  for (const tab of document.querySelectorAll("[role=tab]")) {
    tab.setAttribute("aria-selected", tab === chosen);
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

window.addEventListener("load", () => {
  replica = new Replica(byId("replica"));
  for (const page of pages) byId("pages").add(new Option(page.url ?? (page.title || "Saved page")));
  byId("pages").disabled = pages.length < 2;
  byId("pages").addEventListener("change", ({ target }) => showPage(target.selectedIndex));
  byId("layers").addEventListener("change", showLayers);
  for (const tab of document.querySelectorAll("[role=tab]")) tab.addEventListener("click", () => showTab(tab));
  fill("records", records.map(recordCard), "The page has no records.");
  showPage(0);
});
