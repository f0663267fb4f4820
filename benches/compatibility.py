"""Makes the same calls on openzim-mcp and on openzim-fast, and lists what works only there.

    python benches/compatibility.py PEERS/openzim/bin/openzim-mcp

A call passes if it succeeds here whenever it does there, with each documented key that it has there.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

from harness import OURS, SHARED, archive_of, environment, stdio_server
from openzim_fast import Library

FOLDER = SHARED / "archives/real"
# The keys that openzim-mcp's interface documents, at any depth.
DOCUMENTED = set(
    """results total done next_cursor page_info offset limit returned_count _meta chars truncated query zim_file_path
    path title snippet files_searched files_with_hits files_failed budget_exceeded name has_hits result score zim_file
    match_type partial_query text type content content_type summary word_count is_truncated toc section_id level
    heading_count max_depth headings id position sections content_preview succeeded failed index entry_path success
    mime_type size encoding data section_title parent_id content_markdown namespace preview metadata namespaces letter
    archive_identity uuid is_multipart index_capabilities has_fulltext_index has_title_index counter_breakdown kind
    category_totals internal external media anchor url link_text mention_count health status version uptime_info
    cache_performance warnings configuration loaded_archives size_bytes modified readable is_valid checksum
    has_link_graph answer_markdown passages citations cite_id archive rank text_markdown archives_searched
    fallback_used total_words considered_articles considered_sections""".split()  # noqa: SIM905
)
# Whose contents are not documented.
OPAQUE = {
    "configuration",
    "cache_performance",
    "sample_entries",
    "considered_articles",
    "considered_sections",
    "children",
}


def keys(value: Any, prefix: str = "") -> set[str]:
    if isinstance(value, list):
        return {key for item in value for key in keys(item, prefix)} or {f"{prefix}(empty)"}
    named = {name: item for name, item in value.items() if name in DOCUMENTED} if isinstance(value, dict) else {}
    nested = (keys(item, f"{prefix}{name}.") for name, item in named.items() if name not in OPAQUE)
    return {f"{prefix}{name}" for name in named}.union(*nested)


def calls() -> Iterator[tuple[str, dict[str, Any]]]:
    library = Library(FOLDER)
    yield "zim_health", {}
    yield "zim_query", {"query": "list archives"}
    for mode in ("fulltext", "title"):
        yield "zim_search", {"query": "ray charles", "cross_file": True, "mode": mode}
    for info in library.archives():
        archive, found = archive_of(library, info.name), library.browse(info.name, limit=1000, previews=False).items
        pages = [hit for hit in found if hit.mime_type == "text/html"]
        own: list[tuple[str, dict[str, Any]]] = [
            ("zim_metadata", {}),
            ("zim_health", {}),
            ("zim_get", {"main_page": True}),
        ]
        own += [
            ("zim_browse", {"namespace": name, "mode": mode, "limit": 3})
            for name in archive.namespaces
            for mode in ("page", "walk")
        ]
        own += [
            ("zim_query", {"query": query})
            for query in ("show namespaces", "open the home page", "details about this archive")
        ]
        for page in pages[:: max(1, len(pages) // 4)]:
            entry = {"entry_path": page.path}
            own += [("zim_search", {"query": page.title, "mode": mode}) for mode in ("fulltext", "title", "suggest")]
            own += [("zim_search", {"query": page.title, "namespace": archive.zim.content_namespace})]
            own += [("zim_get", entry | {"view": view}) for view in ("full", "summary", "toc", "structure")]
            own += [("zim_get", entry | {"binary": True}), ("zim_get", {"entry_paths": [page.path, "No_such_page"]})]
            own += [
                ("zim_get_section", entry | {"section_id": each.title})
                for each in library.outline(page.cite_id).headings[:1]
            ]
            own += [("zim_links", entry | {"kind": kind}) for kind in ("internal", "external", "media")]
            own += [
                ("zim_links", entry | {"direction": "related"}),
                ("zim_query", {"query": page.title, "synthesize": True}),
            ]
            own += [
                ("zim_query", {"query": f"{verb} {page.title}"})
                for verb in ("tell me about", "summarize", "toc of", "links from")
            ]
        yield from ((tool, arguments | {"zim_file_path": info.path}) for tool, arguments in own)


def main() -> None:
    worked, failures = 0, 0
    with (
        environment(OPENZIM_RERANKER_DISABLE="1"),
        stdio_server(f"{OURS} --mode advanced {FOLDER}") as ours,
        stdio_server(f"{sys.argv[1]} --mode advanced {FOLDER}") as theirs,
    ):
        for tool, arguments in calls():
            expected, failed_there, _ = theirs.call(tool, **arguments)
            if failed_there:
                continue
            worked += 1
            text, failed, _ = ours.call(tool, **arguments)
            problem: object = failed and text
            if not failed and (tool != "zim_query" or "synthesize" in arguments):
                here = keys(json.loads(text))
                # Where only their list has rows, there are no row keys to compare.
                empty = tuple(key.removesuffix("(empty)") for key in here if key.endswith("(empty)"))
                missing = keys(json.loads(expected)) - here
                problem = sorted(key for key in missing if not key.endswith("(empty)") and not key.startswith(empty))
            if problem:
                failures += 1
                print(tool, arguments, problem)
    print(f"{worked} calls work on openzim-mcp; {worked - failures} of them work here with the documented keys.")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
