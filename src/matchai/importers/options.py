"""The options of an import, and those of them that a source remembers."""

import shlex
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from matchai.listings.model import Publication
from matchai.listings.store import Source

PUBLICATIONS: dict[str, tuple[Publication, ...]] = {"none": (), "pages": ("page",), "cards": ("page", "card")}


@dataclass(frozen=True)
class Reading:
    """How a source's files are read: the options that it remembers."""

    mapping: dict[str, str] = field(default_factory=dict)
    fixed: dict[str, str] = field(default_factory=dict)
    publish: str = "none"
    # The folder of Centris's code tables.
    codes: str = ""

    @classmethod
    def of(cls, source: Source | None) -> "Reading":
        kept = source.memory.get("options", {}) if source else {}
        return cls(**{name: value for name, value in kept.items() if name in cls.__dataclass_fields__})

    def as_memory(self) -> dict[str, Any]:
        return {"options": {name: getattr(self, name) for name in self.__dataclass_fields__}}

    @cached_property
    def brokers(self) -> tuple[str, ...]:
        return tuple(self.fixed.get("professionals", "").replace(",", " ").split())

    def remembered_beyond(self, given: "ImportOptions") -> str:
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
    publish: str | None = None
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
