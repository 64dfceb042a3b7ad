"""Django's threads never wait for the network.

An event loop collects each request whole before a thread sees it, and keeps the reply for as long as the client takes
to read it. What is large waits in a temporary file without a name.

Django's own ASGI handler starts a thread and a database connection for every request, and holds a download in memory.
"""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes

Event = dict[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]
Wsgi = Callable[[dict[str, Any], Any], Iterable[bytes]]

THREADS = 4
PIECE = 64 * 2**10
REQUEST_IN_MEMORY, REPLY_IN_MEMORY = 64 * 2**10, 2**20


class BufferedApplication:
    """A WSGI application as an ASGI one. Of a body over `most_bytes`, it is given only the length."""

    def __init__(self, application: Wsgi, *, most_bytes: int) -> None:
        self.application, self.most_bytes = application, most_bytes
        self.threads = ThreadPoolExecutor(THREADS)

    async def __call__(self, scope: Event, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        body = SpooledTemporaryFile(REQUEST_IN_MEMORY)  # noqa: SIM115
        length = await _collect(receive, body, self.most_bytes)
        if length is None:
            body.close()
            await _give_up(send)
            return
        with closing(Outbox()) as outbox:
            work = self.threads.submit(self._answer, _describe(scope, body, length), outbox)
            # The thread may still be reading the body when its client has gone.
            work.add_done_callback(lambda _: body.close())
            work.add_done_callback(lambda _: outbox.announce())
            try:
                await _deliver(outbox, work, send)
            finally:
                work.cancel()

    def _answer(self, environ: dict[str, Any], outbox: "Outbox") -> None:
        """One thread makes the whole reply, since a download reads through that thread's database connection."""
        pieces = self.application(environ, outbox.start)
        try:
            for piece in () if environ["REQUEST_METHOD"] == "HEAD" else pieces:
                if not outbox.put(piece):
                    break
        finally:
            if hasattr(pieces, "close"):
                pieces.close()


class Outbox:
    """A reply that a thread writes at its own pace and the event loop reads at the client's."""

    def __init__(self) -> None:
        self.head: Event = {}
        self.news = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._file = SpooledTemporaryFile(REPLY_IN_MEMORY)  # noqa: SIM115
        self._lock = threading.Lock()
        self._written = self._announced = self._read = 0

    def start(self, status: str, headers: list[tuple[str, str]], exc_info: object = None) -> None:
        encoded = [(name.encode("latin-1"), value.strip(" ").encode("latin-1")) for name, value in headers]
        self.head = {"type": "http.response.start", "status": int(status[:3]), "headers": encoded}

    def put(self, piece: bytes) -> bool:
        """False once nobody is waiting for the reply."""
        with self._lock:
            if self._file.closed:
                return False
            self._file.seek(self._written)
            self._written += self._file.write(piece)
        if self._written - self._announced >= PIECE:
            self._announced = self._written
            self.announce()
        return True

    def announce(self) -> None:
        if not self._file.closed:
            self._loop.call_soon_threadsafe(self.news.set)

    def take(self) -> bytes:
        with self._lock:
            self._file.seek(self._read)
            piece = self._file.read(PIECE)
        self._read += len(piece)
        return piece

    def close(self) -> None:
        with self._lock:
            self._file.close()


async def _collect(receive: Receive, body: IO[bytes], most_bytes: int) -> int | None:
    """The body's length, or None if it never came whole. A browser shows no refusal until it has sent everything."""
    length = 0
    while (event := await receive())["type"] == "http.request":
        length += len(event["body"])
        if length <= most_bytes:
            body.write(event["body"])
        if not event.get("more_body"):
            body.seek(0)
            if length > most_bytes:
                body.truncate()
            return length
    return None


async def _give_up(send: Send) -> None:
    headers = [(b"Content-Length", b"0"), (b"Connection", b"close")]
    await send({"type": "http.response.start", "status": 408, "headers": headers})
    await send({"type": "http.response.body"})


async def _deliver(outbox: Outbox, work: Future[None], send: Send) -> None:
    await outbox.news.wait()
    if work.done():
        work.result()
    await send(outbox.head)
    while True:
        outbox.news.clear()
        is_whole = work.done()
        while piece := outbox.take():
            await send({"type": "http.response.body", "body": piece, "more_body": True})
            if len(piece) == PIECE:
                # Sending to a fast client never waits, so the others would get no turn.
                await asyncio.sleep(0)
        if is_whole:
            break
        await outbox.news.wait()
    # A reply that failed half-way gets no ending, so that it cannot pass for a whole one.
    work.result()
    await send({"type": "http.response.body"})


def _describe(scope: Event, body: IO[bytes], length: int) -> dict[str, Any]:
    """The request's WSGI environment."""
    return _read_headers(scope["headers"]) | {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_LENGTH": str(length),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }


def _read_headers(headers: list[tuple[bytes, bytes]]) -> dict[str, Any]:
    found: dict[str, str] = {}
    for name, value in headers:
        # X_Forwarded_For would pass for the proxy's X-Forwarded-For.
        if b"_" in name:
            continue
        key = name.decode("latin-1").upper().replace("-", "_")
        key = key if key == "CONTENT_TYPE" else f"HTTP_{key}"
        separator = "; " if key == "HTTP_COOKIE" else ","
        text = value.decode("latin-1")
        found[key] = found[key] + separator + text if key in found else text
    return found
