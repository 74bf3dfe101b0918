"""Reads each cell of a row, and gathers what they say."""

from collections.abc import Callable
from functools import lru_cache

from matchai.importers.tables.assembly import settle_type
from matchai.importers.tables.cells import DOUBT, Facts
from matchai.importers.tables.headers import BROKER_FIELDS
from matchai.importers.tables.joins import JOINED, joins
from matchai.importers.tables.layout import Binding, Layout
from matchai.importers.tables.pricing import Doubt

_REMEMBERED_CELLS = 8192


class FactReader:
    def __init__(self, layout: Layout, base: Facts) -> None:
        self._base, self._joins = base, joins(layout)
        read = [binding for binding in layout.bindings if binding.field not in (*JOINED, *BROKER_FIELDS)]
        # Later facts replace earlier ones, so a whole address comes first and the best named column last.
        read.reverse()
        read.sort(key=lambda binding: binding.field not in ("address", "street"))
        self._cells = [_cell_reader(binding) for binding in read if binding.field != "photos"]
        self._photos = sorted(_cell_reader(binding) for binding in read if binding.field == "photos")

    def read(self, cells: list[str], doubt: Doubt = lambda _column, _message: None) -> Facts:
        for join in self._joins:
            join(cells)
        facts = self._base.copy()
        for index, name, read in self._cells:
            if cell := cells[index]:
                facts |= read(cell)
                if DOUBT in facts:
                    doubt(name, facts.pop(DOUBT))
        if self._photos:
            links = []
            for index, name, read in self._photos:
                found = read(cells[index])
                links += found.get("photos", ())
                if DOUBT in found:
                    doubt(name, found[DOUBT])
            if links:
                facts["photos"] = tuple(dict.fromkeys(links))
        settle_type(facts)
        return facts


def _cell_reader(binding: Binding) -> tuple[int, str, Callable[[str], Facts]]:
    values, read = binding.column.values, binding.parser.read
    # Remembering cells only pays where they repeat.
    is_varied = len(values) > 500 and len(set(values)) > 0.97 * len(values)
    return (
        binding.column.index,
        binding.column.name,
        read if is_varied else lru_cache(_REMEMBERED_CELLS)(read),
    )
