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
    this.range = make("span");
    this.previous = button("", "Previous", () => this.turnTo(this.page - 1));
    this.next = button("", "Next", () => this.turnTo(this.page + 1));
    this.footer = make("footer");
    find(section).append(this.frame, this.footer);
  }

  classOf(column) {
    return (column.numeric ? ".number" : "") + (column.wide ? ".wide" : "");
  }

  show(rows) {
    this.rows = this.sorted ? this.ordered(rows) : rows;
    const buttons = rows.length > this.pageSize ? [this.previous, this.next] : [];
    this.footer.replaceChildren(this.range, ...buttons);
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
    if (page < 0 || (page > 0 && first >= this.rows.length)) return;
    this.page = page;
    const shown = this.rows.slice(first, first + this.pageSize);
    this.body.replaceChildren(...shown.map((row) => this.line(row)));
    this.frame.hidden = !shown.length;
    const range = `${figure(first + 1)}–${figure(first + shown.length)} of ${figure(this.rows.length)}`;
    this.range.textContent = shown.length ? range : this.empty;
    // A disabled button would lose the focus.
    this.previous.ariaDisabled = page === 0;
    this.next.ariaDisabled = first + this.pageSize >= this.rows.length;
  }

  line(row) {
    const cells = this.columns.map((column) =>
      make(`td${this.classOf(column)}`, column.cell ? column.cell(row) : asText(column.value(row))),
    );
    const line = make("tr", ...cells);
    if (this.onclick) {
      line.tabIndex = 0;
      line.onclick = () => this.onclick(row);
      line.onkeydown = (event) => {
        if (event.key !== "Enter") return;
        // Or the same press would go on to the dialog's first button.
        event.preventDefault();
        this.onclick(row);
      };
    }
    return line;
  }
}
