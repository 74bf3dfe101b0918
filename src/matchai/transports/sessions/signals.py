"""What one process tells the others. A session's requests and streams may each be anywhere."""

from msgspec import Struct
from msgspec.json import Decoder


class _Signal(Struct, tag=True):
    # The sender has already acted, so it skips its own signals.
    sender: str


class Ended(_Signal):
    sessions: list[str]


class Cancelled(_Signal):
    session: str
    request: str


class Posted(_Signal):
    """A session has a new event."""

    session: str


class Resumed(_Signal):
    """A stream goes on elsewhere, so its old connection is dead even if it looks open."""

    session: str
    stream: str


class ToolsChanged(_Signal):
    pass


Signal = Ended | Cancelled | Posted | Resumed | ToolsChanged

decode_signal = Decoder[Signal](Signal).decode
