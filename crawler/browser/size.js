// How much the page shows, in lines of text.
() => (document.body?.innerText ?? "").split("\n").length
