"""Phone numbers and e-mail addresses typed into a text."""

import re

from matchai.listings.streets import MASK

_SEPARATOR = r"[\s._/•·*\-\u2010-\u2015\u2212]"
_GAP = rf"{_SEPARATOR}{{0,3}}"
# Most texts have no run of digits like this, and it is far quicker to look for than a whole number.
_DIGITS_IN_A_ROW = re.compile(r"[0-9][0-9][0-9][^\w,]{0,4}_?[0-9][0-9]")
_PHONE = re.compile(
    rf"(?<!\d)(?:(?:\+?1{_GAP})?\(?[2-9]\d\d\)?{_GAP}[2-9]\d\d(?!(?<=00) (?:19|20)\d\d){_GAP}\d\d[ .-]?\d\d"
    # A local number, which a range of prices or areas ("900-1200 pi²") must not be taken for.
    r"|(?<![$\d-])[2-9]\d\d(?<!00)(?<!50)[-.]\d{4}(?! ?(?:\$|/|pi|pc|sq|sf|ft|par mois|per month))"
    r"|\+\d(?:[ .-]?\d){8,13})(?!\d)"
)
_EMAIL = re.compile(
    r"[\w.+-]{1,64} ?(?:@|[(\[](?:at|arobase)[)\]]) ?[\w-]{1,63}(?:\.[\w-]{1,63})*\.[^\W\d]{2,}", re.I
)


def without_contacts(text: str) -> str:
    if "@" in text or "at)" in text or "at]" in text or "arobase" in text:
        text = _EMAIL.sub(MASK, text)
    return _PHONE.sub(MASK, text) if _DIGITS_IN_A_ROW.search(text) or "+" in text else text
