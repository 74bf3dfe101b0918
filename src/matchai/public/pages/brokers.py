"""A broker's page, which is also the front of their own site, and their business card."""

import re
from textwrap import wrap

from starlette.responses import Response

from matchai.listings.model import Professional
from matchai.listings.views import absolute
from matchai.public.details import broker_of, profile_of, rows_and_cards
from matchai.public.pages.linked_data import broker_data
from matchai.public.pages.rendering import HEADERS, error_page, render
from matchai.public.pages.visit import Visit
from matchai.search.index import bits

_LISTINGS = 12


async def profile_page(visit: Visit) -> Response:
    broker = visit.broker()
    if broker is None:
        return error_page(visit, 404, "no_broker")
    return profile_response(visit, broker, f"/brokers/{broker.slug}")


def profile_response(visit: Visit, broker: Professional, path: str, template: str = "broker") -> Response:
    inventory, language = visit.inventory, visit.language
    rows, cards = rows_and_cards(
        inventory, bits.page(inventory.listed_by(broker), 0, _LISTINGS), language, ""
    )
    profile = profile_of(inventory, broker, language, visit.origin, rows)
    portrait = broker.photo and absolute(visit.origin, broker.photo)
    return render(
        visit,
        template,
        path=path,
        broker=profile,
        record=broker,
        rows=rows,
        cards=cards,
        linked_data=broker_data(profile, portrait),
    )


async def card_page(visit: Visit) -> Response:
    broker = visit.broker()
    if broker is None or "card" not in broker.published:
        return error_page(visit, 404, "no_broker")
    return profile_response(visit, broker, f"/brokers/{broker.slug}/card", "card")


async def contact_file(visit: Visit) -> Response:
    """The business card as a vCard 3.0, which phones add to their contacts."""
    record = visit.broker()
    if record is None or "card" not in record.published:
        return error_page(visit, 404, "no_broker")
    broker = broker_of(record, visit.language, visit.origin)
    given, _, family = broker.name.partition(" ")
    fields = {
        "FN": broker.name,
        "TITLE": broker.title,
        "ORG": broker.agency,
        "TEL;TYPE=WORK": broker.phone,
        "EMAIL;TYPE=WORK": broker.email,
        "URL": broker.website or broker.url,
    }
    lines = [
        "BEGIN:VCARD",
        "VERSION:3.0",
        f"N:{_vcard_text(family)};{_vcard_text(given)};;;",
        *(f"{name}:{_vcard_text(value)}" for name, value in fields.items() if value),
        "END:VCARD",
    ]
    folded = ("\r\n ".join(wrap(line, 70, drop_whitespace=False)) for line in lines)
    headers = HEADERS | {"Content-Disposition": f'attachment; filename="{record.slug}.vcf"'}
    return Response("\r\n".join(folded) + "\r\n", headers=headers, media_type="text/vcard")


def _vcard_text(text: str) -> str:
    return re.sub(r"[\\,;]", r"\\\g<0>", " ".join(text.split()))
