"""Every tool, through the SDK's client."""

import base64
import json
import os
from pathlib import Path

import pytest
from corpus import PNG
from mcp import MCPError
from mcp_types import PromptReference
from openzim_fast.server.app import create_server
from support import body, open_library, with_client

SNAPSHOTS = Path(__file__).with_name("snapshots")
LIST_KEYS = {"results", "total", "done", "next_cursor", "page_info", "_meta"}


@pytest.fixture
def serve(folder):
    return lambda mode: create_server(open_library(folder, tool_mode=mode))


@pytest.fixture
def call(folder):
    library = open_library(folder, tool_mode="advanced")
    return lambda tool, **arguments: with_client(
        create_server(library), lambda client: client.call_tool(tool, arguments)
    )


@pytest.mark.parametrize(("mode", "limit"), [("simple", 1500), ("advanced", 8000), ("classic", 2500)])
def test_the_tool_list_is_small_and_unchanged(serve, mode, limit):
    listed = with_client(serve(mode), lambda client: client.list_tools(), mode="legacy")
    result = listed.model_dump(by_alias=True, exclude_unset=True, mode="json")
    assert len(json.dumps(result, separators=(",", ":"))) <= limit
    snapshot = SNAPSHOTS / f"{mode}.json"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(json.dumps(result["tools"], indent=1) + "\n")
    assert result["tools"] == json.loads(snapshot.read_text())


@pytest.mark.parametrize(
    ("tool", "arguments", "keys", "row"),
    [
        ("zim_search", {"query": "lava"}, {"query", "zim_file_path"}, {"path", "title", "snippet"}),
        ("zim_search", {"query": "lava", "mode": "title"}, set(), {"path", "title", "score", "zim_file", "match_type"}),
        ("zim_search", {"query": "la", "mode": "suggest"}, {"partial_query"}, {"text", "path", "type"}),
        ("zim_get", {"entry_path": "lava"}, {"path", "title", "content", "content_type", "requested_path"}, None),
        ("zim_get", {"main_page": True}, {"path", "title", "content"}, None),
        ("zim_get", {"entry_path": "Lava", "view": "summary"}, {"summary", "word_count", "is_truncated"}, None),
        ("zim_get", {"entry_path": "Java", "view": "summary"}, {"summary", "choices"}, None),
        ("zim_get", {"entry_path": "Volcano", "view": "toc"}, {"toc", "heading_count", "max_depth"}, None),
        ("zim_get", {"entry_path": "Volcano", "view": "structure"}, {"headings", "sections", "word_count"}, None),
        (
            "zim_get",
            {"entry_paths": ["Lava", "Nowhere"]},
            {"succeeded", "failed"},
            {"index", "entry_path", "success", "content"},
        ),
        (
            "zim_get_section",
            {"entry_path": "Volcano", "section_id": "Haz"},
            {"section_title", "parent_id", "content_markdown"},
            None,
        ),
        ("zim_browse", {"namespace": "C"}, {"namespace"}, {"path", "title", "content_type", "preview"}),
        ("zim_browse", {"namespace": "M", "mode": "walk"}, {"namespace"}, {"path", "title"}),
        (
            "zim_metadata",
            {},
            {"metadata", "namespaces", "archive_identity", "index_capabilities", "counter_breakdown"},
            None,
        ),
        ("zim_links", {"entry_path": "Volcano"}, {"kind", "category_totals"}, {"url", "text", "type", "path"}),
        (
            "zim_links",
            {"entry_path": "Lava", "direction": "inbound"},
            set(),
            {"path", "title", "inbound_degree", "anchor_text"},
        ),
        (
            "zim_links",
            {"entry_path": "Lava", "direction": "related"},
            set(),
            {"path", "title", "link_text", "mention_count"},
        ),
        (
            "zim_health",
            {},
            {"is_valid", "checksum", "uuid", "has_fulltext_index", "has_link_graph", "link_graph"},
            None,
        ),
    ],
)
def test_each_call_has_its_keys(call, tool, arguments, keys, row):
    result = call(tool, zim_file_path="world", **arguments)
    assert not result.is_error, result.content[0].text
    assert keys | {"_meta"} <= body(result).keys()
    if row:
        assert body(result).keys() >= LIST_KEYS
        assert row <= body(result)["results"][0].keys()


@pytest.mark.parametrize(
    ("tool", "arguments", "operation", "words"),
    [
        ("get_zim_entry", {}, "unknown_tool", "zim_get"),
        ("zim_search", {"query": "a", "limt": 2}, "unknown_argument", 'Did you mean "limit"?'),
        ("zim_search", {"query": "a", "limit": -1}, "invalid_limit", ">= 1"),
        ("zim_search", {"query": "a", "mode": "fuzzy"}, "invalid_argument", "fulltext, suggest, title"),
        ("zim_search", {"query": "a", "mode": "title", "namespace": "C"}, "invalid_combination", "namespace"),
        ("zim_search", {"query": "a", "cursor": "?"}, "cursor_decode", "start over"),
        ("zim_query", {}, "query_required", "query"),
        ("zim_query", {"query": ""}, "query_required", "empty"),
        ("zim_query", {"query": "a", "synthesize": True, "offset": 3}, "invalid_combination", "offset"),
        ("zim_get", {}, "invalid_path_combination", "exactly one"),
        ("zim_get", {"entry_paths": ["a"] * 51}, "invalid_batch_size", "50"),
        ("zim_get", {"entry_path": "Iraq"}, "zim_get", "Iran"),
        ("zim_get", {"entry_path": "Lava", "zim_file_path": "/etc/hosts"}, "zim_get", "No archive is named"),
        ("zim_get", {"entry_path": "Lava", "content_offset": 9999}, "invalid_argument", "only"),
        ("zim_get", {"entry_path": "cone.png", "binary": True, "max_content_length": 5}, "unreadable_entry", "limit"),
        ("zim_get_section", {"entry_path": "Lava", "section_id": "Orbit"}, "section_not_found", "Cooling"),
        ("zim_metadata", {}, "missing_archive", "forum"),
    ],
)
def test_errors_have_one_shape_and_name_the_way_out(call, tool, arguments, operation, words):
    result = call(tool, **arguments)
    assert (result.is_error, body(result)["error"], body(result)["operation"]) == (True, True, operation)
    assert words in body(result)["message"]


