"""Reads a sentence's lexemes from left to right into a draft. Each kind of lexeme has one method."""

from collections.abc import Callable

from matchai.search.parser import notes
from matchai.search.parser.draft import Draft, Mention
from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.quantities import Quantity, read_quantity
from matchai.search.parser.scanner import Scan
from matchai.search.parser.scope import Scope
from matchai.search.parser.vocabulary import Kind

_OPPOSITE = {"over": "max", "under": "min", "before": "after", "after": "before"}
_DISTANCES = ("km", "miles", "metres", "minutes")
_WEAK_TYPES = ("land", "workplace", "home")
_ASIDE_SUBJECTS = ("charges", "income", "means", "assessment")
_WORDS = ("word", "unknown")


class Grammar:
    __slots__ = ("bound", "draft", "frenchness", "index", "lexemes", "near", "scope", "sentence", "subject")

    def __init__(self, scan: Scan) -> None:
        self.sentence, self.lexemes, self.frenchness = scan.sentence, scan.lexemes, scan.frenchness
        self.draft = Draft()
        self.scope = Scope(scan.sentence, scan.lexemes)
        # The lexeme being read.
        self.index = 0
        # What waits for the next number, or for the next place.
        self.bound: str | None = None
        self.subject: str | None = None
        self.near = False

    def read(self) -> Draft:
        while (lexeme := self.lexemes[self.index]).start >= 0:
            if method := _METHODS.get(lexeme.kind):
                method(self, lexeme)
            self.index += 1
        return self.draft

    def _forget(self) -> None:
        self.bound = self.subject = None
        self.near = False

    def _keep_words(self, lexeme: Lexeme) -> None:
        typed = self.sentence.typed[lexeme.start : lexeme.end]
        self.draft.keywords += [word for word in typed if len(word) > 2 or word.isdigit()]

    def _note_not_applied(self, start: int, end: int) -> None:
        self.draft.notes.append(notes.not_applied(self.sentence.quote(start, end)))

    # What is sought

    def read_type(self, lexeme: Lexeme) -> None:
        draft, following = self.draft, self.lexemes[self.index + 1]
        is_detail = self.near or (
            (draft.types or draft.weak_types or draft.quantities) and self._is_detail(lexeme)
        )
        stance = self.scope.stance(self.index)
        self._forget()
        self.subject = "lot" if lexeme.value == "land" else None
        if stance == "no" and following.kind == "with" and self.lexemes[self.index + 2].kind == "feature":
            # "Pas de maison avec piscine" refuses the pool.
            draft.excluded_features.append(self.lexemes[self.index + 2].value)
            self.index += 2
            stance = "yes"
        if stance == "no":
            if lexeme.value != "workplace":
                draft.excluded_types.append(lexeme.value)
        elif stance == "yes":
            if is_detail:
                self._keep_words(lexeme)
            elif lexeme.value in _WEAK_TYPES and not self._is_in_list_of_types():
                draft.weak_types.append(lexeme.value)
                if lexeme.value == "workplace":
                    self._keep_words(lexeme)
            else:
                draft.types.append(lexeme.value)

    def _is_detail(self, lexeme: Lexeme) -> bool:
        """Whether a type describes the thing sought before it: "house with an apartment", "4½ dans un duplex"."""
        index = self.index - 1
        while self.lexemes[index].kind in _WORDS and self.index - index < 3:
            index -= 1
        before, has_type = self.lexemes[index], bool(self.draft.types or self.draft.weak_types)
        article = self.sentence.word(before.end)
        if (
            before.kind == "at"
            and self.lexemes[index - 1].kind == "at"
            or before.kind == "at"
            and article in ("un", "une", "an")
        ):
            return has_type or lexeme.value == "plex"
        return has_type and (
            before.kind == "with" or self.lexemes[index - 1].kind == "with" and before.kind == "at"
        )

    def _is_in_list_of_types(self) -> bool:
        lexemes, index = self.lexemes, self.index
        return any(
            lexemes[index + step].kind in ("or", "and") and lexemes[index + 2 * step].kind == "type"
            for step in (-1, 1)
        )

    def read_studio(self, lexeme: Lexeme) -> None:
        stance = self.scope.stance(self.index)
        if self._is_detail(lexeme) and self.draft.types:
            self._keep_words(lexeme)
        elif stance != "ignore":
            bound = "over" if stance == "no" else None
            self.draft.quantities.append(Quantity(1.5, 1.5, "size", lexeme.start, lexeme.end, 0, bound=bound))

    def read_feature(self, lexeme: Lexeme) -> None:
        stance, is_nearby = self.scope.stance(self.index), self.near
        self._forget()
        if self.sentence.word(lexeme.end) in ("de", "of", "d"):
            self.subject = "lot" if lexeme.value == "yard" else "room_area"
        if is_nearby and lexeme.start - self.lexemes[self.index - 1].end and stance == "yes":
            self._keep_words(lexeme)
        elif stance != "ignore":
            wanted = (stance == "yes") == (lexeme.kind == "feature")
            if (
                wanted
                and lexeme.kind == "lack"
                and self.sentence.words[lexeme.start] in ("no", "pas", "sans")
            ):
                wanted = False
            (self.draft.features if wanted else self.draft.excluded_features).append(lexeme.value)

    def read_new(self, lexeme: Lexeme) -> None:
        following = self.lexemes[self.index + 1]
        # Someone who seeks "a new apartment" only means another one.
        builds = following.kind == "type" and following.value not in ("apartment", "home")
        if (builds or self.sentence.word(lexeme.end) == "homes") and self.sentence.word(
            lexeme.start - 1
        ) not in ("my", "our"):
            self.read_feature(Lexeme("feature", "new_construction", lexeme.start, lexeme.end))

    def read_transaction(self, lexeme: Lexeme) -> None:
        if lexeme.value == "rent_if_french" and self.frenchness < 0:
            return
        # "Pas de loyer au-dessus de 1500" denies the amount, not the renting.
        is_subject = self.lexemes[self.index + 1].kind == "bound" and self.scope.is_negating
        stance = "yes" if is_subject else self.scope.stance(self.index)
        self.near = False
        if stance == "yes":
            self.draft.transactions.append("sale" if lexeme.value == "sale" else "rent")

    def read_sort(self, lexeme: Lexeme) -> None:
        if self.lexemes[self.index + 1].kind == "number" and self.sentence.word(lexeme.end) in (
            "que",
            "than",
        ):
            return
        if self.scope.stance(self.index) == "yes":
            self.draft.sort = lexeme.value

    def read_open_house(self, lexeme: Lexeme) -> None:
        if self.scope.stance(self.index) == "yes":
            self.draft.open_house = True

    def read_word(self, lexeme: Lexeme) -> None:
        start = self.lexemes[self.index - 1].start if self.scope.is_negating else lexeme.start
        stance = self.scope.stance(self.index)
        if lexeme.kind != "station" or self.lexemes[self.index + 1].kind != "place":
            self.near = (
                self.near
                and lexeme.kind == "landmark"
                and self._names_landmark(lexeme, self.lexemes[self.index + 1])
            )
        if self.sentence.words[lexeme.end - 1] in ("terrain", "lot"):
            self.subject = "lot"
        if stance == "yes":
            self._keep_words(lexeme)
        elif stance == "no":
            self._note_not_applied(start, lexeme.end)

    def _names_landmark(self, landmark: Lexeme, following: Lexeme) -> bool:
        words = self.sentence.words
        is_generic = (
            words[landmark.start - 1] in ("a", "un", "une", "des") or words[landmark.start][-1] == "s"
        )
        return following.kind == "place" and not is_generic

    # Where

    def read_place(self, lexeme: Lexeme) -> None:
        before, following = self.lexemes[self.index - 1], self.lexemes[self.index + 1]
        near = (
            self.near or following.kind == "near_after" or (self.bound == "around" and before.kind == "bound")
        )
        stance = self.scope.stance(self.index)
        self._forget()
        in_landmark = before.kind == "landmark" or (
            following.kind == "landmark" and following.start == lexeme.end
        )
        if near and in_landmark and not any(place.kind == "station" for place in lexeme.value):
            self._keep_words(lexeme)
            start = before.start if before.kind == "landmark" else lexeme.start
            self._note_not_applied(start, lexeme.end if before.kind == "landmark" else following.end)
        elif stance != "ignore":
            self.draft.mentions.append(
                Mention(self.index, "not" if stance == "no" else "near" if near else "in")
            )
            self.near = near and following.kind == "or" and self.lexemes[self.index + 2].kind == "place"

    def read_near(self, lexeme: Lexeme) -> None:
        self.near = True
        self.scope.end_aside()

    def read_at(self, lexeme: Lexeme) -> None:
        # "Tout près, à Laval" is in Laval; "close to a pool" and "within 5 km in..." keep their nearness.
        if (
            self.near
            and self.sentence.typed[lexeme.start] != "a"
            and self.lexemes[self.index - 1].kind == "near"
        ):
            self.near = self.sentence.words[lexeme.start] not in ("in", "dans", "a")

    def read_address(self, lexeme: Lexeme) -> None:
        self._forget()
        if self.scope.stance(self.index) == "yes" and self.draft.address is None:
            self.draft.address = self.sentence.quote(lexeme.start, lexeme.end)
        else:
            self._note_not_applied(lexeme.start, lexeme.end)

    def read_listing_id(self, lexeme: Lexeme) -> None:
        self.draft.listing_ids.append(lexeme.value)

    # Amounts

    def read_bound(self, lexeme: Lexeme) -> None:
        if self.scope.is_negating:
            self.scope.close()
            self.bound = _OPPOSITE.get(lexeme.value, lexeme.value)
        elif not (self.bound in ("max", "min") and lexeme.value in ("around", "exact")):
            self.bound = lexeme.value
        if self.sentence.words[lexeme.start] == "from" and self.lexemes[self.index + 1].kind != "number":
            self.bound = None

    def read_subject(self, lexeme: Lexeme) -> None:
        if lexeme.value in ("other", "income") and self.lexemes[self.index + 1].kind not in (
            "number",
            "bound",
            "at",
        ):
            if self.sentence.words[lexeme.start].startswith(
                ("renov", "refait", "updated", "remodel", "revenu", "income")
            ):
                self.read_word(lexeme)
            return
        if lexeme.value not in ("price", "year", "area") or self.lexemes[self.index + 1].kind not in (
            "bound",
            "number",
        ):
            self.scope.stance(self.index)
        if not (
            lexeme.value == "price"
            and self.subject in _ASIDE_SUBJECTS
            and self.lexemes[self.index - 1].kind == "subject"
        ):
            self.subject = lexeme.value

    def read_number(self, lexeme: Lexeme) -> None:
        word, lexemes = self.sentence.words[lexeme.start], self.lexemes
        if lexeme.kind == "scale" and word in ("m", "k", "grand", "grands", "mil", "mill"):
            return
        before = lexemes[self.index - 1]
        quantity = read_quantity(self.sentence, lexemes, self.index, self.bound, self.subject)
        if word.isdigit() and len(word) >= 6 and self._is_listing_number(quantity, before):
            self.draft.listing_ids.append(word)
            return
        was_near = self.near
        self._forget()
        self.index = quantity.following - 1
        self._take_trailing_subject(quantity)
        stance = self.scope.stance(self.index)
        if quantity.unit in _DISTANCES:
            self._read_distance(quantity)
        elif stance == "no":
            self._note_not_applied(before.start if before.start >= 0 else quantity.start, quantity.end)
        elif stance == "yes" and not (quantity.unit == "size" and before.kind == "with" and self.draft.types):
            if was_near and before.kind == "near" and quantity.bound is None:
                quantity.bound = "around"
            self.draft.quantities.append(quantity)
            if quantity.unit == "other":
                self.subject = (
                    "other"
                    if lexemes[self.index + 1].kind in ("number", "bound")
                    and lexemes[self.index + 2].value == "years"
                    else None
                )

    def _is_listing_number(self, quantity: Quantity, before: Lexeme) -> bool:
        if quantity.unit or quantity.bound or quantity.subject == "price":
            return False
        is_round = quantity.low % 100 in (0, 99)
        return (
            before.kind == "listing_number"
            and (
                quantity.low >= 1e7 or not is_round or self.sentence.words[before.start] in ("mls", "centris")
            )
        ) or (1e6 <= quantity.low < 1e9 and not is_round)

    def _take_trailing_subject(self, quantity: Quantity) -> None:
        """The subject of "60k de mise de fonds" and "a 5000 sq ft lot" comes last."""
        index = self.index + 1
        index += self.lexemes[index].kind == "at" and self.lexemes[index + 1].kind in ("subject", "at")
        index += self.lexemes[index].kind == "at" and self.lexemes[index + 1].kind == "subject"
        lexeme, following = self.lexemes[index], self.lexemes[index + 1]
        if lexeme.value in ("land", "yard") and quantity.unit in ("sqft", "sqm"):
            quantity.subject = "lot"
        elif lexeme.kind == "subject" and lexeme.value != "other" and quantity.subject not in _ASIDE_SUBJECTS:
            linked = self.sentence.word(quantity.end) in (
                "de",
                "d",
                "en",
                "in",
                "for",
                "down",
                "cash",
                "comptant",
            )
            has_own_number = following.kind in ("number", "bound", "at") and not linked
            is_plausible = lexeme.value != "charges" or quantity.low < 20_000
            if (
                not has_own_number
                and is_plausible
                and (lexeme.value != "year" or quantity.unit is None)
                and (linked or quantity.subject != "price")
            ):
                quantity.subject, self.index = lexeme.value, index

    def _read_distance(self, quantity: Quantity) -> None:
        self.draft.radius = quantity
        self.near = True
        # "À 20 minutes de route de", "a 10 minute walk to"
        while self.lexemes[self.index + 1].kind == "word" and self.lexemes[self.index + 2].kind in (
            "bound",
            "to",
        ):
            self.index += 1

    def read_unit(self, lexeme: Lexeme) -> None:
        if lexeme.value in ("other", "years"):
            # The year in "July 2027" and the age in "kids under 10" are no filters.
            ahead = self.lexemes[self.index + 1 : self.index + 4]
            self.subject = "other" if any(other.kind == "number" for other in ahead) else self.subject
        elif lexeme.value in ("den", "storeys", "bedrooms", "bathrooms", "lot"):
            self.read_word(lexeme)
        elif lexeme.value == "month" and self.subject is None:
            self.subject = "month"

    # What holds the sentence together

    def read_opener(self, lexeme: Lexeme) -> None:
        self.scope.open(lexeme)
        self.near = False

    def read_want(self, lexeme: Lexeme) -> None:
        self.scope.end_aside()
        self._forget()

    def read_with(self, lexeme: Lexeme) -> None:
        if not self.scope.is_negating:
            self.scope.close()
        self._forget()

    def read_comma(self, lexeme: Lexeme) -> None:
        self.scope.pause()
        self._forget()

    def read_stop(self, lexeme: Lexeme) -> None:
        self.scope.close()
        self._forget()


