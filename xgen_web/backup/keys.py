"""Carrying encrypted credentials from the backup's secret key to this installation's."""

from collections.abc import Callable

from django.conf import settings
from django.core.management.base import CommandError
from django.utils.crypto import salted_hmac

from apps.common.errors import UserError
from apps.connections import secrecy
from xgen_web import environment as env
from xgen_web.backup.archive import Manifest


def fingerprint(key: str) -> str:
    return salted_hmac("xgen.backup", "fingerprint", secret=key, algorithm="sha256").hexdigest()


def generated_key() -> str | None:
    return None if env.text("XGEN_SECRET_KEY") else settings.SECRET_KEY


def rekeyer(manifest: Manifest) -> Callable[[str], str]:
    candidates = (manifest.key, settings.SECRET_KEY, env.text("XGEN_BACKUP_KEY"))
    old_key = next((key for key in candidates if key and fingerprint(key) == manifest.key_fingerprint), None)

    def rekey(token: str) -> str:
        if old_key is None:
            raise CommandError(
                "The backup's credentials are encrypted with another key. "
                "Set XGEN_BACKUP_KEY to the XGEN_SECRET_KEY of the installation that it came from."
            )
        try:
            return secrecy.encrypt(secrecy.decrypt(token, old_key))
        except UserError:
            return token  # it could not be read there either

    return rekey
