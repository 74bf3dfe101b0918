"""Errors whose message is meant to be read, named for who can act on them."""


class UsageError(Exception):
    """The operator can fix it. Printed as is, with a non-zero exit."""


class ToolError(Exception):
    """The assistant can fix it. Answered as an `isError` result that says what to try."""


class UnavailableError(Exception):
    """A service that we depend on is down. The caller should try again shortly."""
