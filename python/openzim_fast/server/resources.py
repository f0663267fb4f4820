"""The `zim://` resources of advanced mode, their completions, and notice of their changes."""

import asyncio
import base64
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import quote, unquote

import mcp_types as types
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ResourcesListChanged, ResourceUpdated
from mcp.shared.exceptions import MCPError

from openzim_fast.errors import NotFound, UnreadableEntry, ZimError
from openzim_fast.library import Library
from openzim_fast.render.fence import inert, inert_json
from openzim_fast.server.compat import status
from openzim_fast.server.compat.encoding import Payload
from openzim_fast.system import shown
from openzim_fast.text import shorten

FILES = "zim://files"
_JSON = "application/json"


class Resources:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._bus = InMemorySubscriptionBus()

    def handlers(self) -> dict[str, Any]:
        handlers = {
            "on_list_resources": self._list,
            "on_list_resource_templates": self._templates,
            "on_read_resource": self._read,
            "on_completion": self._complete,
        }
        listening = {"on_subscriptions_listen": ListenHandler(self._bus), "lifespan": self._watching}
        return handlers | (listening if self._library.settings.subscriptions_enabled else {})

    async def _names(self) -> dict[str, int]:
        """A number for each readable archive that changes when its file does."""
        snapshot = await asyncio.to_thread(self._library.services.catalog.snapshot)
        return {archive.name: archive.zim.serial for archive in snapshot.readable}

    async def _list(self, *_: object) -> types.ListResourcesResult:
        archives = [
            types.Resource(name=name, uri=f"zim://{quote(name)}", mime_type=_JSON) for name in await self._names()
        ]
        files = types.Resource(name="zim_files", uri=FILES, description="Every archive that is served", mime_type=_JSON)
        return types.ListResourcesResult(resources=[files, *archives])

    async def _templates(self, *_: object) -> types.ListResourceTemplatesResult:
        overview = types.ResourceTemplate(
            name="zim_archive", uri_template="zim://{name}", description="An archive's overview", mime_type=_JSON
        )
        entry = types.ResourceTemplate(
            name="zim_entry", uri_template="zim://{name}/entry/{path}", description="An entry as it is stored"
        )
        return types.ListResourceTemplatesResult(resource_templates=[overview, entry])

    async def _read(self, _: object, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        try:
            return types.ReadResourceResult(contents=[await asyncio.to_thread(self._contents, params.uri)])
        except ZimError as error:
            raise MCPError(types.INVALID_PARAMS, inert(str(error))) from error

    def _contents(self, uri: str) -> types.TextResourceContents | types.BlobResourceContents:
        library = self._library
        name, has_entry, path = uri.removeprefix("zim://").partition("/entry/")
        if not uri.startswith("zim://") or not name.strip("/"):
            raise NotFound(f"That is no resource of this server. Start from {FILES}.")
        if has_entry:
            found = library.binary(unquote(path), unquote(name))
            mime_type = found.match.mime_type
            if mime_type.startswith("text/") or mime_type.endswith(("json", "javascript", "xml")):
                return types.TextResourceContents(
                    uri=uri, mime_type=mime_type, text=found.data.decode(errors="replace")
                )
            return types.BlobResourceContents(uri=uri, mime_type=mime_type, blob=base64.b64encode(found.data).decode())
        body = (
            [status.archive(info) for info in library.archives()]
            if uri == FILES
            else self._overview(unquote(name).rstrip("/"))
        )
        return types.TextResourceContents(uri=uri, mime_type=_JSON, text=inert_json(body))

    def _overview(self, name: str) -> Payload:
        archive, preview = self._library.services.catalog.snapshot().one(name), ""
        with suppress(NotFound, UnreadableEntry):
            preview = shorten(self._library.main_page(name).text, 2000)
        described = status.metadata(self._library.metadata(name))
        parts = {key: described[key] for key in ("metadata", "namespaces")}
        return {"name": archive.name, "path": shown(archive.file), **parts, "main_page_preview": preview}

    async def _complete(self, _: object, params: types.CompleteRequestParams) -> types.CompleteResult:
        names = await self._names() if params.argument.name in ("zim_file_path", "name") else {}
        found = sorted(name for name in names if name.casefold().startswith(params.argument.value.casefold()))
        return types.CompleteResult(
            completion=types.Completion(values=found[:100], total=len(found), has_more=len(found) > 100)
        )

    @asynccontextmanager
    async def _watching(self, _: object) -> AsyncIterator[None]:
        task = asyncio.create_task(self._watch(await self._names()))
        try:
            yield
        finally:
            task.cancel()

    async def _watch(self, before: dict[str, int]) -> None:
        while True:
            await asyncio.sleep(self._library.settings.watch_interval_seconds)
            now = await self._names()
            if now.keys() != before.keys():
                await self._bus.publish(ResourcesListChanged())
            changed = sorted({name for name, _ in now.items() ^ before.items()})
            if changed:
                await self._bus.publish(ResourceUpdated(FILES))
            for name in changed:
                await self._bus.publish(ResourceUpdated(f"zim://{quote(name)}"))
            before = now