def test_synthesize_quotes_and_cites(call):
    compact, full = (
        body(call("zim_query", query="how hot is lava", synthesize=True, compact=each, limit="2"))
        for each in (True, False)
    )
    assert "1,200 °C.\n[cite: world_2026-01/Lava]" in compact["answer_markdown"]
    assert (compact["passages"], compact["citations"][0]["rank"], len(full["passages"])) == ([], 1, 2)
    assert compact["archives_searched"] == ["forum", "shelf", "world_2026-01"]


def test_a_search_across_archives_is_grouped(call):
    found = body(call("zim_search", query="lava", cross_file=True, limit=2))
    assert (found["files_searched"], found["files_with_hits"], found["files_failed"]) == (3, 2, 0)
    assert [len(group["result"]["results"]) for group in found["results"]] == [2, 1, 0]


def test_images_are_image_blocks_and_other_files_are_base64(call):
    for result in (
        call("zim_get", entry_path="img/cone.png", binary=True),
        call("zim_query", query="fetch image cone.png"),
    ):
        assert (result.content[1].type, base64.b64decode(result.content[1].data)) == ("image", PNG)
    assert base64.b64decode(body(call("zim_get", entry_path="water.pdf", binary=True))["data"]).startswith(b"%PDF")


def test_slices_of_a_body_join_up(call):
    text, offset = "", 0
    while offset is not None:
        found = body(call("zim_get", entry_path="Volcano", max_content_length=900, content_offset=offset))
        text, offset = text + found["content"], found["_meta"].get("more_at_offset")
    assert text == body(call("zim_get", entry_path="Volcano"))["content"]
    assert found["table_header"] == "| Name | Height |\n|-|-|\n"


def test_cursors_are_bound_to_their_call(call):
    first = body(call("zim_browse", zim_file_path="world", limit=2))
    cursor = first["next_cursor"]
    assert body(call("zim_browse", zim_file_path="world", limit=2, cursor=cursor))["page_info"]["offset"] == 2
    assert body(call("zim_search", query="lava", cursor=cursor))["operation"] == "cursor_mismatch"
    assert body(call("zim_browse", zim_file_path="shelf", cursor=cursor))["operation"] == "cursor_context_mismatch"


def test_health_never_shows_the_token(folder):
    server = create_server(open_library(folder, tool_mode="advanced", auth_token="s3cret"))
    result = with_client(server, lambda client: client.call_tool("zim_health", {}))
    assert [each["readable"] for each in body(result)["loaded_archives"]] == [True] * 3
    assert "s3cret" not in result.content[0].text


def test_classic_mode(serve):
    async def use(client):
        entries = [
            await client.call_tool("get_zim_entry", {"entry_path": path})
            for path in ("Test_Article", "Helinki", "Helinki")
        ]
        found = await client.call_tool("search_zim_file", {"query": "basalt", "namespace": "C", "limit": 1})
        reports = [body(await client.call_tool(name, {})) for name in ("get_server_health", "diagnose_server_state")]
        return [each.content[0].text for each in (*entries, found)], *reports

    (direct, fallback, cached, found), health, diagnosis = with_client(serve("classic"), use)
    header = "# Test Article\n\nRequested Path: Test_Article\nActual Path: Test_Article\nType: text/html\n"
    assert direct.startswith(f"<retrieved_archive_content>\n{header}")
    assert "Retrieval Method: direct" in direct.partition("## Content")[0]
    assert "Actual Path: Helsinki\nType: text/html\nRetrieval Method: smart_fallback" in fallback
    assert "Retrieval Method: cache" in cached
    assert "dark stone" in found
    assert (health["smart_retrieval"]["total_requests"], health["smart_retrieval"]["cache_hit_rate"]) == (3, 0.5)
    assert health["telemetry"]["reranker_skipped.not_installed"] == 1
    assert diagnosis["smart_retrieval_analysis"]["common_patterns"] == {"near_title": 1}


def test_prompts_resources_and_completions(serve):
    async def use(client):
        assert [each.name for each in (await client.list_prompts()).prompts] == ["research", "summarize", "explore"]
        assert '"lava"' in (await client.get_prompt("research", {"topic": "lava"})).messages[0].content.text
        assert len((await client.list_resources()).resources) == 4
        assert len((await client.list_resource_templates()).resource_templates) == 2
        uris = ("files", "world_2026-01", "world_2026-01/entry/Caf%C3%A9", "world_2026-01/entry/img%2Fcone.png")
        files, overview, page, image = [(await client.read_resource(f"zim://{uri}")).contents[0] for uri in uris]
        assert json.loads(files.text)[0]["name"] == "forum.zim"
        assert json.loads(overview.text)["main_page_preview"] == "This is the front door."
        assert (page.mime_type, page.text[:6], base64.b64decode(image.blob)) == ("text/html", "<html>", PNG)
        completed = await client.complete(
            PromptReference(type="ref/prompt", name="explore"), {"name": "zim_file_path", "value": "W"}
        )
        assert completed.completion.values == ["world_2026-01"]
        for failing in (client.read_resource("zim://nowhere"), client.get_prompt("research", {})):
            with pytest.raises(MCPError):
                await failing

    with_client(serve("advanced"), use)
