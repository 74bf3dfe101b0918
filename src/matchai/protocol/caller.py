"""Who is asking, as a transport tells it to the server and its tools."""

from collections.abc import Awaitable, Callable

from msgspec import Struct

# Takes the params of `notifications/progress`, without the token.
Progress = Callable[[dict[str, object]], Awaitable[None]]


class Identity(Struct, frozen=True):
    """The holder of a key or a login."""

    # Unique and never secret. It owns sessions and upstream connections.
    id: str
    name: str
    # Patterns of the tool names that it may call.
    allow: tuple[str, ...]
    write: bool


class Caller(Struct, gc=False):
    # What the rate limit counts by.
    address: str
    # What links in replies start with.
    origin: str
    # The path of the endpoint that was called.
    endpoint: str = ""
    identity: Identity | None = None
    session: str | None = None
    # Set when the request carries a progress token and the transport can deliver notifications.
    progress: Progress | None = None
