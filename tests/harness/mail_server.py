"""A loopback SMTP server that keeps what it is sent."""

import asyncio
import email
import email.policy
import threading

from aiosmtpd.smtp import SMTP, AuthResult


class MailServer:
    """`messages` holds each mail, with its envelope's `recipients`. `replies` scripts answers to the next DATA.

    An address that starts with "nobody@" is refused. With `login`, a (user, password) pair is required.
    """

    def __init__(self, login=None, security="none", tls=None, size_limit=2**25):
        self.messages, self.replies, self.login = [], [], login
        self.loop = asyncio.new_event_loop()

        def protocol():
            return SMTP(
                self,
                hostname="mail.test",
                data_size_limit=size_limit,
                loop=self.loop,
                authenticator=self._authenticate,
                auth_required=bool(login) and security == "starttls",
                auth_require_tls=security == "starttls",
                tls_context=tls if security == "starttls" else None,
            )

        listening = self.loop.create_server(protocol, "127.0.0.1", 0, ssl=tls if security == "tls" else None)
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        self.server = asyncio.run_coroutine_threadsafe(listening, self.loop).result()
        self.port = self.server.sockets[0].getsockname()[1]
        user, password = login or ("", "")
        self.connection = {
            "kind": "smtp",
            "host": "127.0.0.1",
            "port": self.port,
            "security": security,
            "sender": "보고서 <reports@example.com>",
            "username": user,
            "password": password,
        }

    def _authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login.decode(), given.password.decode()) == self.login, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        reply = self.replies.pop(0) if self.replies else "250 OK"
        if callable(reply):
            reply = await asyncio.to_thread(reply)
        if reply in ("250 OK", "hang up"):
            message = email.message_from_bytes(envelope.content, policy=email.policy.default)
            message.recipients = envelope.rcpt_tos
            self.messages.append(message)
        if reply == "hang up":
            server.transport.abort()
        return reply

    def __enter__(self):
        return self

    def __exit__(self, *_):
        async def close():
            self.server.close()
            sessions = asyncio.all_tasks() - {asyncio.current_task()}
            for session in sessions:
                session.cancel()
            await asyncio.gather(*sessions, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(close(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()
