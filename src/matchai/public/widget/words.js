// Labels, amounts and dates, in the language of the result on show.
let language = "en";

const say = (pair) => pair[language === "fr" ? 0 : 1];
const t = (key) => say(shared.labels[key]);
const joined = (parts, separator = " · ") => parts.filter(Boolean).join(separator);
const number = (value, options) => value.toLocaleString(`${language}-CA`, options);
const money = (value) => number(value, { style: "currency", currency: "CAD", trailingZeroDisplay: "stripIfInteger" });
const daysSince = (moment) => (Date.now() - new Date(moment)) / 86400000;

function setLanguage(tag) {
  language = document.documentElement.lang = /^fr/i.test(tag) ? "fr" : "en";
  document.title = t("listings");
}

function listingCount(count) {
  const plural = language === "fr" ? count > 1 : count !== 1;
  return `${number(count)} ${t("listing")}${plural ? "s" : ""}`;
}

function placeOf({ city, neighbourhood, province }) {
  return joined([neighbourhood, city], ", ") || province;
}

// As on the clock at the property, wherever the reader is.
function localTime(moment, province, options) {
  const inUtc = moment.endsWith("Z");
  const timeZone = inUtc ? (shared.zones[province] ?? shared.eastern) : "UTC";
  return new Date(inUtc ? moment : `${moment.slice(0, 19)}Z`).toLocaleString(`${language}-CA`, { ...options, timeZone });
}

const dateText = (moment) => new Date(moment.slice(0, 10)).toLocaleString(`${language}-CA`, { dateStyle: "long", timeZone: "UTC" });

function visitText({ start, end, virtual }, province) {
  const day = localTime(start, province, { weekday: "long", day: "numeric", month: "long" });
  const hours = [start, end].map((moment) => moment && localTime(moment, province, { timeStyle: "short" }));
  return joined([day, joined(hours, " – "), virtual && t("virtual")]);
}
