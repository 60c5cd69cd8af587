// The records: their table, one record in full, their changes, and how far to trust them.

const MOST_COLUMNS = 6;
const MOST_LABELS = 40;
const LEAST_CONFIDENT = 100;
const LEADING = ["price", "currency", "availability", "sku", "brand", "category"];
const NOT_FOR_COLUMNS = ["url", "image", "description", "categories", "variants", "price_tiers"];
const KINDS = ["changed", "new", "back", "gone"];
const NUMBER = /^-?\d+(\.\d+)?$/;

class Records {
  constructor(harvest) {
    this.harvest = harvest;
    this.all = list("records");
    this.byId = new Map(this.all.map((record) => [record.id, record]));
    this.prices = groupBy(list("prices"), ([id]) => id);
    this.filled = new Map();
    for (const record of this.all) {
      const { terms, title } = harvest.schemas[record.schema];
      record.values = new Map(terms.length ? Object.entries(record.fields) : record.attributes);
      if (record.ownPage) record.values.set("url", record.url);
      record.title = asText(record.values.get(title) ?? record.values.values().next().value);
      for (const name of record.values.keys()) this.filled.set(name, (this.filled.get(name) ?? 0) + 1);
    }
    this.names = [...this.filled.keys()].sort((a, b) => this.filled.get(b) - this.filled.get(a));
  }

  showTable() {
    const titles = Object.values(this.harvest.schemas).map((schema) => schema.title);
    const names = [...new Set([...titles, ...LEADING, ...this.names])]
      .filter((name) => this.filled.has(name) && !NOT_FOR_COLUMNS.includes(name))
      .slice(0, MOST_COLUMNS);
    const columns = names.map((name, place) => ({
      title: name,
      value: (record) => record.values.get(name),
      wide: place === 0,
      numeric: this.all.every(({ values }) => !values.has(name) || NUMBER.test(values.get(name))),
    }));
    const empty = this.all.length ? "No record matches." : "No records.";
    const onclick = (record) => this.open(record);
    const table = new Table("#records", [...columns, CONFIDENCE], { empty, onclick });
    table.show(this.all);
    find("#records input").oninput = ({ target }) => table.show(this.matching(target.value));
  }

  matching(query) {
    const words = searchable(query).split(/\s+/).filter(Boolean);
    return this.all.filter((record) => {
      record.text ??= searchable(asText([record.id, ...record.values.values(), ...record.attributes.flat()]));
      return words.every((word) => record.text.includes(word));
    });
  }

  showFields() {
    const schemas = Object.values(this.harvest.schemas);
    const never = schemas.flatMap((schema) => schema.terms).filter((term) => !this.filled.has(term));
    const rows = this.names.slice(0, MOST_LABELS).flatMap((name) => {
      const share = this.filled.get(name) / this.all.length;
      const percent = Math.min(Math.max(Math.round(100 * share), 1), share < 1 ? 99 : 100);
      return [make("dt", name), make("dd", meter(share), make("span.number", `${percent}%`))];
    });
    const note = !rows.length ? "No records." : never.length && `Never filled: ${never.join(", ")}.`;
    find("#fields").append(make("dl", ...rows), make("footer", note || null));
  }

  showDoubts() {
    const columns = [{ title: "record", value: (record) => record.title, wide: true }, CONFIDENCE];
    const options = { pageSize: 10, empty: "No records.", onclick: (record) => this.open(record) };
    const ranked = [...this.all].sort((a, b) => a.confidence - b.confidence);
    new Table("#doubts", columns, options).show(ranked.slice(0, LEAST_CONFIDENT));
  }

