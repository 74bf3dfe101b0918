"""The languages that a broker may speak, by code and by name."""

from matchai.listings.text import fold
from matchai.listings.wording import Pair

LANGUAGE_NAMES: dict[str, Pair] = {
    "fr": ("français", "French"),
    "en": ("anglais", "English"),
    "es": ("espagnol", "Spanish"),
    "it": ("italien", "Italian"),
    "pt": ("portugais", "Portuguese"),
    "de": ("allemand", "German"),
    "ar": ("arabe", "Arabic"),
    "zh": ("chinois", "Chinese"),
    "yue": ("cantonais", "Cantonese"),
    "vi": ("vietnamien", "Vietnamese"),
    "ht": ("créole", "Creole"),
    "el": ("grec", "Greek"),
    "ru": ("russe", "Russian"),
    "uk": ("ukrainien", "Ukrainian"),
    "ro": ("roumain", "Romanian"),
    "pl": ("polonais", "Polish"),
    "fa": ("persan", "Persian"),
    "he": ("hébreu", "Hebrew"),
    "hi": ("hindi", "Hindi"),
    "pa": ("pendjabi", "Punjabi"),
    "ur": ("ourdou", "Urdu"),
    "ko": ("coréen", "Korean"),
    "tl": ("tagalog", "Tagalog"),
}
_OTHER_NAMES = {"espanol": "es", "mandarin": "zh", "farsi": "fa", "filipino": "tl"}
_CODES = {fold(name): code for code, names in LANGUAGE_NAMES.items() for name in names} | _OTHER_NAMES


def language_code(language: str) -> str:
    """`es` for "es-MX", "Spanish" or "espagnol". A name that we do not know stands for itself."""
    name = fold(language).strip().partition("-")[0]
    return _CODES.get(name, name)
