"""The grammar: one rule for each kind of lexeme, applied from left to right to fill a draft."""

from collections.abc import Callable

from matchai.search.parser.draft import Draft
from matchai.search.parser.lexemes import EDGE, Lexeme
from matchai.search.parser.reader import Reader
from matchai.search.parser.rules import amounts, glue, things, whereabouts
from matchai.search.parser.scanner import Scan
from matchai.search.parser.vocabulary import Kind

# A kind that is not here matters only to the rules of its neighbours.
_RULES: dict[Kind, Callable[[Reader, Lexeme], None]] = {
    "type": things.read_type,
    "studio": things.read_studio,
    "feature": things.read_feature,
    "lack": things.read_feature,
    "new": things.read_new,
    "transaction": things.read_transaction,
    "sort": things.read_sort,
    "open_house": things.read_open_house,
    "word": things.read_word,
    "unknown": things.read_word,
    "place": whereabouts.read_place,
    "near": whereabouts.read_near,
    "at": whereabouts.read_at,
    "landmark": whereabouts.read_landmark,
    "station": whereabouts.read_landmark,
    "address": whereabouts.read_address,
    "listing_id": whereabouts.read_listing_id,
    "broker": things.read_broker,
    "number": amounts.read_number,
    "scale": amounts.read_number,
    "half": amounts.read_number,
    "decade": amounts.read_number,
    "bound": amounts.read_bound,
    "trailing": amounts.read_trailing_bound,
    "subject": amounts.read_subject,
    "unit": amounts.read_unit,
    "negation": glue.read_opener,
    "indifference": glue.read_opener,
    "aside": glue.read_opener,
    "want": glue.read_want,
    "with": glue.read_with,
    "comma": glue.read_comma,
    "stop": glue.read_stop,
}


def apply_rules(scan: Scan) -> Draft:
    reader, lexemes = Reader(scan), scan.lexemes
    while (lexeme := lexemes[reader.index]) is not EDGE:
        if rule := _RULES.get(lexeme.kind):
            rule(reader, lexeme)
        reader.index += 1
    return reader.draft
