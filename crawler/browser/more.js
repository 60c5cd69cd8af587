// Takes one step towards more entries, and says which: "click", "scroll", or null when none is left.
async ({ load_more: phrases, more: words, grew }) => {
  const LONGEST_LABEL = 40;
  const CONTROLS = "button, a, input[type=button], [role=button], [onclick], div, span";
  const FURNITURE = "nav, header, footer, aside, dialog";
  const FRAME = 40;
  const state = window[Symbol.for("logicaldoc")];

  // What worked is tried again; a control that added nothing is left alone from then on.
  if (grew) {
    state.scrolled = false;
    if (state.clicked) state.tried.delete(state.clicked);
  }
  state.clicked = null;

  const offersMore = (element) => {
    const text = element.value || element.textContent || element.ariaLabel || "";
    if (text.length > 10 * LONGEST_LABEL) return false;
    const label = String(text).normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");
    if (label.length > LONGEST_LABEL) return false;
    const bare = label.replace(/[^\p{L} ]/gu, "").trim();
    return phrases.some((phrase) => label.includes(phrase)) || words.includes(bare);
  };
  // A link with an address is followed by the harvest, and a form is never sent.
  const staysHere = (element) => {
    const href = element.closest("a")?.getAttribute("href") ?? "#";
    const button = element.closest("button");
    const submits = button?.type === "submit" && button.form?.method === "post";
    return /^(#|javascript:|$)/i.test(href) && !submits;
  };
  const isUsable = (element) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    !state.tried.has(element) &&
    !element.closest(`:disabled, [aria-disabled=true], ${FURNITURE}`) &&
    staysHere(element);

  // The innermost element with the label, since a click rises to whichever one listens.
  const labelled = [...document.querySelectorAll(CONTROLS)].filter(offersMore);
  const control = labelled.filter((one, at) => !one.contains(labelled[at + 1])).findLast(isUsable);
  if (control) {
    state.tried.add(control);
    state.clicked = control;
    control.click();
    return "click";
  }
  if (state.scrolled) return null;
  state.scrolled = true;

  // Screen by screen: the mark that calls for more may lie above a tall footer.
  const scrolls = (box) =>
    box.scrollHeight > box.clientHeight && /auto|scroll/.test(getComputedStyle(box).overflowY);
  const boxes = [...document.querySelectorAll("body, main, div, section, ul")].filter(scrolls);
  const deadline = performance.now() + 50 * FRAME;
  for (const box of [document.scrollingElement, ...boxes].filter(Boolean)) {
    const end = box.scrollHeight - box.clientHeight;
    for (let top = box.scrollTop; top < end && performance.now() < deadline; ) {
      top += Math.max(box.clientHeight, 100);
      box.scrollTo({ top, behavior: "instant" });
      await state.sleep(FRAME);
    }
    box.scrollTo({ top: end, behavior: "instant" });
  }
  // A listing that is shorter than the window cannot be scrolled, yet waits for the event.
  document.dispatchEvent(new Event("scroll", { bubbles: true }));
  return "scroll";
}
