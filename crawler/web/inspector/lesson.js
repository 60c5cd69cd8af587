// Served by `logicaldoc serve`, a click on the page offers its text as a term's right value.

const LONGEST_VALUE = 2000;

function offerClicks(replica) {
  const form = byId("lesson");
  replica.document.addEventListener("click", ({ target }) => {
    form.elements.value.value = target.innerText.replace(/\s+/g, " ").trim().slice(0, LONGEST_VALUE);
    replica.light(replica.nodes.indexOf(target));
    form.elements.value.focus();
  });
}

window.addEventListener("load", () => offerClicks(replica));
