"""gunicorn's event-loop worker, with two things that it has no setting for."""

import asyncio
from typing import Any

from gunicorn.asgi.protocol import ASGIProtocol
from gunicorn.workers.gasgi import ASGIWorker


class TimedConnection(ASGIProtocol):
    """gunicorn limits the wait for each request's headers but the first's, so silent connections would pile up."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._arm_keepalive_timer()


class WebWorker(ASGIWorker):
    def run(self) -> None:
        create_server = self.loop.create_server

        def create_timed_server(protocol: object, **options: Any) -> Any:
            # asyncio would cut the queue of new connections to 100, fewer than a lecture hall opens at once.
            return create_server(lambda: TimedConnection(self), backlog=self.cfg.backlog, **options)

        self.loop.create_server = create_timed_server
        super().run()
