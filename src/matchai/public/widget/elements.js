// Building blocks. Data only ever becomes text nodes and attributes, never markup.
const present = (children) => children.flat(3).filter(Boolean);

// `el("p.muted.small", {attributes}, ...children)`. The attributes are optional.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  if (classes.length) node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

function icon(name) {
  const holder = el("span");
  holder.innerHTML = `<svg class="icon" aria-hidden="true"><use href="#i-${name}"/></svg>`;
  return holder.firstChild;
}

const roundButton = (name, onclick) => el("button.button.round", { "aria-label": t(name), onclick }, icon(name));
const section = (title, ...content) => el("section.stack.section", el("h2", title), content);
const list = (selector, items, attributes = {}) => el(selector, attributes, present(items).map((item) => el("li", item)));

// The frame may not navigate, so the assistant opens the link.
function link(classes, url, ...children) {
  if (!/^(https?|tel|mailto):/i.test(url)) return el("span", children);
  const onclick = (event) => {
    if (!host.capabilities.openLinks) return;
    event.preventDefault();
    request("ui/open-link", { url }).catch(() => warn(t("failed")));
  };
  return el(`a${classes}`, { href: url, target: "_blank", rel: "noopener noreferrer", onclick }, children);
}

// Opens in place when the assistant lets the widget call tools, and else as a page.
function opener(classes, tool, { id, url }, ...children) {
  if (!host.capabilities.serverTools) return link(classes, url, children);
  return el(`button${classes}`, { onclick: () => go(tool, { id }) }, children);
}

// What lies under the image shows when it fails to load.
function image(src, alt = "") {
  return src && el("img", { loading: "lazy", referrerpolicy: "no-referrer", alt, src, onerror: ({ target }) => target.remove() });
}

function photo(src, alt, ...overlays) {
  return el(".photo", icon("home"), el("span.small.missing", t("no_photo")), image(src, alt), overlays);
}

function factList(facts) {
  const known = facts.filter(([, value]) => value);
  return known.length && el("dl.facts", known.map(([label, value]) => el("", el("dt", label), el("dd", value))));
}

// Buttons that page through a sideways list, and dim at its ends.
function arrows(reel) {
  const slide = (direction) => () => reel.scrollBy(direction * reel.clientWidth * 0.8, 0);
  const [previous, next] = [roundButton("previous", slide(-1)), roundButton("next", slide(1))];
  const both = el(".row.bar.arrows", previous, next);
  const update = () => {
    const room = reel.scrollWidth - reel.clientWidth;
    both.hidden = room < 2;
    previous.ariaDisabled = reel.scrollLeft < 2;
    next.ariaDisabled = reel.scrollLeft > room - 2;
  };
  reel.addEventListener("scroll", update);
  new ResizeObserver(update).observe(reel);
  return both;
}

function emptyState(symbol, title, ...content) {
  return el(".panel.stack.empty", icon(symbol), el("h1", title), content);
}
