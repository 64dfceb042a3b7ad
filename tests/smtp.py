"""A real mail server on loopback, with a certificate and a password. It keeps what it takes, and fails on request.

For the site in this process, call `server.serve(settings, monkeypatch)` and then `send_due_mail()`. A site in processes
of its own gets `server.environment(public_url)`.
"""

import asyncio
import re
import ssl
import time
from contextlib import contextmanager
from email import message_from_bytes, policy

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from benchmarks.ports import find_free_port

HOST, USER, PASSWORD = "127.0.0.1", "forms", "simulated-password"
SENDER, PUBLIC_URL = "EDUFORM <forms@school.example>", "http://testserver"
DROP, HANG = "drop", "hang"
PER_MINUTE = 60_000


class SmtpServer:
    def __init__(self, scheme, port, authority_file):
        self.scheme, self.port, self.authority_file = scheme, port, authority_file
        self.messages, self.sign_ins, self.faults = [], 0, []

    def serve(self, settings, monkeypatch, public_url=PUBLIC_URL):
        monkeypatch.setenv("SSL_CERT_FILE", str(self.authority_file))
        settings.MAIL_CONFIGURED, settings.MAIL_PER_MINUTE = True, PER_MINUTE
        settings.PUBLIC_URL, settings.DEFAULT_FROM_EMAIL = public_url, SENDER
        settings.EMAIL_HOST, settings.EMAIL_PORT = HOST, self.port
        settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = USER, PASSWORD
        settings.EMAIL_USE_TLS, settings.EMAIL_USE_SSL = self.scheme == "smtp+starttls", self.scheme == "smtps"

    def environment(self, public_url):
        return {
            "EDUFORM_PUBLIC_URL": public_url,
            "EDUFORM_EMAIL_URL": f"{self.scheme}://{USER}:{PASSWORD}@{HOST}:{self.port}",
            "EDUFORM_EMAIL_FROM": SENDER,
            "EDUFORM_EMAIL_PER_MINUTE": str(PER_MINUTE),
            "SSL_CERT_FILE": str(self.authority_file),
        }

    def fail(self, command, fault, *, to=None, times=1):
        """At "EHLO", "MAIL", "RCPT" or "DATA": with a reply, DROP or HANG. The last two at DATA keep the message."""
        self.faults += [(command, to, fault)] * times

    @property
    def recipients(self):
        return [message.recipient for message in self.messages]

    def wait_for(self, count, seconds=60):
        deadline = time.monotonic() + seconds
        while len(self.messages) < count:
            assert time.monotonic() < deadline, f"{len(self.messages)} of {count} messages came"
            time.sleep(0.05)

    def authenticate(self, server, session, envelope, mechanism, given):
        is_right = (given.login, given.password) == (USER.encode(), PASSWORD.encode())
        self.sign_ins += is_right
        return AuthResult(success=is_right, handled=False)

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        fault = self._take_fault("EHLO")
        return [await _act(fault, server)] if fault else responses

    async def handle_MAIL(self, server, session, envelope, address, options):
        if fault := self._take_fault("MAIL") if session.authenticated else "530 5.7.0 Authentication required":
            return await _act(fault, server)
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if fault := self._take_fault("RCPT", address):
            return await _act(fault, server)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        (recipient,) = envelope.rcpt_tos
        fault = self._take_fault("DATA", recipient)
        if fault in (None, DROP, HANG):
            message = message_from_bytes(envelope.content, policy=policy.default)
            message.recipient, message.raw, message.at = recipient, envelope.content, time.monotonic()
            message.is_encrypted = server.transport.get_extra_info("ssl_object") is not None
            message.text = message.get_content().replace("\r\n", "\n")
            message.link = next(iter(re.findall(r"^http\S+", message.text, re.MULTILINE)), "")
            self.messages.append(message)
        return await _act(fault, server) if fault else "250 OK"

    def _take_fault(self, command, address=None):
        for index, (at, to, _fault) in enumerate(self.faults):
            if at == command and to in (None, address):
                return self.faults.pop(index)[2]
        return None


async def _act(fault, server):
    if fault == DROP:
        server.transport.abort()
    if fault in (DROP, HANG):
        await asyncio.Event().wait()
    return fault


@contextmanager
def running_smtp(folder, scheme="smtp+starttls", *, is_trusted=True, name=HOST):
    """`name` is the host that its certificate is for."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    (authority if is_trusted else trustme.CA()).issue_cert(name).configure_cert(context)
    port = find_free_port()
    server = SmtpServer(scheme, port, folder / f"authority-{port}.pem")
    authority.cert_pem.write_to_path(server.authority_file)
    encryption = {
        "smtp+starttls": {"tls_context": context, "require_starttls": True},
        # aiosmtpd recognises only STARTTLS as encryption.
        "smtps": {"ssl_context": context, "auth_require_tls": False},
        "smtp": {"auth_require_tls": False},
    }
    options = {"server_hostname": "mail.school.example", "ready_timeout": 30, "authenticator": server.authenticate}
    controller = Controller(server, HOST, port, **options, **encryption[scheme])
    controller.start()
    try:
        yield server
    finally:
        controller.stop()
