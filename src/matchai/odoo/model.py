"""One Odoo model as `fields_get` describes it, and what can be judged of its fields from that alone."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from msgspec import Struct

from matchai.errors import ToolError
from matchai.odoo.policy import Policy, denied, sounds_secret

TEXT_TYPES = ("char", "text", "html")
WHOLE_TYPES = ("integer", "many2one_reference")
NUMBER_TYPES = (*WHOLE_TYPES, "float", "monetary")
DATE_TYPES = ("date", "datetime")
_SECRET_BEARING_TYPES = (*TEXT_TYPES, "binary", "json", "serialized", "integer")
_ECHO_LENGTH = 100


class Field(Struct):
    """The attributes that we ask `fields_get` for."""

    type: str
    name: str = ""
    string: Any = ""
    help: Any = None
    relation: str | None = None
    # The path of the field that it mirrors, which is also how inherited fields appear.
    related: str | list[str] | None = None
    depends: list[str] = []
    selection: list[tuple[Any, Any]] = []
    # Up to Odoo 16, the workflow states in which a read-only field can be edited.
    states: Any = None
    # Add-ons put any truthy value in these.
    required: Any = False
    readonly: Any = False
    store: Any = False
    searchable: Any = False
    sortable: Any = False

    @property
    def mirrored(self) -> list[str]:
        return self.related.split(".") if isinstance(self.related, str) else self.related or []


def quoted(value: object) -> str:
    return f"`{str(value)[:_ECHO_LENGTH]}`"


def did_you_mean(typed: str, choices: Iterable[tuple[str, object]]) -> str:
    """Suggests from (name, label) pairs, since people type either."""
    pairs = list(choices)
    names = {str(label).lower(): name for name, label in pairs} | {name.lower(): name for name, _ in pairs}
    nearest = dict.fromkeys(names[match] for match in get_close_matches(typed[:_ECHO_LENGTH].lower(), names))
    return f" Did you mean {' or '.join(map(quoted, nearest))}?" if nearest else ""


class Model:
    def __init__(self, name: str, fields: Mapping[str, Field], policy: Policy) -> None:
        self.name = name
        self.all_fields = fields
        self._policy = policy
        self._hidden: dict[str, bool] = {}
        for key, field in fields.items():
            field.name = key
        if name == "res.partner" and "display_name" in fields:
            # It lists the e-mail and tax number too, but shows them only for context keys that we refuse.
            fields["display_name"].depends = ["name"]
        self.fields = {key: field for key, field in fields.items() if not self.hides(key)}
        # What the schema has since followed into other models: whether each such field may be used.
        self.verdicts: dict[str, bool] = {}

    def field(self, name: str) -> Field:
        if name in self.fields:
            return self.fields[name]
        if name in self.all_fields:
            raise denied(f"The field `{name}` of `{self.name}`")
        hint = did_you_mean(name, ((field.name, field.string) for field in self.fields.values()))
        raise ToolError(f"`{self.name}` has no field {quoted(name)} that this Odoo user can see.{hint}")

    def require_name_search(self) -> None:
        """Odoo matches a name against fields that it does not list, such as a contact's tax number."""
        self.field("display_name")
        texts = (name for name, field in self.all_fields.items() if field.type == "char")
        if any(self._policy.denies_field(self.name, name) for name in texts):
            raise ToolError(
                f"A name search of `{self.name}` could match fields that the gateway's policy denies. "
                "Put a condition on one of its fields instead, such as `name`."
            )

    def hides(self, name: str) -> bool:
        """Also answers for a field that Odoo does not show this user, which another may still mirror."""
        if name not in self._hidden:
            # Computed fields can depend on each other in a circle.
            self._hidden[name] = False
            field = self.all_fields.get(name)
            suspect = self._is_suspect(field) if field else _may_be_secret(name)
            closed = field and field.relation and self._policy.hides_model(field.relation)
            self._hidden[name] = bool(closed) or self._policy.hides_field(self.name, name, suspect=suspect)
        return self._hidden[name]

    def _is_suspect(self, field: Field) -> bool:
        # Studio gives its fields meaningless names, so their labels count too.
        names = (field.name, str(field.string)) if field.name.startswith("x_") else (field.name,)
        if field.type in _SECRET_BEARING_TYPES and any(map(sounds_secret, names)):
            return True
        if field.relation or field.type in ("boolean", "selection"):
            return False
        return any(self._draws_on_secret(field, path.split(".")) for path in field.depends)

    def _draws_on_secret(self, field: Field, path: list[str]) -> bool:
        source = self.all_fields.get(path[0])
        if source and source.relation and (len(path) == 1 or field.type not in TEXT_TYPES):
            # A count or a sum of closed records does not tell their secrets.
            return False
        return self.hides(path[0]) or (len(path) > 1 and _may_be_secret(path[-1]))


def _may_be_secret(name: str) -> bool:
    """For a field whose type is not known."""
    return sounds_secret(name) and not name.endswith(("_id", "_ids"))
