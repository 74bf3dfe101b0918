"""The `[feeds.NAME]` tables."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta

from matchai.settings.section import Section, is_protected


class Feed(Section, frozen=True, kw_only=True):
    url: Annotated[str, Meta(description="The root of the RESO Web API service.")]
    kind: Annotated[Literal["reso", "ddf"], Meta(description="`ddf` for CREA's REALTOR.ca feed.")] = "reso"
    token_env: Annotated[str | None, Meta(description="The variable that holds a fixed bearer token.")] = None
    token_url: Annotated[str | None, Meta(description="Or where client credentials get a token.")] = None
    client_id: Annotated[str | None, Meta(description="The client id; for DDF, the user name.")] = None
    client_secret_env: Annotated[
        str | None, Meta(description="The variable that holds the client secret; for DDF, the password.")
    ] = None
    scope: Annotated[str | None, Meta(description="The scope to ask for. For DDF: `DDFApi_Read`.")] = None
    filter: Annotated[
        str | None, Meta(description="An OData `$filter` that chooses the listings. Not for DDF.")
    ] = None
    page_size: Annotated[int, Meta(ge=1, le=5000, description="How many records to ask for at once.")] = 100
    interval_minutes: Annotated[
        float, Meta(ge=0, description="How often `matchai serve` syncs it; 0 leaves it to `matchai sync`.")
    ] = 60
    publish: Annotated[
        Literal["none", "pages", "cards"],
        Meta(description="Whether its brokers get a page, or a page with their phone and e-mail."),
    ] = "none"
    attribution: Annotated[
        str | None, Meta(description="A credit that the agreement requires beside each listing.")
    ] = None

    def __post_init__(self) -> None:
        for address in filter(None, (self.url, self.token_url)):
            if not is_protected(address) or urlsplit(address).query:
                raise ValueError("url and token_url must look like https://host/path")
        credentials = (self.token_url, self.client_id, self.client_secret_env)
        if any(credentials) if self.token_env else not all(credentials):
            raise ValueError("give either token_env, or token_url, client_id and client_secret_env")
        if self.is_ddf and self.filter:
            raise ValueError("a DDF feed takes no filter: choose its listings in CREA's dashboard")

    @property
    def is_ddf(self) -> bool:
        return self.kind == "ddf" or urlsplit(self.url).hostname == "ddfapi.realtor.ca"
