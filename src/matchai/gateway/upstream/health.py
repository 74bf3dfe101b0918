"""Whether a server answers, and so how soon to ask it again."""

import asyncio
import logging
from time import monotonic

from matchai.gateway.upstream.link import Link, LinkError

log = logging.getLogger(__name__)


class Health:
    """Logs each change once."""

    def __init__(self, server: str, link: Link) -> None:
        self.fault: LinkError | None = None
        # Set once the first attempt has ended, well or not.
        self.known = asyncio.Event()
        self._server = server
        self._link = link
        self._failing_since = 0.0

    def failed(self, fault: LinkError) -> None:
        if self.fault is None:
            self._failing_since = monotonic()
            log.warning("servers.%s is down: %s. %s", self._server, fault, self._link.remedy())
        self.fault = fault
        self.known.set()

    def answered(self) -> None:
        if self.fault:
            log.warning("servers.%s is back.", self._server)
        self.fault = None
        self.known.set()

    def is_due(self, last_asked: float) -> bool:
        """Whether to ask again: soon after a failure, then less and less often."""
        limits = self._link.limits
        retry = min((last_asked - self._failing_since) / 2, limits.retry_seconds)
        return monotonic() - last_asked >= (retry if self.fault else limits.relist_seconds)
