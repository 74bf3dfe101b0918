// A listing as a card. `row` is what the model sees too; `card` comes from `_meta`.
const isReduced = (card) => daysSince(card.reducedAt) < shared.reducedDays;

function badges(row, card) {
  const visit = card.openHouses?.find(({ start, end }) => (end ? daysSince(end) < 0 : daysSince(start) < shared.openHouseDays));
  const day = visit && localTime(visit.start, row.province, { day: "numeric", month: "short" });
  return el(".row.badges",
    daysSince(card.listedAt) < shared.newDays && el("span.badge.new", t("new")),
    isReduced(card) && el("span.badge.reduced", t("reduced")),
    visit && el("span.badge.visit", joined([t("open_house"), day])));
}

function priceAndSizes(row, card) {
  const before = isReduced(card) && el("s", el("span.unseen", `${t("was")} `), card.reducedFrom);
  return [el("p.price", `${row.priceText} `, before), card.sizes?.length && list("ul.row.sizes", card.sizes)];
}

const fictionalBadge = (record) => record.fictional && el("span.badge.fictional", t("fictional"));
const credit = (row, card) => row.attribution && link("", card.attributionUrl, row.attribution);

// A listing with no title of its own is named after its kind and place, which need no repeating.
const addsTo = (title, line) => line?.split(", ").some((part) => !title.includes(part));

function listingCard(row, card = {}) {
  return el("li.card",
    photo(card.photo, "", badges(row, card), fictionalBadge(row)),
    el(".card-body",
      priceAndSizes(row, card),
      el("h2.card-title", opener("", "get_listing", row, row.title)),
      [card.kind, placeOf(row)].map((line) => addsTo(row.title, line) && el("p.muted.small", line)),
      el("p.byline",
        row.broker && el("span", el("b", row.broker)),
        [row.brokerTitle, row.agency].map((line) => line && el("span", line)),
        credit(row, card))));
}

const listingCards = (rows, cards = []) => rows.map((row, at) => listingCard(row, cards[at]));

// A heading with its controls, then whatever goes `between`, then the cards.
function shelf(heading, cards, { between, control } = {}) {
  const reel = el("ul.cards.reel", cards);
  return [el(".row.bar", heading, arrows(reel), control), between, reel];
}

function skeleton() {
  const bones = () => [1, 2, 3, 4].map(() => el(".bone"));
  const cards = [1, 2, 3, 4].map(() => el("li.card", el(".photo"), el(".card-body", bones())));
  return [el("h1.unseen", t("loading")), el("ul.cards.reel.skeleton", { inert: "" }, cards)];
}