  showChanges() {
    const byKind = groupBy(list("changes"), (change) => change.kind);
    const all = KINDS.flatMap((kind) => byKind.get(kind) ?? []);
    const columns = [
      { title: "change", value: ({ kind }) => kind, cell: ({ kind }) => make(`span.chip.${kind}`, kind) },
      { title: "record", value: ({ title }) => title, wide: true },
      { title: "values", value: ({ after }) => after, cell: steps, wide: true },
      { title: "price history", value: ({ id }) => this.prices.get(id)?.length, cell: ({ id }) => this.plot(id, SPARK) },
    ];
    const held = this.harvest.state === "held";
    const table = new Table("#changes", columns, {
      pageSize: 10,
      empty: held ? "This harvest is held, so it has changed nothing." : "Nothing changed.",
      onclick: (change) => this.open(this.byId.get(change.id) ?? goneRecord(change)),
    });
    table.show(all);
    const choices = [["all", all], ...KINDS.map((kind) => [kind, byKind.get(kind)])];
    for (const [name, changes] of byKind.size > 1 ? choices.filter(([, some]) => some) : []) {
      const choice = button("", `${name} ${figure(changes.length)}`, () => {
        for (const other of find("#kinds").children) other.ariaPressed = other === choice;
        table.show(changes);
      });
      choice.ariaPressed = name === "all";
      find("#kinds").append(choice);
    }
  }

  plot(id, size) {
    const history = this.prices.get(id);
    return history && pricePlot(history, this.byId.get(id)?.since, size);
  }

  open(record) {
    const dialog = find("#record");
    const pairs = (entries) =>
      make("dl", ...entries.flatMap(([name, value]) => [make("dt", name), make("dd", asText(value))]));
    const part = (title, content) => (content ? [make("h3", title), content] : []);
    const variants = [record.fields.variants].flat().filter((variant) => variant?.options);
    const fields = Object.entries(record.fields).filter(([term]) => term !== "variants" || !variants.length);
    const sureness = record.confidence != null && `confidence ${record.confidence.toFixed(2)}`;
    dialog.replaceChildren(make(
      "article",
      make("h2", make("span", record.title), button("", "Close", () => dialog.close())),
      make("p.faint", [record.path.join(" › "), sureness].filter(Boolean).join(" · ")),
      make("p", link(record.url)),
      ...part("Price history", this.plot(record.id, CHART)),
      ...part("Fields", fields.length && fieldsTable(fields, record.evidence)),
      ...part("Variants", variants.length && variantsTable(variants)),
      ...part("Attributes", record.attributes.length && pairs(record.attributes)),
      make("footer", "To see where each value was read:", make("code", `logicaldoc inspect ${record.id} -o record.html`)),
    ));
    dialog.onclick = ({ target }) => target === dialog && dialog.close();
    dialog.showModal();
  }
}

const CONFIDENCE = {
  title: "confidence",
  numeric: true,
  value: (record) => record.confidence,
  cell: ({ confidence }) => make("span.confidence", meter(confidence), confidence.toFixed(2)),
};

function smallTable(titles, rows) {
  const line = (tag, cells) => make("tr", ...cells.map((cell) => make(tag, cell)));
  return make("table", make("thead", line("th", titles)), make("tbody", ...rows.map((row) => line("td", row))));
}

function fieldsTable(fields, evidence = {}) {
  return smallTable(["term", "value", "read as", "confidence"], fields.map(([term, value]) => {
    const [text, method, confidence] = evidence[term] ?? [];
    return [term, asText(value), method && make("span.faint", `“${text}” `, make("span.chip", method)), confidence?.toFixed(2)];
  }));
}

function variantsTable(variants) {
  const terms = ["options", "sku", "price", "availability"].filter((term) => variants.some((one) => one[term]));
  return smallTable(terms, variants.map((variant) => terms.map((term) => asText(variant[term]))));
}

function goneRecord({ id, title, before }) {
  return { id, title, fields: before, path: [], attributes: [] };
}

function steps({ kind, before, after }) {
  if (kind !== "changed") return Object.values(kind === "gone" ? before : after).join(" ");
  const lines = Object.keys({ ...before, ...after }).map((term) => {
    const [was, now] = [unlike(before[term], after[term]), unlike(after[term], before[term])];
    return make("div", make("span.faint", term), was && make("del", was), now && make("ins", now));
  });
  return make("div.steps", ...lines);
}

/** Of two lists, only the items that differ are worth showing. */
function unlike(value, other) {
  if (!Array.isArray(value) || !Array.isArray(other)) return asText(value);
  const others = new Set(other.map(asText));
  return asText(value.filter((item) => !others.has(asText(item))));
}
