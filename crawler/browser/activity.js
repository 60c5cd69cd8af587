// Whether the page is still at work, judged over so many milliseconds.
async (milliseconds) => {
  const state = window[Symbol.for("logicaldoc")];
  const before = state.changes;
  const waiting = state.timers.size > 0 || document.readyState !== "complete";
  await state.sleep(milliseconds);
  return waiting || state.timers.size > 0 || state.changes !== before;
}
