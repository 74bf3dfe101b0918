"""The features that a listing's title or description claims, or says are absent. Precision comes first."""

from matchai.listings.model import Feature
from matchai.listings.text import fold
from matchai.search.parser.phrases import Phrases, phrases_of, vocabulary_file

# A feature and whether it is present. A decoy has no feature.
Claim = tuple[Feature | None, bool]

_BREAK = "."
# How many words away the context of a feature may be.
_REACH = 8

_CONTEXT = vocabulary_file("descriptions")


def _claims() -> Phrases[Claim]:
    file = vocabulary_file("features")
    groups: list[tuple[Claim, dict[str, str]]] = [((None, False), file["decoy"])]
    groups += [((feature, True), group) for feature, group in file["feature"].items()]
    groups += [((feature, False), group) for feature, group in file["lack"].items()]
    groups += [((None, False), {"any": _CONTEXT["decoys"]})]
    return Phrases(
        {tuple(phrase): claim for claim, group in groups for phrase in phrases_of(",".join(group.values()))}
    )


def _folded_byte(code: int) -> int:
    character = bytes([code]).decode("cp1252", "replace")
    if character in ".;!?\n•|*":
        return ord(_BREAK)
    letter = fold(character)[0]
    return ord(letter) if letter.isascii() and letter.isalnum() else ord(" ")


_CLAIMS = _claims()
_ABSENT, _DOUBTFUL, _TRANSPARENT, _ENGLISH = (
    frozenset(word for (word,) in phrases_of(_CONTEXT[name]))
    for name in ("absent", "doubtful", "transparent", "english")
)
_AFTER = Phrases(
    {
        tuple(phrase): name
        for name in ("absent_after", "doubtful_after")
        for phrase in phrases_of(_CONTEXT[name])
    }
)
# Folding through a byte table is several times faster than `listings.text.words`.
_FOLDED_BYTES = bytes(map(_folded_byte, range(256)))


def features_in(text: str) -> tuple[frozenset[Feature], frozenset[Feature]]:
    """The features present, and those stated absent. A feature said to be both is in neither."""
    words = text.encode("cp1252", "ignore").translate(_FOLDED_BYTES).decode().replace(_BREAK, " . ").split()
    present: set[Feature] = set()
    absent: set[Feature] = set()
    first_words = _CLAIMS.first_words
    end = 0
    for start in [index for index, word in enumerate(words) if word in first_words]:
        if start >= end and (found := _CLAIMS.match(words, start)):
            end, (feature, claimed) = found
            if feature is not None:
                verdict = claimed and _in_context(words, start, end)
                if verdict is not None:
                    (present if verdict else absent).add(feature)
    return frozenset(present - absent), frozenset(absent - present)


def _in_context(words: list[str], start: int, end: int) -> bool | None:
    """Whether the feature named by these words is present, absent or (None) not settled."""
    if after := _AFTER.match(words, end):
        return False if after[1] == "absent_after" else None
    if words[start] == "foyer" and not _ENGLISH.isdisjoint(words[max(0, start - _REACH) : end + _REACH]):
        return None
    adjacent = True
    for word in reversed(words[max(0, start - _REACH) : start]):
        if word == _BREAK:
            break
        if word in _DOUBTFUL:
            return None
        if adjacent and word in _ABSENT:
            return False
        adjacent = adjacent and word in _TRANSPARENT
    return True
