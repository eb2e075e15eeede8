"""Just enough HTTP/1.1 and server-sent events, because the standard library has no async client."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from email.message import Message
from email.parser import BytesHeaderParser
from urllib.parse import urlsplit

MAX_FRAME_BYTES = 16 << 20
READ_BYTES = 1 << 16


@dataclass
class Incoming:
    """A response whose head has arrived."""

    status: int
    headers: Message
    chunks: AsyncIterator[bytes]


@asynccontextmanager
async def exchange(
    method: str, url: str, headers: Mapping[str, str], body: bytes = b""
) -> AsyncIterator[Incoming]:
    """Sends one request on a socket of its own. Never follows a redirect, and never retries."""
    parts = urlsplit(url)
    secure = parts.scheme == "https"
    target = f"{parts.path}?{parts.query}" if parts.query else parts.path
    fields = {**headers, "host": parts.netloc, "connection": "close", "content-length": len(body)}
    lines = [f"{method} {target} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items())]
    if any("\r" in line or "\n" in line for line in lines):
        raise ValueError("a request line or a header holds a line break")
    port = parts.port or (443 if secure else 80)
    reader, writer = await asyncio.open_connection(parts.hostname, port, ssl=secure or None)
    try:
        writer.write("\r\n".join([*lines, "", ""]).encode() + body)
        status_line, _, rest = (await reader.readuntil(b"\r\n\r\n")).partition(b"\r\n")
        head = BytesHeaderParser().parsebytes(rest)
        yield Incoming(int(status_line.split()[1]), head, _body(reader, head, method))
    finally:
        writer.transport.abort()


async def _body(reader: asyncio.StreamReader, head: Message, method: str) -> AsyncIterator[bytes]:
    """Raises EOFError if the body is cut short."""
    if method == "HEAD":
        return
    if head.get("transfer-encoding", "").lower() == "chunked":
        while left := int((await reader.readuntil(b"\r\n")).split(b";")[0], 16):
            while left:
                piece = await reader.readexactly(min(left, READ_BYTES))
                left -= len(piece)
                yield piece
            await reader.readexactly(2)
    elif "content-length" in head:
        yield await reader.readexactly(int(head["content-length"]))
    else:
        while piece := await reader.read(READ_BYTES):
            yield piece


async def sse_data(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """The data of each whole frame. One that the end of the stream cuts short is dropped."""
    line = bytearray()
    data: list[bytes] = []
    frame_bytes, after_cr, first = 0, False, True
    async for chunk in chunks:
        # A CRLF may be split between two chunks.
        *ended, unfinished = re.split(rb"\r\n|\r|\n", chunk.removeprefix(b"\n" * after_cr))
        after_cr = chunk.endswith(b"\r")
        frame_bytes += len(chunk)
        for end in ended:
            whole = bytes(line + end).removeprefix(b"\xef\xbb\xbf" * first)
            line, first = bytearray(), False
            name, _, value = whole.partition(b":")
            if name == b"data":
                data.append(value.removeprefix(b" "))
            elif not whole:
                if data:
                    yield b"\n".join(data)
                data, frame_bytes = [], 0
        line += unfinished
        if frame_bytes > MAX_FRAME_BYTES:
            raise ValueError(f"a frame is larger than {MAX_FRAME_BYTES} bytes")
