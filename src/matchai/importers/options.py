"""The options of an import, and those of them that a source remembers."""

import shlex
from dataclasses import dataclass, field
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from matchai.errors import UsageError
from matchai.listings.model import Publication
from matchai.listings.store import Source

Publish = Literal["none", "pages", "cards"]
PUBLICATIONS: dict[Publish, tuple[Publication, ...]] = {
    "none": (),
    "pages": ("page",),
    "cards": ("page", "card"),
}


class Reading(Struct, frozen=True, omit_defaults=True):
    """How a source's files are read: the options that it remembers."""

    mapping: dict[str, str] = {}
    fixed: dict[str, str] = {}
    publish: Publish = "none"
    # The folder of Centris's code tables.
    codes: str = ""

    @classmethod
    def of(cls, source: Source | None) -> Reading:
        try:
            return msgspec.convert(source.memory.get("options", {}) if source else {}, cls)
        except msgspec.ValidationError as error:
            raise UsageError(
                f"The source's remembered options cannot be read ({error}). Add --forget."
            ) from None

    def remembered_by(self, source: Source) -> Source:
        return replace(source, memory=source.memory | {"options": msgspec.to_builtins(self)})

    def brokers(self) -> tuple[str, ...]:
        return tuple(self.fixed.get("professionals", "").replace(",", " ").split())

    def remembered_beyond(self, given: ImportOptions) -> str:
        """Those that were not given this time, as they would be typed."""
        options = [
            *(
                ("--map", f"{name}={value}")
                for name, value in self.mapping.items()
                if name not in given.mapping
            ),
            *(("--set", f"{name}={value}") for name, value in self.fixed.items() if name not in given.fixed),
        ]
        if self.publish != "none" and not given.publish:
            options.append(("--publish", self.publish))
        if self.codes and not given.codes:
            options.append(("--codes", self.codes))
        return " ".join(map(shlex.join, options))


@dataclass(frozen=True)
class ImportOptions:
    source: str | None = None
    snapshot: bool = False
    mapping: dict[str, str] = field(default_factory=dict)
    fixed: dict[str, str] = field(default_factory=dict)
    publish: Publish | None = None
    codes: str | None = None
    # Leaves out the options remembered so far.
    forget: bool = False
    force: bool = False
    dry_run: bool = False

    def reading_of(self, source: Source | None) -> Reading:
        kept = Reading.of(None if self.forget else source)
        return Reading(
            mapping={name: column for name, column in kept.mapping.items() if name not in self.fixed}
            | self.mapping,
            fixed=kept.fixed | self.fixed,
            publish=self.publish or kept.publish,
            codes=self.codes or kept.codes,
        )
