"""What state is the library in?"""

from contextlib import suppress
from typing import Any

from openzim_fast import _core
from openzim_fast.archives import checksum
from openzim_fast.archives.snapshot import the_only
from openzim_fast.context import Context
from openzim_fast.errors import ArchiveError, reading
from openzim_fast.models import reranker
from openzim_fast.notices import ArchiveDamaged, IndexOutdated, Notice
from openzim_fast.operations import browse
from openzim_fast.query import planning
from openzim_fast.services import Services
from openzim_fast.states import IndexState, ModelState
from openzim_fast.system import shown


def report(context: Context) -> dict[str, Any]:
    services, cache = context.services, context.settings.cache
    warnings = _warnings(context)
    pages, size, hits, misses = services.page_cache.stats()
    return {
        "status": "degraded" if warnings else "healthy",
        "version": _core.VERSION,
        "warnings": warnings,
        "cache_performance": {
            "enabled": cache.enabled,
            "size": pages,
            "size_bytes": size,
            "max_bytes": cache.max_bytes,
            "hits": hits,
            "misses": misses,
            "hit_rate": round(hits / max(hits + misses, 1), 4),
        },
        "smart_retrieval": services.name_cache.summary(),
        "reranker": _reranker_state(services),
        "telemetry": {name: services.counters[name] for name in (*planning.COUNTERS, *reranker.COUNTERS)},
    }


def _reranker_state(services: Services) -> str:
    state = services.reranker.runner.state
    return f"{state} ({services.reranker.runner.failure})" if state is ModelState.FAILED else str(state)


def _warnings(context: Context) -> list[str]:
    services, snapshot = context.services, context.snapshot
    warnings = [slot.info.problem for slot in snapshot.slots if slot.info.problem]
    if not snapshot.slots:
        warnings.append(snapshot.how_to_fill)
    else:
        warnings += snapshot.folder_problems
    warnings += services.unused_presets()
    warnings += (str(ArchiveDamaged(archive.name, archive.damage)) for archive in snapshot.readable if archive.damage)
    warnings += map(str, outdated_indexes(services))
    if services.reranker.runner.state is ModelState.FAILED:
        warnings.append(f"The reranker {_reranker_state(services)}.")
    return warnings


def outdated_indexes(services: Services) -> list[Notice]:
    """Each index that the user built and must build again."""
    found: list[Notice] = []
    for archive in services.catalog.latest.readable:
        indexes = services.indexes.of(archive)
        with suppress(ArchiveError):
            for derived in (*indexes.all(), *indexes.vectors.values()):
                if derived.awaits_rebuild_by_hand:
                    found.append(IndexOutdated(derived.label, derived.status()))
    return found


def verify(context: Context) -> dict[str, Any]:
    archive = the_only(context.archives)
    with reading(archive.name):
        is_valid, stored = checksum.check(archive.parts)
    metadata, indexes = browse.metadata(archive), context.indexes(archive)
    links = indexes.links.status()
    return {
        "path": shown(archive.file),
        "name": shown(archive.file.name),
        "is_valid": is_valid,
        "has_checksum": True,
        "checksum": stored,
        "uuid": archive.uuid,
        "is_multipart": metadata.is_multipart,
        "has_fulltext_index": metadata.has_fulltext_index,
        "has_title_index": metadata.has_title_index,
        "has_link_graph": links.state is IndexState.READY,
        "link_graph": {"state": str(links)},
        "indexes": {
            "titles": str(indexes.titles.status()),
            "link_graph": str(links),
            "passage_index": str(indexes.passages.status()),
            **{each.kind.suffix: str(each.status()) for each in indexes.vectors.values()},
        },
    }
