"""A REST transport for the daemon. Cancel a task to abort what it awaits."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator, Mapping
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from email.message import Message
from typing import Any
from urllib.parse import quote, urlsplit

from wire import exchange, sse_data

Event = dict[str, Any]

EPOCH_HEADER = "x-qwen-event-epoch"
SILENCE_SECONDS = 45  # three of the daemon's heartbeats


class ClosedError(Exception):
    """The connection died or can't be made."""


class HttpError(Exception):
    """The daemon did not open an event stream."""

    def __init__(self, status: int) -> None:
        super().__init__(f"the daemon answered {status}, and not with an event stream")
        self.status = status


@dataclass
class Response:
    status: int
    headers: Message
    body: bytes

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


class RestTransport:
    type = "rest"
    supports_replay = True

    def __init__(self, base_url: str, token: str | None = None) -> None:
        self._base_url = base_url.rstrip("/")
        self._credentials = {"authorization": f"Bearer {token}"} if token else {}
        self.connected = True

    async def fetch(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes = b"",
        timeout_ms: int | None = None,
    ) -> Response:
        """A 4xx or 5xx is a response, not an error."""
        if urlsplit(url)[:2] != urlsplit(self._base_url)[:2]:
            raise ValueError("the token must not go to another origin")
        fields = {name.lower(): value for name, value in headers.items()} | self._credentials
        with _closed_on_loss():
            async with _limit(timeout_ms), exchange(method, url, fields, body) as reply:
                content = b"".join([chunk async for chunk in reply.chunks])
                return Response(reply.status, reply.headers, content)

    async def subscribe_events(
        self,
        session_id: str,
        last_event_id: int | None = None,
        max_queued: int | None = None,
        connect_timeout_ms: int | None = None,
        epoch: str | None = None,
        on_epoch: Callable[[str], None] | None = None,
    ) -> AsyncGenerator[Event, None]:
        """Ids start over in each epoch. To resume, pass the last id with what `on_epoch` got."""
        url = f"{self._base_url}/session/{quote(session_id, safe='')}/events"
        if max_queued is not None:
            url += f"?maxQueued={max_queued}"
        fields = {"accept": "text/event-stream"} | self._credentials
        if last_event_id is not None:
            fields["last-event-id"] = str(last_event_id)
            if epoch is not None:
                fields[EPOCH_HEADER] = epoch
        with _closed_on_loss():
            async with AsyncExitStack() as stack:
                async with _limit(connect_timeout_ms):
                    reply = await stack.enter_async_context(exchange("GET", url, fields))
                if reply.status != 200 or reply.headers.get_content_type() != "text/event-stream":
                    raise HttpError(reply.status)
                if on_epoch and EPOCH_HEADER in reply.headers:
                    on_epoch(reply.headers[EPOCH_HEADER])
                async for data in sse_data(_until_silent(reply.chunks)):
                    if event := _event(data):
                        yield event

    def dispose(self) -> None:
        self.connected = False


def _limit(milliseconds: int | None) -> asyncio.Timeout:
    """Zero sets no limit."""
    return asyncio.timeout(milliseconds / 1000 if milliseconds else None)


async def _until_silent(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """A dead path brings no error, only silence. Time that the consumer takes doesn't count."""
    try:
        while True:
            async with asyncio.timeout(SILENCE_SECONDS):
                chunk = await anext(chunks, None)
            if chunk is None:
                return
            yield chunk
    except TimeoutError:
        raise ClosedError(f"the daemon was silent for {SILENCE_SECONDS} s") from None


@contextmanager
def _closed_on_loss() -> Iterator[None]:
    try:
        yield
    except TimeoutError:  # which is an OSError too
        raise
    except (OSError, EOFError) as cause:
        raise ClosedError(f"lost the connection to the daemon: {cause}") from cause


def _event(data: bytes) -> Event | None:
    """A frame that is not an event is skipped."""
    try:
        event = json.loads(data.decode(errors="replace"))
    except ValueError:
        return None
    if isinstance(event, dict) and isinstance(event.get("type"), str) and "v" in event:
        return event
    return None
