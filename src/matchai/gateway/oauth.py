"""Recognises the access tokens of the operator's identity provider. We issue none ourselves."""

import logging
from time import time
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import jwt

from matchai.gateway.grants import Login
from matchai.gateway.recent import Recent
from matchai.protocol.jsonrpc import Json
from matchai.settings.gateway import OAuth
from matchai.settings.section import is_protected

log = logging.getLogger(__name__)

# Public-key signatures only: with HMAC, a published key would be enough to forge a token.
_ALGORITHMS = (*(f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)), "EdDSA")
_KEYS_SECONDS = 300
# A token signed by an unknown key makes us look again, but no more often than this.
_ROTATION_SECONDS = 1
_VERDICT_SECONDS = 60
_CLOCK_SKEW_SECONDS = 30
_MAX_VERDICTS = 4096
_MAX_TOKEN_LENGTH = 16_384


class Provider:
    def __init__(self, settings: OAuth, resources: list[str]) -> None:
        self._settings = settings
        self._audiences = [settings.audience] if settings.audience else resources
        self._keys = Recent("the identity provider's signing keys", self._fetch_keys)
        self._verdicts: dict[str, tuple[Login, float]] = {}

    async def holder(self, token: str) -> Login | None:
        verdict = self._verdicts.get(token)
        if verdict and time() < verdict[1]:
            return verdict[0]
        self._verdicts.pop(token, None)
        try:
            claims = await self._verify(token)
        except (jwt.PyJWTError, RecursionError) as error:
            log.debug("A token was refused: %s", type(error).__name__)
            return None
        if len(self._verdicts) >= _MAX_VERDICTS:
            del self._verdicts[next(iter(self._verdicts))]
        login = self._login(claims)
        self._verdicts[token] = login, min(float(claims["exp"]), time() + _VERDICT_SECONDS)
        return login

    async def _verify(self, token: str) -> Json:
        if len(token) > _MAX_TOKEN_LENGTH:
            raise jwt.DecodeError
        header = jwt.get_unverified_header(token)
        if header.get("alg") not in _ALGORITHMS:
            raise jwt.InvalidAlgorithmError
        key = _signer(header, await self._keys.get(_KEYS_SECONDS))
        key = key or _signer(header, await self._keys.get(_ROTATION_SECONDS))
        if key is None:
            raise jwt.InvalidKeyError
        claims = jwt.decode(
            token,
            jwt.PyJWK(key, header["alg"]),
            algorithms=_ALGORITHMS,
            issuer=[self._settings.issuer],
            audience=self._audiences,
            leeway=_CLOCK_SKEW_SECONDS,
            options={"require": ["exp", "iss", "aud", "sub"]},
        )
        # The leeway is for a fresh token from a clock that runs ahead. It lengthens no token's life.
        if float(claims["exp"]) <= time():
            raise jwt.ExpiredSignatureError
        return claims

    def _login(self, claims: Json) -> Login:
        # RFC 9068 says `scope`; Entra and Okta say `scp`.
        held = [*_words(claims.get("scope")), *_words(claims.get("scp"))]
        readable = tuple(pattern for scope in held for pattern in self._settings.scopes.get(scope, ()))
        writable = tuple(pattern for scope in held for pattern in self._settings.write_scopes.get(scope, ()))
        name = str(claims.get("email") or claims.get("preferred_username") or claims["sub"])
        return Login(f"oauth:{claims['sub']}", name, readable + writable, bool(writable), writable)

    async def _fetch_keys(self) -> list[Json]:
        async with aiohttp.ClientSession() as http:
            url = self._settings.jwks_url or await self._find_keys(http)
            async with http.get(url, allow_redirects=False, raise_for_status=True) as response:
                published = await response.json(content_type=None)
        return [key for key in published["keys"] if key.get("use", "sig") == "sig"]

    async def _find_keys(self, http: aiohttp.ClientSession) -> str:
        """The address of the signing keys, from OpenID Connect's metadata or RFC 8414's."""
        issuer = self._settings.issuer
        parts = urlsplit(issuer.rstrip("/"))
        for path in (
            f"{parts.path}/.well-known/openid-configuration",
            f"/.well-known/oauth-authorization-server{parts.path}",
        ):
            async with http.get(parts._replace(path=path).geturl(), allow_redirects=False) as response:
                if response.status == 200:
                    metadata = await response.json(content_type=None)
                    if metadata.get("issuer") != issuer:
                        raise ValueError(f"its metadata spells the issuer {metadata.get('issuer')!r}")
                    if is_protected(metadata.get("jwks_uri", "")):
                        return str(metadata["jwks_uri"])
        raise ValueError("no metadata names them at an https:// address. Set gateway.oauth.jwks_url")


def _signer(header: Json, keys: list[Json]) -> Json | None:
    """The published key that a token's header points to."""
    for key in keys:
        if header.get("kid") in (None, key.get("kid")) and key.get("alg") in (None, header["alg"]):
            return key
    return None


def _words(claim: Any) -> list[str]:
    if isinstance(claim, list):
        return [word for word in claim if isinstance(word, str)]
    return claim.split() if isinstance(claim, str) else []
