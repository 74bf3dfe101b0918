"""One record of any RESO resource, read without trusting its types or spellings."""

from datetime import UTC, datetime, tzinfo
from typing import Any

from matchai.importers.plausible import number


def lookup(value: object) -> str:
    """An enumeration's value as it is compared: `Active Under Contract` equals `ActiveUnderContract`."""
    return "".join(filter(str.isalnum, value.lower())) if isinstance(value, str) else ""


class Entry:
    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields

    def text(self, *names: str) -> str:
        """The first of these fields that is filled in."""
        values = (self.fields.get(name) for name in names)
        return next(filter(None, (str(value).strip() for value in values if type(value) in (str, int))), "")

    def number(self, name: str) -> float | None:
        return number(self.fields.get(name))

    def lookup(self, *names: str) -> str:
        return lookup(self.text(*names))

    def lookups(self, name: str) -> list[str]:
        value = self.fields.get(name)
        return [
            item
            for item in map(lookup, value if isinstance(value, list) else self.text(name).split(","))
            if item
        ]

    def flag(self, name: str) -> bool | None:
        """None when it is not stated. Whatever is stated and is no clear yes counts as no."""
        value = self.fields.get(name)
        return None if value in (None, "") else str(value).strip().lower() in ("true", "yes", "y", "1")

    def moment(self, name: str, zone: tzinfo = UTC, day: str = "") -> datetime | None:
        """A timestamp, or a clock time on that day."""
        text = self.text(name)
        try:
            moment = datetime.fromisoformat(f"{day[:10]}T{text}" if text[2:3] == ":" else text)
        except ValueError:
            return None
        return moment.replace(tzinfo=moment.tzinfo or zone) if 1900 < moment.year < 2200 else None

    def entries(self, *names: str) -> list[Entry]:
        """The records that are nested in these fields."""
        values = (self.fields.get(name) for name in names)
        items = (item for value in values for item in (value if isinstance(value, list) else [value]))
        return [Entry(item) for item in items if isinstance(item, dict)]

    def photos(self, *categories: str) -> list[str]:
        """The addresses of its public pictures, in order. Not every Media item is a photo."""
        shown = [
            media
            for media in self.entries("Media")
            if media.lookup("MediaCategory") in categories
            and media.lookup("MediaStatus") in ("", "active", "complete")
            and not media.lookup("MediaType", "MimeType").endswith(("pdf", "mp4", "mov", "html"))
            and {"public", "idx"}.intersection(media.lookups("Permission") or ["public"])
        ]
        shown.sort(key=lambda media: (not media.flag("PreferredPhotoYN"), media.number("Order") or 0))
        return list(dict.fromkeys(filter(None, (media.text("MediaURL") for media in shown))))
