// Building the page. Harvested text only ever becomes a text node or a checked link.

const find = (selector) => document.querySelector(selector);
const figure = (number) => number.toLocaleString("en");
const moment = (time) => `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;

/** An element from "tag.class.class". Absent children are skipped. */
function make(description, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.filter((child) => child != null && child !== false));
  return element;
}

function button(description, text, onclick) {
  return Object.assign(make(`button${description}`, text), { type: "button", onclick });
}

function link(url, text = url) {
  if (!/^https?:\/\//i.test(url ?? "")) return make("span", text);
  return Object.assign(make("a", text), { href: url, target: "_blank", rel: "noreferrer" });
}

function asText(value) {
  if (value == null) return "";
  if (Array.isArray(value)) return value.map(asText).join(typeof value[0] === "object" ? "; " : ", ");
  if (typeof value !== "object") return String(value);
  if ("name" in value && "value" in value) return `${value.name}: ${asText(value.value)}`;
  return Object.values(value).map(asText).join(" · ");
}

/** Without case or Latin accents, so that "giay" finds "Giày". */
function searchable(text) {
  const struck = { đ: "d", ł: "l", ø: "o", ı: "i", ß: "ss" };
  const bare = text.toLowerCase().normalize("NFKD").replace(/(?<=\p{Script=Latin})\p{Mn}+/gu, "");
  return bare.normalize("NFC").replace(/[đłøıß]/g, (letter) => struck[letter]);
}

function meter(share) {
  const bar = make("span");
  bar.style.width = `${100 * share}%`;
  return make("span.meter", bar);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.has(key) ? groups.get(key).push(item) : groups.set(key, [item]);
  }
  return groups;
}
