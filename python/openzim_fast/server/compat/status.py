"""The JSON that describes archives and the server."""

import os
import time
from datetime import UTC, datetime
from pathlib import PurePath

from openzim_fast.library import Library
from openzim_fast.render import lines
from openzim_fast.results import ArchiveInfo, Metadata
from openzim_fast.server.compat.encoding import Payload, optional
from openzim_fast.system import shown

_STARTED = time.time()


def archive(info: ArchiveInfo) -> Payload:
    return {
        "name": PurePath(info.path).name,
        "path": info.path,
        "size_bytes": info.size_bytes,
        "modified": info.modified,
        "size": lines.size(info.size_bytes),
        "readable": info.problem is None,
        **optional(
            title=info.title, language=info.language, date=info.date, subject=info.subject, page_count=info.page_count
        ),
        **optional(problem=info.problem, superseded_by=info.superseded_by),
    }


def metadata(found: Metadata) -> Payload:
    return {
        "metadata": found.values,
        "namespaces": [{"letter": letter, "total": total} for letter, total in found.namespaces.items()],
        "archive_identity": {"uuid": found.uuid, "is_multipart": found.is_multipart},
        "index_capabilities": {
            "has_fulltext_index": found.has_fulltext_index,
            "has_title_index": found.has_title_index,
        },
        "counter_breakdown": found.mime_counts,
        "_meta": {"detected_type": found.site, "detection_confidence": "none" if found.site == "generic" else "high"},
    }


def health(library: Library) -> Payload:
    started = datetime.fromtimestamp(_STARTED, UTC).isoformat(timespec="seconds")
    return {
        "server_name": library.settings.server_name,
        **library.health(),
        "uptime_info": {
            "process_id": os.getpid(),
            "started_at": started,
            "uptime_seconds": round(time.time() - _STARTED, 1),
        },
        "configuration": {
            "allowed_directories": len(library.services.catalog.roots),
            "cache_enabled": library.settings.cache.enabled,
        },
    }


def server(library: Library) -> Payload:
    settings = library.settings
    # Named one by one, so that the token can never slip in.
    configuration = {
        "server_name": settings.server_name,
        "tool_mode": settings.tool_mode,
        "transport": settings.transport,
        "allowed_directories": [shown(root) for root in library.services.catalog.roots],
    }
    return {
        "health": health(library),
        "configuration": configuration,
        "loaded_archives": list(map(archive, library.archives())),
    }
