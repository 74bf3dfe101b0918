"""Makes any number of fictional listings from a seed, one at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, time, timedelta
from random import Random

from matchai.demo import phrases
from matchai.demo.brokers import make_broker
from matchai.demo.photos import VARIANTS, photo_url
from matchai.demo.places import Place, load_places
from matchai.demo.styles import RENTAL_FEATURES, Style, load_styles
from matchai.listings.clocks import zone_of
from matchai.listings.model import Bilingual, Listing, OpenHouse, PriceChange, Record, Status

_LISTINGS_PER_BROKER = 60
_STATUSES: list[Status] = ["sold", "sold", "draft", "withdrawn"]
_STATUSES += ["published"] * 96
_POSTAL_ENDINGS = [
    f"{a}{letter}{b}" for a in range(1, 10) for letter in "ABCEGHJKLMNPRSTVWXYZ" for b in range(1, 10)
]
_INDOOR_SCENES = {"land": (), "commercial": ("office",)}


def generate(count: int = 3000, seed: int = 0, now: datetime | None = None) -> Iterator[Record]:
    """The brokers, then `count` listings. The same arguments give the same records."""
    rng = Random(seed)
    places = load_places()
    markets: dict[str, list[Place]] = defaultdict(list)
    for place in places:
        markets[place.market].append(place)
    brokers_per_weight = count / _LISTINGS_PER_BROKER / sum(place.weight for place in places)
    brokers: dict[str, list[str]] = defaultdict(list)
    number = 0
    for market, territory in markets.items():
        for _ in range(max(1, round(brokers_per_weight * sum(place.weight for place in territory)))):
            broker = make_broker(number, territory, rng)
            brokers[market].append(str(broker.id))
            number += 1
            yield broker
    maker = _ListingMaker(rng, now or datetime.now(UTC), places, brokers)
    for number in range(count):
        yield maker.make(str(100_001 + number))


class _ListingMaker:
    def __init__(
        self, rng: Random, now: datetime, places: list[Place], brokers: dict[str, list[str]]
    ) -> None:
        self._random = rng.random
        self._now = now.replace(microsecond=0)
        self._brokers = brokers
        self._places = [place for place in places for _ in range(place.weight)]
        self._styles = load_styles()
        self._visits = {province: _weekend_visits(now, province) for province in {p.province for p in places}}

    def make(self, id: str) -> Listing:
        place = self._pick(self._places)
        style = self._pick(self._styles[place.setting])
        listing = Listing(
            id=id,
            status=self._pick(_STATUSES),
            transaction="rent" if self._random() < style.rent_odds else "sale",
            property_type=style.property_type,
            units=style.units,
            professionals=(self._pick(self._brokers[place.market]),),
            fictional=True,
        )
        self._locate(listing, place)
        self._build(listing, style)
        self._price(listing, place, style)
        self._date(listing, place)
        self._describe(listing, place, style)
        self._photograph(listing, style)
        # Real sources leave gaps.
        if self._random() < 0.07:
            listing.area_sqft = None
        if self._random() < 0.07:
            listing.year_built = None
        return listing

    def _pick[T](self, options: Sequence[T]) -> T:
        # Three times as fast as Random.choice, which counts over a million listings.
        return options[int(self._random() * len(options))]

    def _locate(self, listing: Listing, place: Place) -> None:
        random = self._random
        number = 10 + int(random() * 4000)
        if place.province == "QC":
            listing.address = f"{number}, {self._pick(phrases.FRENCH_STREETS)}"
        else:
            listing.address = f"{number} {self._pick(phrases.ENGLISH_STREETS)}"
        listing.city, listing.province = place.city, place.province
        listing.neighbourhood, listing.region = place.neighbourhood or None, place.region or None
        listing.postal_code = f"{place.postal_prefix} {self._pick(_POSTAL_ENDINGS)}"
        spread = 0.01 if place.neighbourhood else 0.02
        listing.latitude = int((place.latitude + (random() - 0.5) * spread) * 1e5) / 1e5
        listing.longitude = int((place.longitude + (random() - 0.5) * spread * 1.4) * 1e5) / 1e5
        listing.hide_address = random() < 0.06

    def _build(self, listing: Listing, style: Style) -> None:
        random = self._random
        features = [feature for feature, odds in style.features.items() if random() < odds]
        if style.bedrooms:
            listing.bedrooms = bedrooms = self._pick(style.bedrooms)
            listing.bathrooms = 1 + int(random() * 0.7 + bedrooms * 0.29)
            if style.lot_area and random() < 0.45:
                listing.powder_rooms = 1
            if listing.transaction == "rent":
                features += [
                    f for f, odds in RENTAL_FEATURES.items() if random() < odds and f not in features
                ]
        if style.base_area:
            listing.area_sqft = int(
                (style.base_area + 220 * (listing.bedrooms or 0)) * (0.85 + random() * 0.35)
            )
            if random() < 0.07:
                listing.year_built = self._now.year - 1
                features.append("new_construction")
            else:
                listing.year_built = style.oldest + int(random() * (self._now.year - 4 - style.oldest))
        if style.lot_area:
            listing.lot_area_sqft = int(style.lot_area * (0.6 + random()))
        listing.features = tuple(features)
        if "pool" in style.features and "pool" not in features and random() < 0.9:
            listing.absent_features = ("pool",)

    def _price(self, listing: Listing, place: Place, style: Style) -> None:
        random = self._random
        level = (
            place.price_per_sqft * style.price_level * (0.8 + random() * 0.25 + 0.02 * len(listing.features))
        )
        if "waterfront" in listing.features:
            level *= 1.3
        area = listing.area_sqft or listing.lot_area_sqft or 0
        if listing.transaction == "sale":
            listing.price = price = int(level * area / 5000) * 5000 + self._pick((4000, 4900, 5000))
            listing.yearly_taxes = int(price * (0.007 + random() * 0.003))
            listing.taxes_extra = "new_construction" in listing.features
            if style.property_type == "condo":
                listing.monthly_fees = int(area * (0.25 + random() * 0.2))
            elif style.units:
                listing.yearly_revenue = int(price / (14 + random() * 7) / 60) * 60
        elif style.property_type == "commercial":
            listing.price, listing.price_unit, listing.taxes_extra = int(8 + level / 20), "sqft_year", True
        else:
            # Rents differ less than prices do, from one place or size to the next.
            listing.price = int((area + 350) * (0.45 + level / 480) / 25) * 25
            listing.available_date = (self._now + timedelta(31 + int(random() * 120))).date().replace(day=1)

    def _date(self, listing: Listing, place: Place) -> None:
        random = self._random
        age = 600 + int(random() ** 1.3 * 150 * 86_400)
        listing.listed_at = listed = self._now - timedelta(0, age)
        listing.updated_at = updated = self._now - timedelta(0, int(age * random()))
        if listing.transaction != "sale" or listing.price is None:
            return
        if age > 20 * 86_400 and random() < 0.2:
            first = listing.price + 5000 * (1 + int(listing.price * random() * 0.07 / 5000))
            listing.price_history = (
                PriceChange(at=listed, price=first),
                PriceChange(at=updated, price=listing.price),
            )
        if listing.area_sqft and not listing.hide_address and random() < 0.13:
            listing.open_houses = (self._pick(self._visits[place.province]),)

    def _describe(self, listing: Listing, place: Place, style: Style) -> None:
        pick, features = self._pick, listing.features
        masculine, feminine, english = pick(
            phrases.ADJECTIVES if style.base_area else phrases.LAND_ADJECTIVES
        )
        if "new_construction" in features:
            masculine, feminine, english = "neuf", "neuve", "Brand-new"
        noun_fr, noun_en = ("Studio", "studio") if listing.bedrooms == 0 else (style.french, style.english)
        name_fr, name_en = f"{noun_fr} {feminine if style.feminine else masculine}", f"{english} {noun_en}"
        headlines = [phrase for feature, phrase in phrases.HEADLINES.items() if feature in features]
        best_fr, best_en = pick(headlines[:2] or [("", "")])
        listing.title = Bilingual(fr=name_fr + best_fr, en=name_en + best_en)

        if bedrooms := listing.bedrooms:
            plural = "s" if bedrooms > 1 else ""
            name_fr += f" de {bedrooms} chambres" if plural else " d’une chambre"
            name_en += f" with {bedrooms} bedroom{plural}"
        spot = place.neighbourhood or place.city
        around_fr, around_en = pick(phrases.SURROUNDINGS[place.setting])
        french, english_text = zip(
            (name_fr + ".", name_en + "."),
            pick(phrases.DETAILS.get(style.property_type, phrases.INTERIORS)),
            *[pick(phrases.FEATURE_SENTENCES[feature]) for feature in features],
            (f"{spot}\u00a0: {around_fr}", f"{spot}: {around_en}"),
            strict=True,
        )
        listing.description = Bilingual(fr=" ".join(french), en=" ".join(english_text))

    def _photograph(self, listing: Listing, style: Style) -> None:
        # The newest listings open the home page, so they all have pictures.
        if self._random() < 0.02 and listing.updated_at and (self._now - listing.updated_at).days > 2:
            return
        variant = int(self._random() * VARIANTS)
        outside = "lakeside" if style.scene == "cabin" and "waterfront" in listing.features else style.scene
        scenes = [outside, *_INDOOR_SCENES.get(style.property_type, ("living", "kitchen", "bedroom"))]
        # Flats are often shown from the inside first.
        if not style.lot_area and self._random() < 0.55:
            scenes.insert(0, scenes.pop(1 + variant % (len(scenes) - 1)))
        listing.photos = tuple([photo_url(scene, variant) for scene in scenes])


def _weekend_visits(now: datetime, province: str) -> list[OpenHouse]:
    """Afternoons on the next four weekend days, in local time."""
    zone = zone_of(province)
    days = [now.astimezone(zone).date() + timedelta(ahead) for ahead in range(1, 15)]
    return [
        OpenHouse(
            start=datetime.combine(day, time(hour), zone), end=datetime.combine(day, time(hour + 2), zone)
        )
        for day in days
        if day.weekday() >= 5
        for hour in (13, 14)
    ]
