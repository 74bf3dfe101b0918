"""What workers and replicas share while they run: rate counts, sessions, their events, and signals."""

from matchai.errors import UsageError
from matchai.settings import Settings
from matchai.state.base import State
from matchai.state.embedded import EmbeddedState

__all__ = ["State", "open_state"]


def open_state(settings: Settings) -> State:
    """Reaches no network, so a server starts even while Redis is down."""
    settings.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not settings.redis_url:
        return EmbeddedState(settings.folder)
    try:
        from matchai.state.redis import RedisState
    except ImportError:
        raise UsageError('Redis needs its driver. In the checkout, run: pip install ".[redis]"') from None
    return RedisState(settings.redis_url, settings.folder)
