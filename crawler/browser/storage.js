// Runs before the page's own scripts. It gives them what the login left in the browser's storage,
// or, on the login page, takes away the session that has ended.
(saved) => {
  for (const area of ["localStorage", "sessionStorage"]) {
    if (!saved) window[area].clear();
    Object.assign(window[area], saved?.[area]);
  }
}
