from django.contrib.sessions.backends.db import SessionStore

from apps.accounts.sharing import delete_orphan_shares
from apps.common.db import db
from apps.common.hooks import cleanup


@cleanup
async def forget_what_has_ended() -> None:
    await db(SessionStore.clear_expired)
    await db(delete_orphan_shares)
