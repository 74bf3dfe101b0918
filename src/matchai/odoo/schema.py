"""An instance's models and fields. Every name that a caller gives is resolved here, under the policy."""

import re

import msgspec

from matchai.errors import ToolError
from matchai.odoo.cache import Cache
from matchai.odoo.client import Client
from matchai.odoo.faults import RefusedError
from matchai.odoo.model import Field, Model, did_you_mean, quoted
from matchai.odoo.policy import Policy, denied

MAX_PATH_LENGTH = 6
_MODEL_NAME = re.compile(r"\w{1,64}(\.\w{1,64}){0,9}", re.ASCII)


class Schema:
    def __init__(self, client: Client, policy: Policy) -> None:
        self._client = client
        self.policy = policy
        self._models = Cache(self._fetch_model)
        # The label of each model that the Odoo user and the policy both let through.
        self.labels = Cache(self._fetch_labels)

    async def model(self, name: str) -> Model:
        return await self._models.get(name)

    async def field(self, model: Model, name: str) -> Field:
        field = model.field(name)
        if not await self.permits(model, name):
            raise denied(f"The field `{name}` of `{model.name}`")
        return field

    async def path(self, model: Model, path: str) -> list[Field]:
        """The fields along a dotted path."""
        first, *rest = path.split(".", MAX_PATH_LENGTH)
        if len(rest) == MAX_PATH_LENGTH:
            raise ToolError(f"A path has at most {MAX_PATH_LENGTH} fields.")
        fields = [await self.field(model, first)]
        for name in rest:
            fields.append(await self.field(await self.behind(fields[-1]), name))
        return fields

    async def behind(self, field: Field) -> Model:
        """The model that a path or a sub-domain enters through this field."""
        if not field.relation:
            raise ToolError(f"`{field.name}` is a {field.type} field, not a relation: nothing can follow it.")
        if self.policy.visible_rows(field.relation):
            raise ToolError(
                f"`{field.relation}` cannot be reached through `{field.name}`. Search it directly."
            )
        return await self.model(field.relation)

    async def permits(self, model: Model, name: str) -> bool:
        """Whether a field is free of secrets, counting what it mirrors and the labels that it shows."""
        if name not in model.verdicts:
            model.verdicts[name] = await self._judge(model, name)
        return model.verdicts[name]

    async def _judge(self, model: Model, name: str) -> bool:
        if model.hides(name):
            return False
        field = model.all_fields.get(name)
        if field is None:
            return True
        if field.relation and not await self._shows_labels(field.relation):
            return False
        for position, step in enumerate(field.mirrored, 1):
            if not await self.permits(model, step):
                return False
            if position < len(field.mirrored):
                hop = model.all_fields.get(step)
                if not (hop and hop.relation) or self.policy.visible_rows(hop.relation):
                    return False
                model = await self.model(hop.relation)
        return True

    async def _shows_labels(self, relation: str) -> bool:
        return not (await self.model(relation)).hides("display_name")

    async def _fetch_model(self, name: str) -> Model:
        if not _MODEL_NAME.fullmatch(name):
            raise await self._unknown(name)
        if self.policy.hides_model(name):
            raise denied(f"The model `{name}`")
        try:
            fields = await self._client.call(name, "fields_get", attributes=Field.__struct_fields__)
        except RefusedError:
            if name in await self.labels.get():
                raise
            raise await self._unknown(name) from None
        return Model(name, msgspec.convert(fields, dict[str, Field]), self.policy)

    async def _unknown(self, name: str) -> ToolError:
        hint = did_you_mean(name, (await self.labels.get()).items())
        return ToolError(f"Odoo has no model {quoted(name)}.{hint or ' List the models to find its name.'}")

    async def _fetch_labels(self) -> dict[str, str]:
        try:
            rows = await self._client.call("ir.model", "get_available_models")
        except RefusedError:
            # Older versions lack that method, but let ordinary users read `ir.model`.
            lasting = [["transient", "=", False]]
            rows = await self._client.call(
                "ir.model", "search_read", domain=lasting, fields=["model", "name"]
            )
        labels = {row["model"]: row.get("display_name") or row["name"] for row in rows}
        return {name: labels[name] for name in sorted(labels) if not self.policy.hides_model(name)}
