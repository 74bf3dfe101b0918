// What search_listings found: how the search was read, then the cards or ways to widen it.
function searchArguments(filters, keywords) {
  return { ...filters, ...(keywords.length && { query: keywords.join(" ") }) };
}

function without(filters, chip) {
  const kept = { ...filters };
  for (const name of chip.arguments) {
    if (chip.value) kept[name] = kept[name].filter((item) => item !== chip.value);
    else delete kept[name];
  }
  return kept;
}

function filterChip(classes, label, remaining) {
  if (!host.capabilities.serverTools) return el(`span${classes}`, el("span", label));
  const onclick = () => go("search_listings", remaining);
  return el(`button${classes}`, { "aria-label": `${t("remove")} ${label}`, onclick }, el("span", label), icon("close"));
}

function reading({ filters, keywords, notes }, chips = []) {
  const all = present([
    chips.map((chip) => filterChip(".chip", chip.label, searchArguments(without(filters, chip), keywords))),
    keywords.length && filterChip(".chip.plain", keywords.join(" "), filters),
  ]);
  return [all.length && list("ul.row", all, { "aria-label": t("filters") }), notes.length && list("ul.muted.small", notes)];
}

function suggestionButtons({ suggestions = [], interpreted }) {
  return el(".row", suggestions.map(({ text, filters }) => {
    const onclick = () => go("search_listings", searchArguments(filters, interpreted.keywords));
    return host.capabilities.serverTools ? el("button.button", { onclick }, text) : el("span.chip.plain", text);
  }));
}

// The last tile. It gives its place to the next page, which ends with another.
function moreTile(data, input, shown) {
  if (!data.nextCursor || !host.capabilities.serverTools) return null;
  const { filters, keywords } = data.interpreted;
  const onclick = async () => {
    const result = await callTool("search_listings", { ...(input ?? searchArguments(filters, keywords)), cursor: data.nextCursor });
    if (!result) return;
    const next = result.structuredContent;
    const cards = listingCards(next.listings, result._meta?.cards);
    tile.replaceWith(...present([cards, moreTile(next, input, shown + cards.length)]));
    cards[0]?.querySelector("button").focus({ preventScroll: true });
    cards[0]?.scrollIntoView({ block: "nearest", inline: "start" });
  };
  const progress = !input?.cursor && el("span.muted.small", `${number(shown)} / ${number(data.total)}`);
  const tile = el("li.more", el("button.button", { onclick }, t("more"), icon("next")), progress);
  return tile;
}

function expandButton() {
  if (!host.context.availableDisplayModes?.includes("fullscreen")) return null;
  const expand = async () => adoptContext({ displayMode: (await request("ui/request-display-mode", { mode: "fullscreen" })).mode });
  return el(".inline-only", roundButton("expand", expand));
}

function resultsView(data, meta, input) {
  const between = reading(data.interpreted, meta.chips);
  if (!data.listings.length) {
    const advice = data.suggestions && [el("p.muted", t("try_instead")), suggestionButtons(data)];
    return [between, emptyState("search", t("no_results"), advice)];
  }
  const { sales, rents } = data.summary ?? {};
  between.push(factList([[t("median_sale"), sales && money(sales.median)], [t("median_rent"), rents && money(rents.median)]]));
  const cards = [listingCards(data.listings, meta.cards), moreTile(data, input, data.listings.length)];
  return shelf(el("h1", listingCount(data.total)), cards, { between, control: expandButton() });
}
