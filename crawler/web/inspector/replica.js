// The harvested page, rebuilt inside a frame in which no script runs.

const DESKTOP_WIDTH = 1366;
const LINK_COLOURS = {
  down: "#0f9d6b", next: "#2f6fed", sibling: "#0e9bb5", up: "#8b5cf6",
  menu: "#7d8896", related: "#d97706", action: "#dc2626", away: "#9a6b4f",
};
const OUTLINES = `
  img { background: #e9ecf1 }
  [data-show~=areas] [data-mark~=area] { outline: 1px solid #9aa7b840; outline-offset: -1px }
  [data-show~=entries] [data-mark~=entry] { outline: 2px solid #0f9d6b !important; outline-offset: 1px }
  [data-show~=block] [data-mark~=block] { outline: 3px solid #2f6fed !important; outline-offset: 8px }
  [data-show~=links] [data-mark~=link] {
    text-decoration: underline 3px var(--link-class) !important; text-underline-offset: 4px }
  [data-mark~=opened] { display: revert !important; visibility: visible !important }
  html [data-mark~=rival][data-mark] { outline: 3px dashed #dc2626 !important; outline-offset: 3px }
  html [data-mark~=lit][data-mark] {
    outline: 4px solid #f0b400 !important; outline-offset: 3px;
    color: #000 !important; background: #fff3bf !important }`;

class Replica {
  constructor(frame) {
    this.frame = frame;
    this.document = frame.contentDocument;
    for (const event of ["click", "auxclick", "submit"]) {
      this.document.addEventListener(event, (happened) => happened.preventDefault());
    }
    new ResizeObserver(() => this.fit()).observe(frame.parentElement);
  }

  // The page is laid out as wide as it was analysed, and shrunk to the room that there is.
  fit() {
    const { clientWidth, clientHeight } = this.frame.parentElement;
    const scale = Math.min(1, clientWidth / DESKTOP_WIDTH);
    Object.assign(this.frame.style, {
      width: `${clientWidth / scale}px`, height: `${clientHeight / scale}px`, transform: `scale(${scale})`,
    });
  }

  show(page) {
    this.nodes = page.elements.map(([tag, attributes]) => {
      const node = this.document.createElement(tag);
      for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
      return node;
    });
    page.elements.forEach(([, , content], number) => {
      for (const part of content) {
        this.nodes[number].append(typeof part === "number" ? this.nodes[part] : part);
      }
    });
    this.document.documentElement.replaceWith(this.nodes[0]);
    for (const css of [...page.styles, OUTLINES]) {
      this.document.head.appendChild(this.document.createElement("style")).textContent = css;
    }
    for (const number of page.areas) this.mark(number, "area");
    for (const number of page.entries) this.mark(number, "entry");
    for (const link of page.links) {
      for (const node of link.elements.map((number) => this.mark(number, "link"))) {
        node?.style.setProperty("--link-class", LINK_COLOURS[link.kind]);
        node?.setAttribute("title", `${fate(link)}: ${why(link)}`);
      }
    }
  }

  outline(layers) {
    this.document.documentElement.dataset.show = layers.join(" ");
  }

  mark(number, mark) {
    const node = this.nodes[number];
    if (node) addMark(node, mark);
    return node;
  }

  // Of a product's links, the one on its picture may have no box of its own.
  mostVisible(numbers) {
    return numbers.find((number) => this.nodes[number]?.innerText.trim()) ?? numbers[0];
  }

  // Markup is not drawn. For it stands the innermost element that shows the value, or else the block.
  standIn(number, texts) {
    if (this.nodes[number]?.textContent.trim() || this.nodes[number]?.checkVisibility()) return number;
    const digits = (text) => text.toLowerCase().replace(/[.,\s]/g, "");
    const block = this.document.querySelector("[data-mark~=block]");
    for (const wanted of texts.filter(Boolean).map(digits)) {
      for (const root of [block, this.document.body].filter(Boolean)) {
        const holders = [...root.querySelectorAll("*")].filter((node) => digits(node.textContent).includes(wanted) && node.checkVisibility());
        const innermost = holders.find((node, place) => !node.contains(holders[place + 1] ?? null));
        if (innermost) return this.nodes.indexOf(innermost);
      }
    }
    return block && texts.length ? this.nodes.indexOf(block) : number;
  }

  light(number, rivals = []) {
    for (const node of this.document.querySelectorAll("[data-mark~=lit], [data-mark~=rival], [data-mark~=opened]")) {
      node.dataset.mark = node.dataset.mark.replace(/ (lit|rival|opened)/g, "");
    }
    for (const rival of rivals) this.mark(rival, "rival");
    const lit = this.mark(number, "lit");
    // A value may stand in a closed tab.
    for (let node = lit; node && this.document.body?.contains(node); node = node.parentElement) {
      if (this.frame.contentWindow.getComputedStyle(node).display === "none") addMark(node, "opened");
    }
    const top = lit?.getBoundingClientRect().top;
    const view = this.frame.contentWindow;
    if (top < 0 || top > view.innerHeight * 0.9) view.scrollBy({ top: top - view.innerHeight / 3, behavior: "instant" });
  }
}

function addMark(node, mark) {
  node.dataset.mark = `${node.dataset.mark ?? ""} ${mark}`;
}
