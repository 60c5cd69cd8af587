// The little that the server's pages do by themselves: a chart, a question, and progress.

const POLL_MS = 1500;

if (find("#history")) {
  const { steps, since } = find("#history").dataset;
  find("#history").append(pricePlot(JSON.parse(steps), since, CHART));
}

// After a turn of the page, the focus stays on the pager and the new rows are read from the top.
if (["#next", "#previous"].includes(location.hash)) {
  addEventListener("load", () => {
    (find(location.hash) ?? find("footer .button"))?.focus({ preventScroll: true });
    scrollTo(0, 0);
  });
}

addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.ask;
  if (question && !confirm(question)) event.preventDefault();
});

/** Only the list is renewed, so that what is being typed above it stays. */
async function watchHarvests() {
  while (find("#live[data-busy]")) {
    await new Promise((done) => setTimeout(done, POLL_MS));
    const answer = await fetch("/").catch(() => null);
    const fresh = answer?.ok && new DOMParser().parseFromString(await answer.text(), "text/html").querySelector("#live");
    if (!fresh) continue;
    const controls = () => [...find("#live").querySelectorAll("a, button")];
    const focused = controls().indexOf(document.activeElement);
    find("#live").replaceWith(fresh);
    controls()[focused]?.focus();
  }
}
watchHarvests();
