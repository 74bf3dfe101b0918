"""The `[gateway]` table."""

from typing import Annotated

from msgspec import Meta

from matchai.settings.section import Section


class Gateway(Section, frozen=True, kw_only=True):
    session_ttl: Annotated[float, Meta(gt=0, description="Idle seconds after which a session lapses.")] = 1800
    max_sessions: Annotated[int, Meta(ge=2, description="Most sessions open at once.")] = 50_000
    require_key: Annotated[bool, Meta(description="Refuse callers who have no key or login.")] = False
    allowed_origins: Annotated[
        tuple[str, ...], Meta(description="Web origins, besides our own, whose pages may call the gateway.")
    ] = ()
