"""The words of the pages, beside those that they share with the widget."""

from matchai.listings.wording import Pair
from matchai.public.look.labels import LABELS

PAGE_LABELS: dict[str, Pair] = LABELS | {
    "colon": ("\u00a0:", ":"),
    "skip": ("Aller au contenu", "Skip to content"),
    "other_language": ("English", "Français"),
    "tagline": ("Décrivez la propriété que vous cherchez", "Describe the place you’re looking for"),
    "pitch": (
        "Cherchez dans vos mots, ici ou depuis votre assistant IA.",
        "Search in your own words, here or from your AI assistant.",
    ),
    "search": ("Rechercher", "Search"),
    "example": ("Condo 3 chambres à Laval, moins de 600 000 $", "3 bedroom condo in Laval under 600k"),
    "latest": ("Récemment mises à jour", "Recently updated"),
    "sort": ("Trier", "Sort"),
    "relevance": ("Pertinence", "Relevance"),
    "newest": ("Récentes", "Newest"),
    "price_asc": ("Moins chères", "Lowest price"),
    "price_desc": ("Plus chères", "Highest price"),
    "address": ("Adresse", "Address"),
    "phone": ("Téléphone", "Phone"),
    "email": ("Courriel", "Email"),
    "business_card": ("Carte professionnelle", "Business card"),
    "save_contact": ("Ajouter aux contacts", "Add to contacts"),
    "demo": (
        "Démonstration\u00a0: inscriptions et courtiers fictifs.",
        "Demo: these listings and brokers are fictional.",
    ),
    "connect": ("Connecter un assistant", "Connect an assistant"),
    "connect_intro": (
        "Votre assistant peut chercher ces inscriptions pour vous, par MCP. Aucun compte ni clé.",
        "Your assistant can search these listings for you, over MCP. No account or key is needed.",
    ),
    "connect_claude": (
        "Dans Paramètres → Connecteurs, ajoutez un connecteur personnalisé avec cette adresse.",
        "In Settings → Connectors, add a custom connector with this address.",
    ),
    "connect_chatgpt": (
        "Dans les paramètres des applications, activez le mode développeur, puis créez un connecteur sans "
        "authentification.",
        "In the settings for apps, turn on developer mode, then create a connector with no authentication.",
    ),
    "connect_terminal": ("Lancez cette commande dans un terminal.", "Run this command in a terminal."),
    "connect_other": (
        "Ajoutez ceci à leur configuration. Le transport est Streamable HTTP.",
        "Add this to their configuration. The transport is Streamable HTTP.",
    ),
    "other_clients": ("Autres clients", "Other clients"),
    "needs_https": (
        "Claude et ChatGPT ne joignent qu’une adresse HTTPS publique. Placez ce serveur derrière un tunnel "
        "ou un proxy, et démarrez-le avec --public-url.",
        "Claude and ChatGPT can only reach a public HTTPS address. Put this server behind a tunnel or a "
        "proxy, and start it with --public-url.",
    ),
    "no_listing": ("Cette inscription n’est pas disponible", "This listing is not available"),
    "no_listing_advice": (
        "Elle a peut-être été vendue, louée ou retirée. D’autres vous attendent.",
        "It may have been sold, rented or withdrawn. There are others to see.",
    ),
    "no_broker": ("Ce profil n’est pas disponible", "This profile is not available"),
    "no_broker_advice": ("Il n’est pas publié sur ce site.", "It is not published on this site."),
    "too_many": ("Trop de recherches", "Too many searches"),
    "too_many_advice": ("Réessayez dans une minute.", "Try again in a minute."),
    "unreadable": ("Cette recherche n’a pas pu être lue", "This search could not be read"),
    "unreadable_advice": ("Recommencez-la dans vos mots.", "Start it again in your own words."),
}
