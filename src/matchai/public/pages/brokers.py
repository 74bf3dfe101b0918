"""A broker's page, which is also the front of their own site, and their business card."""

import re
from textwrap import wrap

from starlette.responses import Response

from matchai.listings.model import Professional
from matchai.public.pages.linked_data import broker_data
from matchai.public.pages.rendering import HEADERS, render
from matchai.public.pages.visit import Visit
from matchai.public.profiles import broker_of, portrait_of, profile_of
from matchai.search.index import bits

_LISTINGS = 12


async def profile_page(visit: Visit) -> Response:
    broker = visit.broker()
    return profile_response(visit, broker, f"/brokers/{broker.slug}")


async def card_page(visit: Visit) -> Response:
    broker = visit.broker(having="card")
    return profile_response(visit, broker, f"/brokers/{broker.slug}/card", "card")


def profile_response(visit: Visit, broker: Professional, path: str, template: str = "broker") -> Response:
    listed = visit.inventory.listed_by(broker)
    profile = profile_of(broker, [], listed.count(), visit.language, visit.origin)
    return render(
        visit,
        template,
        path=path,
        broker=profile,
        record=broker,
        cards=visit.cards(bits.page(listed, 0, _LISTINGS)),
        linked_data=broker_data(profile, portrait_of(broker, visit.origin)),
    )


async def contact_file(visit: Visit) -> Response:
    """The business card as a vCard 3.0, which phones add to their contacts."""
    record = visit.broker(having="card")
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
