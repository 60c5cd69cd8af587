// A table that sorts and turns pages. Only the page in view is in the document.

const collator = new Intl.Collator("en", { numeric: true });

/** A column has a `title`, a `value` to sort by, and maybe a `cell`, `numeric` and `wide`. */
class Table {
  constructor(section, columns, { pageSize = 15, empty, onclick }) {
    Object.assign(this, { columns, pageSize, empty, onclick, page: 0 });
    this.headers = columns.map((column) => {
      // The button is there for the keyboard; a click anywhere in the cell sorts.
      const header = make(`th${this.classOf(column)}`, button("", column.title));
      return Object.assign(header, { onclick: () => this.sortBy(column) });
    });
    this.body = make("tbody");
    this.frame = make("div.frame", make("table", make("thead", make("tr", ...this.headers)), this.body));
    this.footer = make("footer");
    find(section).append(this.frame, this.footer);
  }

  classOf(column) {
    return (column.numeric ? ".number" : "") + (column.wide ? ".wide" : "");
  }

  show(rows) {
    this.rows = this.sorted ? this.ordered(rows) : rows;
    this.turnTo(0);
  }

  sortBy(column) {
    this.descending = this.sorted === column && !this.descending;
    this.sorted = column;
    this.headers.forEach((header, place) => {
      const direction = this.descending ? "descending" : "ascending";
      header.ariaSort = this.columns[place] === column ? direction : null;
    });
    this.show(this.rows);
  }

  /** Rows that lack the value come last, in either direction. */
  ordered(rows) {
    const { value, numeric } = this.sorted;
    const compare = numeric ? (a, b) => a - b : collator.compare;
    const sign = this.descending ? -1 : 1;
    const keyed = rows.map((row) => [asText(value(row)), row]);
    const known = keyed.filter(([key]) => key !== "").sort(([a], [b]) => sign * compare(a, b));
    return [...known, ...keyed.filter(([key]) => key === "")].map(([, row]) => row);
  }

  turnTo(page) {
    const first = page * this.pageSize;
    const shown = this.rows.slice(first, first + this.pageSize);
    this.body.replaceChildren(...shown.map((row) => this.line(row)));
    this.frame.hidden = !shown.length;
    const range = `${figure(first + 1)}–${figure(first + shown.length)} of ${figure(this.rows.length)}`;
    this.footer.replaceChildren(make("span", shown.length ? range : this.empty));
    if (this.rows.length <= this.pageSize) return;
    const previous = button("", "Previous", () => this.turnTo(page - 1));
    const next = button("", "Next", () => this.turnTo(page + 1));
    previous.disabled = page === 0;
    next.disabled = first + this.pageSize >= this.rows.length;
    this.footer.append(previous, next);
  }

  line(row) {
    const cells = this.columns.map((column) =>
      make(`td${this.classOf(column)}`, column.cell ? column.cell(row) : asText(column.value(row))),
    );
    const line = make("tr", ...cells);
    if (this.onclick) {
      line.tabIndex = 0;
      line.onclick = () => this.onclick(row);
      line.onkeyup = (event) => event.key === "Enter" && this.onclick(row);
    }
    return line;
  }
}
