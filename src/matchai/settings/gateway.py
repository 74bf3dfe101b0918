"""The `[gateway]` and `[gateway.oauth]` tables."""

from typing import Annotated

from msgspec import Meta

from matchai.settings.section import Section, is_protected


class OAuth(Section, frozen=True, kw_only=True):
    issuer: Annotated[str, Meta(description="Your identity provider, exactly as its tokens' `iss` has it.")]
    audience: Annotated[
        str | None, Meta(description="The `aud` of its tokens. Default: the gateway's URLs.")
    ] = None
    jwks_url: Annotated[
        str | None, Meta(description="Where its signing keys are. Default: read from its metadata.")
    ] = None
    scopes: Annotated[
        dict[str, tuple[str, ...]], Meta(description="For each scope, the read-only tools that it opens.")
    ] = {}  # noqa: RUF012 (msgspec copies it)
    write_scopes: Annotated[
        dict[str, tuple[str, ...]],
        Meta(description="For each scope, the tools that it opens, those that write included."),
    ] = {}  # noqa: RUF012

    def __post_init__(self) -> None:
        if not is_protected(self.issuer) or not is_protected(self.jwks_url or self.issuer):
            raise ValueError("issuer and jwks_url must be https:// addresses")


class Gateway(Section, frozen=True, kw_only=True):
    session_ttl: Annotated[float, Meta(gt=0, description="Idle seconds after which a session lapses.")] = 1800
    max_sessions: Annotated[int, Meta(ge=2, description="Most sessions open at once.")] = 50_000
    require_key: Annotated[bool, Meta(description="Refuse callers who have no key or login.")] = False
    allowed_origins: Annotated[
        tuple[str, ...], Meta(description="Web origins, besides our own, whose pages may call the gateway.")
    ] = ()
    audit_days: Annotated[int, Meta(ge=1, le=36_500, description="Days that an audit entry is kept.")] = 90
    audit_entries: Annotated[
        int, Meta(ge=1, description="Most audit entries kept. Calls without a key are counted apart.")
    ] = 1_000_000
    oauth: Annotated[OAuth | None, Meta(description="Accept logins from an identity provider.")] = None