_METHODS: dict[Kind, Callable[[Grammar, Lexeme], None]] = {
    "type": Grammar.read_type,
    "studio": Grammar.read_studio,
    "feature": Grammar.read_feature,
    "lack": Grammar.read_feature,
    "new": Grammar.read_new,
    "transaction": Grammar.read_transaction,
    "sort": Grammar.read_sort,
    "open_house": Grammar.read_open_house,
    "word": Grammar.read_word,
    "unknown": Grammar.read_word,
    "landmark": Grammar.read_word,
    "station": Grammar.read_word,
    "place": Grammar.read_place,
    "near": Grammar.read_near,
    "at": Grammar.read_at,
    "address": Grammar.read_address,
    "listing_id": Grammar.read_listing_id,
    "bound": Grammar.read_bound,
    "subject": Grammar.read_subject,
    "number": Grammar.read_number,
    "scale": Grammar.read_number,
    "half": Grammar.read_number,
    "decade": Grammar.read_number,
    "unit": Grammar.read_unit,
    "negation": Grammar.read_opener,
    "indifference": Grammar.read_opener,
    "aside": Grammar.read_opener,
    "want": Grammar.read_want,
    "with": Grammar.read_with,
    "comma": Grammar.read_comma,
    "stop": Grammar.read_stop,
}
