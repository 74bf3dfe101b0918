"""Canada's places: their names, how they nest, and which of them a listing is in."""

from matchai.search.places.gazetteer import Choice, Gazetteer, Resolved, Role, complete_place
from matchai.search.places.location import Location
from matchai.search.places.place import Place, PlaceKind

__all__ = ["Choice", "Gazetteer", "Location", "Place", "PlaceKind", "Resolved", "Role", "complete_place"]
