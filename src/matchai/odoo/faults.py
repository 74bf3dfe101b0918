"""Turns Odoo's failures into errors that say what to do, without its tracebacks, SQL or paths."""

from matchai.errors import ToolError, UnavailableError
from matchai.protocol.jsonrpc import Json

BAD_KEY = (
    "Odoo refused the gateway's API key. It may have expired: an ordinary user's key lasts 90 days at most. "
    "The operator must check the key that `api_key_env` names, and `login`."
)
UNCERTAIN = "The change may or may not have been saved: read the records before trying it again."
_MESSAGE_LENGTH = 600


class RefusedError(ToolError):
    """Odoo is well, and turned this call down."""


def from_odoo(error: Json) -> Exception:
    """Classifies by the exception's name, because messages are translated."""
    module, _, kind = str(error.get("name")).rpartition(".")
    message = str(error.get("message")).partition("Traceback")[0][:_MESSAGE_LENGTH]
    if kind in ("Unauthorized", "AccessDenied"):
        return UnavailableError(BAD_KEY)
    if kind == "OperationalError":
        return UnavailableError("Odoo cannot open its database. The operator must check `database`.")
    if module == "odoo.exceptions":
        return RefusedError(f"Odoo refused ({kind}): {' '.join(message.split())}")
    if kind == "ValueError" or module == "werkzeug.exceptions":
        # Later lines can quote the code that Odoo was running.
        return RefusedError("Odoo refused: " + message.partition("\n")[0])
    return RefusedError(
        f"Odoo could not run this call ({kind[:60]}). Check the values; its log has the details."
    )


def from_status(status: int, *, writes: bool) -> Exception:
    """For a reply that did not come from Odoo's API."""
    if 300 <= status < 400:
        advice = "The operator must set `url` to the final address, since redirects are not followed."
    elif status < 500:
        advice = "The operator must check `url`, `database` and `protocol`."
    else:
        advice = "Try again shortly."
    if writes and not 300 <= status < 500:
        advice = UNCERTAIN
    return UnavailableError(f"Odoo's address answered HTTP {status}, and not as Odoo's API does. {advice}")
