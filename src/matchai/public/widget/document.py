"""Joins the widget's styles, words and scripts into its one document."""

import json
from datetime import timedelta

from matchai.listings.clocks import EASTERN, ZONES
from matchai.listings.views import OPEN_HOUSE_LENGTH
from matchai.listings.wording import Pair
from matchai.public import look
from matchai.public.look.labels import LABELS
from matchai.search.languages import LANGUAGE_NAMES

_OWN_LABELS: dict[str, Pair] = {
    "listing": ("inscription", "listing"),
    "loading": ("Chargement…", "Loading…"),
    "back": ("Retour", "Back"),
    "previous": ("Précédent", "Previous"),
    "next": ("Suivant", "Next"),
    "expand": ("Agrandir", "Expand"),
    "open": ("Voir la fiche", "View listing"),
    "error": ("Impossible d’afficher ce résultat", "This result could not be shown"),
    "failed": ("La demande n’a pas abouti. Réessayez.", "That did not go through. Please try again."),
    "cancelled": ("La demande a été annulée.", "The request was cancelled."),
}
_SHARED = {
    "labels": LABELS | _OWN_LABELS,
    "languageNames": LANGUAGE_NAMES,
    "zones": ZONES,
    "eastern": EASTERN,
    "openHouseDays": OPEN_HOUSE_LENGTH / timedelta(days=1),
    "newDays": look.NEW_DAYS,
    "reducedDays": look.REDUCED_DAYS,
}
# They share one scope, and `app.js` starts them.
_SCRIPTS = (
    "host.js",
    "words.js",
    "elements.js",
    "cards.js",
    "results.js",
    "listing.js",
    "broker.js",
    "app.js",
)

DOCUMENT = f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>Listings</title>
<style>{look.STYLES}
{look.read_files("matchai.public.widget", "widget.css")}</style></head>
<body>{look.ICONS}<main class="stack" tabindex="-1"></main><p class="unseen" role="status"></p>
<script type="module">const shared = {json.dumps(_SHARED, ensure_ascii=False, separators=(",", ":"))};
{look.read_files("matchai.public.widget", *_SCRIPTS)}</script></body></html>"""
