"""`professionals`: add and edit brokers, and choose what each one publishes."""

from typing import Annotated, Any

import typer
from typer import Argument
lazy import msgspec

from matchai.cli.options import AsJson, Config, Data, open_site
from matchai.errors import UsageError
lazy from matchai.cli.printing import print_records
lazy from matchai.listings.editing import OPERATOR, take_down
lazy from matchai.listings.model import Professional, Publication
lazy from matchai.listings.naming import handle_of
lazy from matchai.listings.store import View, reading
lazy from matchai.listings.takedowns import ProfileTakedown
lazy from matchai.listings.text import name_key
lazy from matchai.search.index.folder import changing

commands = typer.Typer(
    name="professionals", no_args_is_help=True, help="List, add, edit and publish brokers."
)

Reference = Annotated[str, Argument(metavar="ID", help="The broker's id, URL or full name.")]
Assignments = Annotated[
    list[str] | None,
    Argument(metavar="[FIELD=VALUE]...", help="Such as agency='Immeubles Exemple' or languages=fr,en."),
]
Forms = Annotated[list[str] | None, Argument(metavar="[site|page|card]...")]

_FIELDS = (
    "name",
    "title",
    "agency",
    "licence",
    "published",
    "domain",
    "phone",
    "email",
    "languages",
    "places",
    "bio",
    "photo",
)
_LISTS = ("published", "languages", "places")
# `--phone 555-0100` is taken like `phone=555-0100`.
_FIELDS_AS_OPTIONS = {"ignore_unknown_options": True}


@commands.command("list")
def list_(as_json: AsJson = False, data: Data = None, config: Config = None) -> None:
    """Every stored broker, with what they publish."""
    _, engine = open_site(config, data)
    with reading(engine) as store:
        print_records(
            store.professionals(),
            lambda one: (one.public_id, ",".join(one.published) or "no profile", one.name, one.agency),
            as_json=as_json,
        )


@commands.command(context_settings=_FIELDS_AS_OPTIONS)
def add(
    words: Annotated[
        list[str], Argument(metavar="NAME [FIELD=VALUE]...", help=f"Fields: id, {', '.join(_FIELDS)}.")
    ],
    data: Data = None,
    config: Config = None,
) -> None:
    """Add a broker and print their id. Attach them to a file with: import --set professionals=ID"""
    has_name = "=" not in words[0] and not words[0].startswith("--")
    fields = _read_fields([f"name={words[0]}", *words[1:]] if has_name else words, allowed=("id", *_FIELDS))
    if "name" not in fields:
        raise UsageError('Give the broker\'s name first: matchai professionals add "Hélène Exemple"')
    id = fields.pop("id", None) or name_key(fields["name"]).replace(" ", "-")
    broker = Professional(id=id, **fields, pinned=tuple(fields))
    settings, engine = open_site(config, data)
    with changing(engine, settings.folder) as edit:
        if any(handle_of(str(one.public_id)) == handle_of(id) for one in edit.professionals()):
            raise UsageError(
                f"A broker already has the id {id}. Change them with `set`, or give another id=."
            )
        edit.save_professionals(OPERATOR, [broker])
    typer.echo(broker.public_id)


@commands.command("set", context_settings=_FIELDS_AS_OPTIONS)
def set_(
    reference: Reference, assignments: Assignments = None, data: Data = None, config: Config = None
) -> None:
    """Change a broker's fields. An empty value clears one. Later imports leave them alone."""
    if not assignments:
        raise UsageError(
            f"Say what to change, such as phone=514-555-0101. The fields are: {', '.join(_FIELDS)}."
        )
    fields = _read_fields(assignments)
    settings, engine = open_site(config, data)
    with changing(engine, settings.folder) as edit:
        broker = edit.set_professional(str(_named(edit, reference).public_id), fields)
    _print_forms(broker, broker.published)


@commands.command()
def publish(reference: Reference, forms: Forms = None, data: Data = None, config: Config = None) -> None:
    """Publish a broker's page (the default), site or card. Only a card shows their phone and e-mail."""
    added = _read_forms(forms or ["page"])
    settings, engine = open_site(config, data)
    with changing(engine, settings.folder) as edit:
        broker = _named(edit, reference)
        published = tuple(dict.fromkeys(broker.published + added))
        broker = edit.set_professional(str(broker.public_id), {"published": published})
    _print_forms(broker, published)
    typer.echo(f"Their profile is at {settings.origin}/brokers/{broker.slug}", err=True)
    command = f"matchai professionals set {broker.public_id}"
    if "card" in added and not (broker.phone or broker.email):
        typer.echo(f"The card has no phone or e-mail. Add them with: {command} phone=... email=...", err=True)
    if "site" in added and not broker.domain:
        typer.echo(f"The site needs a domain. Add it with: {command} domain=...", err=True)


@commands.command()
def unpublish(reference: Reference, forms: Forms = None, data: Data = None, config: Config = None) -> None:
    """Take down a broker's page, site or card, or by default all three."""
    _, engine = open_site(config, data)
    with reading(engine) as store:
        broker = _named(store, reference)
    takedown = ProfileTakedown(str(broker.public_id), _read_forms(forms or ["site", "page", "card"]))
    take_down(engine, [takedown])
    _print_forms(broker, takedown.leaves(broker))


def _named(store: View, reference: str) -> Professional:
    """By id or URL, or else by a name that only one broker has: the ids of a file's brokers are hashes."""
    try:
        return store.named_professional(reference)
    except UsageError:
        key = name_key(reference)
        namesakes = [one for one in store.professionals() if key and name_key(one.name) == key]
        if not namesakes:
            raise
    if len(namesakes) > 1:
        ids = ", ".join(str(one.public_id) for one in namesakes)
        raise UsageError(f"Several brokers are named {reference}. Give one of their ids: {ids}")
    return namesakes[0]


def _print_forms(broker: Professional, forms: tuple[Publication, ...]) -> None:
    typer.echo(f"{broker.public_id}: {', '.join(forms) or 'no profile'}")


def _read_forms(words: list[str]) -> tuple[Publication, ...]:
    forms: tuple[Publication, ...] = _read_fields([f"published={','.join(words)}"])["published"]
    return forms


def _read_fields(words: list[str], allowed: tuple[str, ...] = _FIELDS) -> dict[str, Any]:
    given: dict[str, object] = {}
    remaining = iter(words)
    for word in remaining:
        name, equals, value = word.removeprefix("--").partition("=")
        if name not in allowed or not (equals or word.startswith("--")):
            raise UsageError(f"Cannot read {word!r}. Write FIELD=VALUE, with one of: {', '.join(allowed)}.")
        value = (value if equals else next(remaining, "")).strip()
        given[name] = (
            [item.strip() for item in value.split(",") if item.strip()] if name in _LISTS else value or None
        )
    try:
        checked = msgspec.convert({"name": "-"} | given, Professional)
    except msgspec.ValidationError as error:
        raise UsageError(f"{error}. A name is required, and `published` holds site, page or card.") from None
    return {name: getattr(checked, name) for name in given}
