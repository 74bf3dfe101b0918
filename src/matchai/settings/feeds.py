"""The `[feeds.NAME]` tables."""

from typing import Annotated

from msgspec import Meta

from matchai.settings.section import Section


class Feed(Section, frozen=True, kw_only=True):
    url: Annotated[str, Meta(description="The root of the RESO Web API service.")]
