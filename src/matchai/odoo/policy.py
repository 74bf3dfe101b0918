"""Which models and fields are out of reach, judged by name. `schema.py` follows them through relations."""

import re
import unicodedata
from fnmatch import translate

from matchai.errors import ToolError, UsageError
from matchai.settings.odoo import OdooServer


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns.split())) or "(?!)", re.IGNORECASE)


_SECRET_WORD = re.compile(
    r"passw|passphrase|passcode|passkey|secret(?!ar)|credential|token|api_?key|oauth|webhook"
    r"|(?<![a-z])(pass|pwd|keys?|pin|t?otp|hmac|salt|csid|hash(key|iv)|access_code"
    r"|mot_de_passe|mdp|jeton|cle|nip)(?![a-z])"
)
# They hold keys, sessions, code, or copies of other models' values and of e-mails with sign-in links.
_SECRET_MODELS = _any_of(
    """ir.* base.* base_import.* auth.* auth_* bus.* res.config* res.device* res.company.ldap
    res.users.identitycheck iap.* certificate.* fetchmail.* google.* microsoft.* account_edi_proxy_client.*
    payment.provider payment.acquirer payment.link.wizard portal.* privacy.* sms.sms sms.account.*
    sms.twilio.* mail.mail mail.tracking.value mail.ice.server mail.push* mail.compose.message
    mail.template.preview spreadsheet.dashboard.share auditlog.* queue.job* db.backup vault*"""
)
_PLAIN_MODELS = {"ir.attachment", "ir.model", "ir.module.module", "ir.module.category"}
# Secrets under an innocent name: links with a token inside, badge numbers, the text of any stored file.
_SECRET_FIELDS = _any_of(
    """*:uuid *:*signup_url *:*invitation_url *:*invitation_link *:*invite_url *:*kiosk_url *:share_link
    *:sharing_url *:self_ordering_url *:survey_start_url hr.employee*:barcode
    ir.attachment:index_content"""
)
# Changing one of these runs code or grants rights.
_POWERFUL_MODELS = _any_of(
    """ir.* res.users* res.groups* res.role res.company mail.template* mail.alias* sms.template* digest.*
    mailing.mailing website website.page* website.controller.page website.snippet.filter theme.*
    account.tax account.report* hr.salary.rule gamification.goal.definition"""
)
# The chatter shares its table with the e-mails that Odoo sends, password resets included.
_VISIBLE_ROWS: dict[str, list[object]] = {
    "mail.message": [
        ["message_type", "in", ["comment", "email", "notification"]],
        ["model", "not in", ["res.users", "portal.wizard.user"]],
    ]
}


def sounds_secret(name: str) -> bool:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return bool(_SECRET_WORD.search(plain.lower().replace(" ", "_")))


def denied(what: str) -> ToolError:
    return ToolError(
        f"{what} is denied by the gateway's policy, which keeps secrets and restricted data out of reach. "
        "Only the operator can change that, with `allow` and `deny`."
    )


class Policy:
    def __init__(self, settings: OdooServer) -> None:
        # A model's pattern says nothing of its fields: allowing `ir.mail_server` leaves its password hidden.
        self._allows_model = _any_of(" ".join(name for name in settings.allow if ":" not in name)).match
        self._allows_field = _any_of(" ".join(name for name in settings.allow if ":" in name)).match
        self._denies_model = _any_of(" ".join(name for name in settings.deny if ":" not in name)).match
        self._denies_field = _any_of(" ".join(name for name in settings.deny if ":" in name)).match
        self.writable = settings.writable_models
        for model in self.writable:
            if self._denies_model(model):
                raise UsageError(f"{model} is in both writable_models and deny. Remove it from one.")
            if self.hides_model(model) or (_POWERFUL_MODELS.match(model) and not self._allows_model(model)):
                raise UsageError(
                    f"writable_models names {model}, which holds secrets, runs code or grants rights. "
                    "Remove it, or accept that by also naming it in allow."
                )

    def hides_model(self, model: str) -> bool:
        secret = model not in _PLAIN_MODELS and (_SECRET_MODELS.match(model) or sounds_secret(model))
        return bool(self._denies_model(model) or (secret and not self._allows_model(model)))

    def hides_field(self, model: str, field: str, *, suspect: bool) -> bool:
        """`suspect` says that its name, or what it is computed from, points to a secret."""
        name = f"{model}:{field}"
        secret = suspect or _SECRET_FIELDS.match(name)
        return self.denies_field(model, field) or bool(secret and not self._allows_field(name))

    def denies_field(self, model: str, field: str) -> bool:
        """Whether the operator hid it. Unlike a secret, it may be among those that name a record."""
        return bool(self._denies_field(f"{model}:{field}"))

    def visible_rows(self, model: str) -> list[object]:
        """The conditions that every search of this model must include."""
        return _VISIBLE_ROWS[model] if model in _VISIBLE_ROWS and not self._allows_model(model) else []

    def require_writable(self, model: str, reason: str = "") -> None:
        if model not in self.writable:
            raise ToolError(
                f"{reason}`{model}` may not be changed through the gateway. "
                f"The writable models are: {', '.join(self.writable)}."
            )

    def require_linkable(self, model: str) -> None:
        if model.startswith("res.groups") and model not in self.writable:
            raise denied("Changing which access groups apply")
