"""What state is the library in?"""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from openzim_fast import _core, inquiry
from openzim_fast.archives.archive import INDEXES, Archive
from openzim_fast.archives.checksum import check
from openzim_fast.errors import ArchiveError, reading
from openzim_fast.explore import browse
from openzim_fast.indexes.derived import State
from openzim_fast.rerank import reranker

if TYPE_CHECKING:
    from openzim_fast.library import Library


def report(library: "Library") -> dict[str, Any]:
    infos = library.archives()
    warnings = [info.problem for info in infos if info.problem] or ([] if infos else ["No .zim files were found."])
    warnings += library.unused_presets()
    warnings += [f"{each.name} is damaged: {each.damage}." for each in library.catalog.readable if each.damage]
    warnings += outdated_indexes(library)
    if library.reranker.state.startswith("failed"):
        warnings.append(f"The reranker {library.reranker.state}.")
    pages, size, hits, misses = library.page_cache.stats()
    return {
        "status": "degraded" if warnings else "healthy",
        "version": _core.VERSION,
        "warnings": warnings,
        "cache_performance": {
            "enabled": library.settings.cache.enabled,
            "size": pages,
            "size_bytes": size,
            "max_bytes": library.settings.cache.max_bytes,
            "hits": hits,
            "misses": misses,
            "hit_rate": round(hits / max(hits + misses, 1), 4),
        },
        "smart_retrieval": library.resolver.summary(),
        "reranker": library.reranker.state,
        "telemetry": {name: library.counters[name] for name in (*inquiry.COUNTERS, *reranker.COUNTERS)},
    }


def outdated_indexes(library: "Library") -> list[str]:
    """A warning for each index that the user built and must build again."""
    found = []
    for archive in library.catalog.readable:
        with suppress(ArchiveError):
            for derived in (archive.link_graph, archive.passage_index):
                if derived.is_outdated and not derived.is_automatic:
                    found.append(f"The {derived.label} is {derived.describe(State.OUTDATED)}.")
    return found


def verify(archive: Archive) -> dict[str, Any]:
    with reading(archive.name):
        is_valid, checksum = check(archive.parts)
    metadata, states = browse.metadata(archive), {name: archive.index_state(what) for what, name in INDEXES.items()}
    return {
        "path": str(archive.file),
        "name": archive.file.name,
        "is_valid": is_valid,
        "has_checksum": True,
        "checksum": checksum,
        "uuid": archive.uuid,
        "is_multipart": metadata.is_multipart,
        "has_fulltext_index": metadata.has_fulltext_index,
        "has_title_index": metadata.has_title_index,
        "has_link_graph": states["link_graph"] == "ready",
        "link_graph": {"state": states["link_graph"]},
        "indexes": states,
    }
