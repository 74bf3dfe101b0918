"""The demo's pictures: drawings in `drawings/`, coloured and arranged by a variant number."""

from functools import cache
from random import Random

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

VARIANTS = 60
SCENES = (
    *("house", "bungalow", "townhouse", "plex", "tower", "shop", "mobile"),
    *("cabin", "lakeside", "farm", "land"),
    *("living", "kitchen", "bedroom", "office", "portrait"),
)

# The sky's top and bottom, sun, far and near hills, grass, two leaf colours, and window glass.
_LIGHT_KEYS = ("sky", "horizon", "sun", "far", "near", "grass", "leaf", "leaf2", "glass")
_LIGHTS = (
    ("#6db3e8", "#dff1fb", "#fffbe6", "#a9cdd6", "#86b79c", "#7fb069", "#3f7d52", "#5e9c5b", "#b9dcef"),
    ("#8ec5e6", "#fdf0d9", "#fff6d6", "#c9c8c2", "#c4ab7c", "#a9b066", "#d1603d", "#e9a23b", "#c4dfeb"),
    ("#42528f", "#f6b48f", "#ffe9c4", "#8d7fa6", "#5c6488", "#4f7562", "#2b4c48", "#3b6355", "#ffd98a"),
    ("#9fd3e0", "#f6f7e4", "#ffffff", "#b7d6cd", "#9cc7a1", "#93c177", "#4f9464", "#efb7c4", "#c8e5ee"),
    ("#f2b880", "#fdeccd", "#fffaf0", "#dcbfa6", "#b3ae86", "#93a862", "#4c7048", "#76914c", "#ffe7b0"),
    ("#8fb4dc", "#eef4fb", "#ffffff", "#c5d5e8", "#dbe6f3", "#f5f9fd", "#3f6b63", "#cfdeec", "#ffe2a1"),
)
_FACADE_KEYS = ("wall", "roof", "door", "brick")
_FACADES = (
    ("#f4efe6", "#3d4451", "#c8553d", "#b5573f"),
    ("#7f9bb3", "#2f3a48", "#f2c14e", "#c98a62"),
    ("#c4694f", "#3b3638", "#27474e", "#9c4a3a"),
    ("#e6d5b8", "#5b4a42", "#2f6f62", "#d1b48c"),
    ("#59646f", "#262c34", "#d99a5b", "#8f9399"),
    ("#a5b59a", "#414a45", "#8c3b32", "#bd7455"),
    ("#f3dfa2", "#55606e", "#3d5a80", "#a85c48"),
)
_DECOR_KEYS = ("paint", "wood", "fabric", "accent", "cabinet")
_DECORS = (
    ("#f1ebe1", "#cfa678", "#46707a", "#e0a458", "#3f5f5b"),
    ("#dfe7e2", "#b98a5e", "#efe7da", "#c8664a", "#f7f4ee"),
    ("#f6f3ee", "#dcc09a", "#c57b57", "#38534d", "#2f4157"),
    ("#d9e0ea", "#a97c58", "#3a4a6b", "#e8b94f", "#e9e4db"),
    ("#efdfd3", "#c79a6d", "#7d9277", "#a8503c", "#93a68c"),
)
_HEADERS = {
    "Cache-Control": "public, max-age=86400",
    "Content-Security-Policy": "default-src 'none'",
    "Cross-Origin-Resource-Policy": "cross-origin",
    "X-Content-Type-Options": "nosniff",
}
_drawings = Environment(
    loader=PackageLoader("matchai.demo", "drawings"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@cache
def photo_url(scene: str, variant: int) -> str:
    return f"/demo/photos/{scene}-{variant % VARIANTS}.svg"


@cache
def _draw(scene: str, variant: int) -> str:
    """The scenes of one variant share their colours, so that a listing's pictures belong together."""
    return _drawings.get_template(f"{scene}.svg").render(
        dict(zip(_LIGHT_KEYS, _LIGHTS[variant % len(_LIGHTS)], strict=True)),
        **dict(zip(_FACADE_KEYS, _FACADES[variant % len(_FACADES)], strict=True)),
        **dict(zip(_DECOR_KEYS, _DECORS[variant % len(_DECORS)], strict=True)),
        variant=variant,
        rng=Random(variant),
    )


async def _photo(request: Request) -> Response:
    scene, _, variant = request.path_params["name"].partition("-")
    if scene not in SCENES or variant not in map(str, range(VARIANTS)):
        return PlainTextResponse("Not Found", 404)
    return Response(_draw(scene, int(variant)), headers=_HEADERS, media_type="image/svg+xml")


routes = [Route("/demo/photos/{name}.svg", _photo)]
