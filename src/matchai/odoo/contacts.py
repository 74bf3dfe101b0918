"""Guards contacts against changes that Odoo itself passes on to them, and users' addresses against any."""

from matchai.errors import ToolError
from matchai.odoo.instance import Instance
from matchai.odoo.model import Field, Model
from matchai.odoo.policy import denied
from matchai.protocol.jsonrpc import Json

CONTACT = "res.partner"
_SYNCED_DETAILS = ("email", "phone", "mobile")
_WITH_ARCHIVED = {"active_test": False}


async def check_contacts(
    odoo: Instance, model: Model, field: Field, values: Json, ids: list[int] | None
) -> None:
    """`ids` is empty for a new record, and None when it is not known which record the change lands on."""
    if model.name == CONTACT:
        if field.name == "email":
            await _check_not_logins(odoo, ids)
        return
    for link, detail in _synced_with(model, field):
        contacts = await _linked(odoo, model, link, values, ids)
        if contacts != []:
            reason = f"Odoo would copy `{field.name}` to the contact in `{link}`, so leave it out. "
            odoo.policy.require_writable(CONTACT, reason)
            if detail == "email":
                await _check_not_logins(odoo, contacts)


def _synced_with(model: Model, field: Field) -> list[tuple[str, str]]:
    """A lead's e-mail follows its contact's, and the reverse. Only the first shows in `fields_get`."""
    paths = (path.partition(".") for path in field.depends)
    return [
        (link, detail)
        for link, _, detail in paths
        if detail in _SYNCED_DETAILS
        and link in model.all_fields
        and model.all_fields[link].relation == CONTACT
    ]


async def _linked(
    odoo: Instance, model: Model, link: str, values: Json, ids: list[int] | None
) -> list[int] | None:
    if ids is not None and link in values:
        return [values[link]] if values[link] else []
    if not ids:
        return ids
    domain = [["id", "in", ids]]
    records = await odoo.client.call(model.name, "search_read", _WITH_ARCHIVED, domain=domain, fields=[link])
    return [record[link][0] for record in records if record[link]]


async def _check_not_logins(odoo: Instance, contacts: list[int] | None) -> None:
    """Whoever sets a user's address can have that user's password reset sent to it."""
    if contacts == [] or "res.users" in odoo.policy.writable:
        return
    if contacts is None:
        raise ToolError("That e-mail address belongs to a contact. Change it there, in a call of its own.")
    domain = [["partner_id", "in", contacts]]
    if await odoo.client.call("res.users", "search_count", _WITH_ARCHIVED, domain=domain):
        raise denied("Changing the e-mail address of someone who can sign in to Odoo")
