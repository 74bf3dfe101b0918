// Brokers: beside their listing, and as get_professional finds them.
function person(broker, nameTag, portrait) {
  const initials = broker.name.split(/\s+/, 2).map((word) => [...word][0]).join("");
  return el(".person",
    el(".avatar", { "aria-hidden": true }, initials, image(portrait)),
    el("", el(nameTag, broker.name), [broker.title, broker.agency].map((line) => line && el("p.muted.small", line))));
}

function contacts({ phone, email }) {
  // An extension after the number must not be dialled as part of it.
  const digits = phone?.match(/\+?\d[\d\s().-]*/)?.[0].replace(/[^+\d]/g, "");
  return [
    digits && link(".button", `tel:${digits}`, icon("phone"), phone),
    email && link(".button", `mailto:${encodeURIComponent(email).replace("%40", "@")}`, icon("mail"), email),
  ];
}

function listingBroker(broker, portrait) {
  return [person(broker, "b", portrait), el(".row", contacts(broker), broker.url && opener(".button", "get_professional", broker, t("profile")))];
}

function profile(broker, { photo: portrait, cards } = {}, alone) {
  const languages = broker.languages?.map((code) => (Object.hasOwn(shared.languageNames, code) ? say(shared.languageNames[code]) : code));
  const facts = [[t("languages"), languages?.join(", ")], [t("areas"), broker.places?.join(", ")], [t("licence"), broker.licence]];
  const count = listingCount(broker.listingCount);
  const all = host.capabilities.serverTools && broker.listingCount > broker.listings.length &&
    el("li.more", el("button.button", { onclick: () => go("search_listings", { professional: broker.id }) }, t("all_listings"), icon("next")));
  return [
    el(`article.panel.stack${alone ? ".profile" : ""}`,
      el(".row.spread", person(broker, alone ? "h1" : "h2", portrait), fictionalBadge(broker)),
      alone && broker.bio && el("p.prose", broker.bio),
      alone ? factList(facts) : el("p.muted.small", joined([count, languages?.join(", ")])),
      el(".row",
        alone ? link(".button.primary", broker.url, t("profile"), icon("out")) : opener(".button.primary", "get_professional", broker, t("profile")),
        contacts(broker),
        alone && broker.website && link(".button", broker.website, t("website"), icon("out")))),
    alone && broker.listings.length && shelf(el("h2", count), [listingCards(broker.listings, cards), all]),
  ];
}

function brokersView({ professionals }, meta) {
  return professionals.map((broker, at) => profile(broker, meta.professionals?.[at], professionals.length === 1));
}
