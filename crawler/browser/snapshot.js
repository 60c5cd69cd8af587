// The page as HTML, with what only the browser knows written into it.
({ leadsTo, continuesAt }) => {
  // Rules that scripts insert are in no element's text. A component's rules are kept to its tag.
  const css = (sheet, scope) =>
    [...sheet.cssRules]
      .map((rule) => {
        if (!scope) return rule.cssText;
        if (!rule.selectorText) return "";
        const selectors = rule.selectorText.split(",").map((one) => `${scope} ${one.trim()}`);
        return `${selectors.join(", ").replaceAll(" :host", "")} { ${rule.style.cssText} }`;
      })
      .join("\n")
      .replaceAll("</", "<\\/");
  const styles = new Set();
  const writeStyles = (root, scope) => {
    for (const style of root.querySelectorAll("style")) {
      if (!style.sheet) continue;
      if (scope) styles.add(css(style.sheet, scope));
      style.textContent = scope || style.sheet.disabled ? "" : css(style.sheet);
    }
    for (const sheet of root.adoptedStyleSheets) styles.add(css(sheet, scope));
  };

  // Copies are made in a document without scripts, so that components do not build themselves again.
  const inert = document.implementation.createHTMLDocument("");
  const copy = (node) => {
    const twin = inert.importNode(node, false);
    if (node.shadowRoot) writeStyles(node.shadowRoot, node.localName);
    const assigned = node.assignedNodes?.() ?? [];
    const children = assigned.length ? assigned : (node.shadowRoot ?? node).childNodes;
    for (const child of children) {
      if (child.localName !== "noscript") twin.appendChild(copy(child));
    }
    return twin;
  };

  writeStyles(document);
  const root = copy(document.documentElement);
  const add = (tag, properties) =>
    (root.querySelector("head") ?? root).append(Object.assign(inert.createElement(tag), properties));
  for (const text of styles) add("style", { textContent: text });
  if (continuesAt) add("link", { rel: "next", href: continuesAt });
  if (leadsTo) add("meta", { httpEquiv: "refresh", content: `0; url=${leadsTo}` });
  return (document.compatMode === "CSS1Compat" ? "<!DOCTYPE html>" : "") + root.outerHTML;
}
