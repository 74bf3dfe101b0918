// One listing in full.
function gallery(photos = []) {
  if (!photos.length) return el(".gallery", el(".reel", photo()));
  const slides = photos.map((src, at) => photo(src, `Photo ${at + 1} / ${photos.length}`));
  const counter = el("span.badge.counter", { "aria-hidden": true }, `1 / ${photos.length}`);
  const onscroll = () => (counter.textContent = `${Math.round(reel.scrollLeft / reel.clientWidth) + 1} / ${photos.length}`);
  const reel = el(".reel", { role: "group", "aria-label": t("photos"), tabindex: 0, onscroll }, slides);
  return el(".gallery", reel, photos.length > 1 && [arrows(reel), counter]);
}

function priceHistory(history) {
  const steps = history.map(({ at, price }, step) => {
    const change = step && price - history[step - 1].price;
    const difference = change && el("span.muted", `${change < 0 ? "−" : "+"}${money(Math.abs(change))}`);
    return [el("span", dateText(at)), difference, el("b", money(price))];
  });
  return el("ol.history", steps.reverse().map((step) => el("li", step)));
}

function headline(listing, card) {
  return el(".stack.headline",
    el(".row.labels", badges(listing, card), fictionalBadge(listing)),
    priceAndSizes(listing, card),
    el("h1", listing.title),
    addsTo(listing.title, card.kind) && el("p.muted", card.kind),
    el("p.muted", joined([listing.address, placeOf(listing)], ", ")),
    link(".button.primary", listing.url, t("open"), icon("out")));
}

function listingView({ listing }, { card = {}, photos, portraits = [], features = [], facts = [], cards }) {
  const { description, openHouses, priceHistory: history, professionals, similar } = listing;
  const figures = factList(facts);
  const visits = openHouses?.map((visit) => el("span.chip", el("span", visitText(visit, listing.province))));
  return [
    el("article.panel.stack.sheet",
      el(".lead", gallery(photos), headline(listing, card)),
      visits && section(t("open_houses"), list("ul.row", visits)),
      description && section(t("description"), el("p.prose", description)),
      features.length && section(t("features"), list("ul.row", features.map((name) => el("span.chip.plain", icon("check"), el("span", name))))),
      figures && section(t("facts"), figures),
      history?.length > 1 && section(t("history"), priceHistory(history)),
      professionals && section(t("listed_by"), professionals.map((broker, at) => listingBroker(broker, portraits[at]))),
      el("p.row.spread.muted.small",
        listing.updatedAt && el("span", `${t("updated")} ${dateText(listing.updatedAt)}`),
        credit(listing, card),
        listing.sourceUrl && link("", listing.sourceUrl, t("source")))),
    similar?.length && shelf(el("h2", t("similar")), listingCards(similar, cards)),
  ];
}
