"""Simulated students who go through whole attempts over HTTP on loopback, as the pages' script would."""

import asyncio
import random
import re
import secrets
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from urllib.parse import urlencode

from .common import generate_answers

QUESTION, REVISION = re.compile(r'name="q-(\w+)" value="1"'), re.compile(r'name="revision" value="(\d+)"')
ACTION, LOCATION, LENGTH = (
    re.compile(r'action="(/[^"]+)"'),
    re.compile(r"Location: (\S+)"),
    re.compile(r"Content-Length: (\d+)"),
)
RETRY_SECONDS, TIMEOUT = 0.2, 30


@contextmanager
def stalled_connections(port: int, path: str, count: int) -> Iterator[None]:
    """In equal shares: silent, half-way through the headers, half-way through the body, and never reading."""
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/x-www-form-urlencoded\r\n"
    beginnings = [
        "",
        head,
        f"{head}Content-Length: 100\r\n\r\nname=",
        "GET /static/admin/js/vendor/jquery/jquery.js HTTP/1.1\r\nHost: localhost\r\n\r\n",
    ]
    with ExitStack() as stack:
        for number in range(count):
            client = stack.enter_context(socket.socket())
            # A phone's window, and a network's packets: on loopback the system would take the whole reply at once.
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            with suppress(OSError):
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1400)
            client.connect(("127.0.0.1", port))
            client.sendall(beginnings[number % len(beginnings)].encode())
        yield


@dataclass
class Crowd:
    ports: Sequence[int]  # each try of a request goes to any of them
    path: str
    thinking: tuple[float, float] = (0, 0)
    deadline: float = 0
    waits: list[float] = field(default_factory=list)  # for each page that was sent
    errors: int = 0
    acknowledged: dict[str, dict[str, str]] = field(default_factory=dict)  # by student's name
    finished: set[str] = field(default_factory=set)

    def run(self, students: int, seconds: float) -> None:
        """Those who are under way at the end stop after their next acknowledged page."""

        async def everyone() -> None:
            await asyncio.gather(*(Student(self, rows).keep_answering() for _ in range(students)))

        rows, self.deadline = (generate_answers(3000, 60)[1000:].clip(0) + 1).tolist(), time.monotonic() + seconds
        asyncio.run(everyone())


class Student:
    def __init__(self, crowd: Crowd, rows: list[list[int]]) -> None:
        self.crowd, self.rows = crowd, rows
        self.stream: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def keep_answering(self) -> None:
        await asyncio.sleep(random.uniform(0, self.crowd.thinking[1]))
        while time.monotonic() < self.crowd.deadline:
            await self.attempt(secrets.token_hex(16), random.choice(self.rows))
        self.hang_up()

    async def attempt(self, name: str, row: list[int]) -> None:
        crowd = self.crowd
        page = await self.request(crowd.path, {"nonce": name, "name": name})
        while revision := REVISION.search(page):
            choices = {code: str(row[int(code[1:]) % len(row)]) for code in QUESTION.findall(page)}
            form = {f"q-{code}": choice for code, choice in choices.items()}
            form |= {"revision": revision[1], "shown": "0", "action": "next" if choices else "leave"}
            if crowd.thinking[1]:
                self.hang_up()  # The harder case for the server: a new connection for each page.
                await asyncio.sleep(random.uniform(*crowd.thinking))
            started = time.perf_counter()
            page = await self.request(ACTION.findall(page)[0], form)
            crowd.waits.append(time.perf_counter() - started)
            crowd.acknowledged.setdefault(name, {}).update(choices)
            if not REVISION.search(page):
                crowd.finished.add(name)
            if time.monotonic() > crowd.deadline:
                return

    async def request(self, path: str, form: dict[str, str] | None) -> str:
        """The same request again and again until it is answered, as a student would press the button again."""
        while time.monotonic() < self.crowd.deadline + 2 * TIMEOUT:
            try:
                head, body = await asyncio.wait_for(self.exchange(path, form), TIMEOUT)
                if location := LOCATION.search(head):
                    return await self.request(location[1], None)
                # A late repeat of the last page is told that the attempt is finished already.
                if head[9:12] == "200" or "data-finished" in body:
                    return body
            except (OSError, EOFError):
                self.hang_up()
            self.crowd.errors += 1
            await asyncio.sleep(RETRY_SECONDS)
        raise TimeoutError("The site never answered.")

    async def exchange(self, path: str, form: dict[str, str] | None) -> tuple[str, str]:
        self.stream = self.stream or await asyncio.open_connection("127.0.0.1", random.choice(self.crowd.ports))
        (reader, writer), body = self.stream, urlencode(form or {})
        writer.write(
            f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nHost: localhost\r\nHX-Request: true\r\n"
            f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        content = await reader.readexactly(int(LENGTH.findall(head)[0]))
        # Reconnecting now and then spreads the students over the server's processes.
        if "Connection: close" in head or random.random() < 0.05:
            self.hang_up()
        return head, content.decode()

    def hang_up(self) -> None:
        if self.stream:
            self.stream[1].close()
        self.stream = None
