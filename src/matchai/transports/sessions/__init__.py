"""Streamable HTTP with sessions, batches and event streams, as the gateway speaks it."""

from matchai.transports.sessions.access import Access
from matchai.transports.sessions.endpoint import SessionEndpoint
from matchai.transports.sessions.manager import SessionManager

__all__ = ["Access", "SessionEndpoint", "SessionManager"]
