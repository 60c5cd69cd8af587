// Runs before the page's own scripts, and keeps the tally that activity.js reads.
(() => {
  // A longer timer, or one that keeps setting itself, is a carousel or a pop-up and not loading.
  const LONGEST_DELAY = 3000;
  const LONGEST_CHAIN = 3;

  const state = { timers: new Set(), changes: 0, tried: new WeakSet() };
  Object.defineProperty(window, Symbol.for("logicaldoc"), { value: state });

  const { setTimeout: set, clearTimeout: clear } = window;
  state.sleep = (delay) => new Promise((resolve) => set(resolve, delay));

  let chain = 0;
  window.setTimeout = (handler, delay = 0, ...rest) => {
    if (typeof handler !== "function") return set(handler, delay, ...rest);
    const place = chain + 1;
    const id = set(() => {
      state.timers.delete(id);
      chain = place;
      try {
        handler.apply(window, rest);
      } finally {
        chain = 0;
      }
    }, delay);
    if (delay <= LONGEST_DELAY && place <= LONGEST_CHAIN) state.timers.add(id);
    return id;
  };
  window.clearTimeout = (id) => {
    state.timers.delete(id);
    clear(id);
  };

  // A clock only swaps its text; content comes as elements.
  new MutationObserver((records) => {
    const addsElement = (record) => [...record.addedNodes].some((node) => node instanceof Element);
    if (records.some(addsElement)) state.changes += 1;
  }).observe(document, { childList: true, subtree: true });
})();
