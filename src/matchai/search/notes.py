"""What a search tells beside its results: words that nothing mentions, and listings left out."""

from bitarray.util import any_and

from matchai.listings.model import Language
from matchai.listings.wording import FEATURE_LABELS, Pair, listing_count, say
from matchai.search.matching import Match
from matchai.search.merging import reversed_bounds
from matchai.search.terms import terms_of

_MOST_KEYWORDS = 12
_EMPTY_SITE: Pair = (
    "Ce site n’a encore aucune inscription publiée.",
    "This site has no published listings yet.",
)
_REVERSED: Pair = ("Un minimum dépasse son maximum.", "A minimum is above its maximum.")
_SUBJECTS: dict[str, Pair] = {
    "price": ("prix", "price"),
    "bedrooms": ("chambres", "bedrooms"),
    "bathrooms": ("salles de bain", "bathrooms"),
    "area": ("superficie", "living area"),
    "year": ("année de construction", "year built"),
    "type": ("type de propriété", "property type"),
    "transaction": ("vente ou location", "sale or rent"),
    "place": ("lieu", "place"),
    "position": ("position exacte", "exact position"),
    **{str(feature): label for feature, label in FEATURE_LABELS.items()},
}


def notes_on(match: Match, keywords: list[str], language: Language) -> list[str]:
    if not match.total and not match.inventory.size:
        return [say(_EMPTY_SITE, language)]
    notes = [say(note, language) for note in match.notes]
    if not match.total and reversed_bounds(match.filters):
        return [*notes, say(_REVERSED, language)]
    if keywords and match.total:
        absent = ", ".join([word for word in keywords[:_MOST_KEYWORDS] if not _is_mentioned(word, match)])
        if absent:
            lead = ("Aucune de ces inscriptions ne mentionne :", "None of these listings mentions:")
            notes.append(f"{say(lead, language)} {absent}.")
    count, subjects = match.left_out()
    if count:
        notes.append(_left_out(count, subjects, language))
    return notes


def _is_mentioned(keyword: str, match: Match) -> bool:
    index, terms = match.inventory.index, terms_of(keyword)
    for term in terms:
        for _, name in index.weighted_sets(term):
            if any_and(match.rows, index.sets[name]):
                return True
    return not terms


def _left_out(count: int, subjects: list[str], language: Language) -> str:
    listings = listing_count(count, language)
    values = ", ".join([say(_SUBJECTS[subject], language) for subject in subjects])
    if language == "fr":
        return f"{listings} écartée{'s' if count > 1 else ''} faute de valeur connue : {values}."
    return f"{listings} left out for lack of a known value: {values}."
