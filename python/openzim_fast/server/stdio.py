"""MCP on standard input and output."""

import asyncio
import gc
import os
import re
import signal
import socket
import stat
import sys
from collections.abc import AsyncIterator
from typing import Any

import mcp_types as types
import msgspec
from mcp.server.stdio import stdio_server

from openzim_fast.library import Library
from openzim_fast.server.app import create_server

# As over HTTP.
_LONGEST_MESSAGE = 4 << 20
# A request's id stands before its parameters or after them.
_ROOM_FOR_ID = 1024
_ID = re.compile(rb'"id"\s*:\s*(-?\d+|"[ !#-[\]-~]*")')
_LAST_ID = re.compile(_ID.pattern + rb"[^{}]*\}\s*$")


class _Pipes:
    """Both streams on the event loop. The SDK's own take three thread switches for each call."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    @classmethod
    async def claim(cls) -> "_Pipes":
        # Stray output, from us or from a library, then goes to stderr and not into the protocol.
        source, sink = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb", 0)
        os.dup2(2, 1)
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(_LONGEST_MESSAGE)
        await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), source)
        if stat.S_ISSOCK(os.fstat(sink.fileno()).st_mode):
            # Some hosts close their sending half of it, which asyncio's pipes take for the end.
            _, writer = await asyncio.open_connection(sock=socket.socket(fileno=os.dup(sink.fileno())))
            sink.close()
        else:
            transport, protocol = await loop.connect_write_pipe(
                lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), sink
            )
            writer = asyncio.StreamWriter(transport, protocol, None, loop)
        writer.transport.set_write_buffer_limits(0)
        return cls(reader, writer)

    async def __aiter__(self) -> AsyncIterator[str]:
        while not self._reader.at_eof():
            line, is_whole = await self._next_piece()
            if not is_whole:
                await self._refuse(line)
            elif line:
                yield line.decode(errors="replace")

    async def _next_piece(self) -> tuple[bytes, bool]:
        """Up to the end of a line, if that is within the limit."""
        try:
            return await self._reader.readuntil(), True
        except asyncio.IncompleteReadError as last:
            return last.partial, True
        except asyncio.LimitOverrunError as overrun:
            return await self._reader.readexactly(overrun.consumed), False

    async def _refuse(self, first: bytes) -> None:
        """Reads past a message that is too long, and answers it, so that its sender does not wait for ever."""
        start, end, is_over = first[:_ROOM_FOR_ID].partition(b'"params"')[0], first[-_ROOM_FOR_ID:], False
        while not is_over:
            piece, is_over = await self._next_piece()
            end = (end + piece)[-_ROOM_FOR_ID:]
        found = _ID.search(start) or _LAST_ID.search(end)
        error = {"code": types.INVALID_REQUEST, "message": "The message is over the limit of 4 MiB. Send less."}
        request_id = msgspec.Raw(found[1]) if found else None
        self._writer.write(msgspec.json.encode({"jsonrpc": "2.0", "id": request_id, "error": error}) + b"\n")
        await self.flush()

    async def write(self, text: str) -> None:
        self._writer.write(text.encode())

    async def flush(self) -> None:
        await self._writer.drain()


def _is_pipe(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return sys.platform != "win32" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))


def serve(library: Library) -> None:
    async def run() -> None:
        server = create_server(library)
        # What start-up made lives for good, so the collector need not walk it again in the middle of calls.
        gc.freeze()
        # One socket for both directions would have its input mistaken for a closed output.
        are_pipes = _is_pipe(0) and _is_pipe(1) and not os.path.sameopenfile(0, 1)
        if not are_pipes:
            # The SDK then reads in a thread, which would outlast a KeyboardInterrupt until the next line came.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        pipes: Any = await _Pipes.claim() if are_pipes else None
        async with stdio_server(pipes, pipes) as (read, write):
            await server.run(read, write, server.create_initialization_options())

    asyncio.run(run())
