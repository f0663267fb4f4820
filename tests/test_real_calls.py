"""Calls as real clients and small models send them."""

import pytest
from corpus import article
from openzim_fast.archives.writer import write_archive
from support import body, call_tool, open_library

BASALT = article("Basalt", '<p>A dark rock. See <a href="1984">that year</a>.</p><h2 id="Uses">Uses</h2><p>Roads.</p>')
SITES = {
    "wikipedia_en_all_2026-01": ([BASALT, article("1984", "A leap year."), article("Null", "Nothing.")], {}),
    "enzyklopädie": ([article("Basalt", "Ein Gestein.")], {"Source": "https://de.wikipedia.org/", "Language": "deu"}),
    "cooking.stackexchange.com_en_all": ([article("Bread", "Freeze it.", "questions/12")], {}),
    "garden": ([article("Leeks", "Sow in March.", "www.garden.example/guide?plant=leek")], {}),
    "manual": ([article("os", "Paths.", "library/os.html")], {}),
}


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites")
    for name, (pages, metadata) in SITES.items():
        write_archive(folder / f"{name}.zim", pages, metadata=metadata)
    library = open_library(folder, tool_mode="advanced")
    return lambda tool, **arguments: call_tool(library, tool, **arguments)


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("zim_query", {"query": 1984}, "leap year"),
        ("zim_get", {"entry_path": 1984.0}, "leap year"),
        ("zim_get", {"entry_paths": '["Basalt", 1984]'}, "leap year"),
        ("zim_get", {"entry_paths": "['Basalt', '1984']"}, "leap year"),
        ("zim_get", {"entry_paths": "1984"}, "leap year"),
        ("zim_get", {"entry_paths": [1984], "entry_path": "null", "main_page": "null"}, "leap year"),
        ("zim_get", {"entry_path": "1984", "entry_paths": "[]", "view": "Summary", "binary": 0}, "leap year"),
        ("zim_get", {"entry_path": "null", "zim_file_path": "null", "compact_budget": "None"}, "Nothing."),
        ("zim_query", {"query": "1984", "limit": 0, "max_content_length": "0", "compact_budget": 0}, "leap year"),
        ("zim_query", {"query": "1984", "cursor": "null", "offset": "null", "compact_budget": "2000"}, "leap year"),
        ("zim_search", {"query": "leap", "namespace": "null", "content_type": "", "mode": "null"}, "leap year"),
        ("zim_get_section", {"entry_path": "Basalt#Uses", "section_id": "null", "max_chars": 0}, "Roads."),
    ],
)
def test_loosely_typed_arguments(call, tool, arguments, words):
    result = call(tool, **arguments)
    assert not result.is_error, result.content[0].text
    assert words in result.content[0].text


def test_zero_turns_a_switch_off(call):
    assert "](1984)" in call("zim_query", query="read article Basalt", compact=0).content[0].text


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("[wikipedia_en_all_2026-01/Basalt#Uses]", "Roads."),
        ("`enzyklopädie/Basalt`", "Gestein"),
        ("[enzyklopädie/Basalt].", "Gestein"),
        ("[cite: enzyklopädie/Basalt]", "Gestein"),
        ("[garden/www.garden.example/guide?plant=leek](http://localhost/x) Leeks", "March"),
        ("https://en.wikipedia.org/wiki/Basalt", "dark rock"),
        ("https://en.m.wikipedia.org/wiki/Basalt?oldid=3#Uses", "Roads."),
        ("https://de.wikipedia.org/w/index.php?title=Basalt", "Gestein"),
        ("en.wikipedia.org/wiki/1984", "leap year"),
        ("https://cooking.stackexchange.com/questions/12/stale-bread", "Freeze"),
        ("https://garden.example/guide?plant=leek", "March"),
        ("https://docs.example/3/library/os.html", "Paths."),
        ("http://localhost:8080/content/enzyklopadie/Basalt", "Gestein"),
        ("http://localhost:8080/viewer#wikipedia_en_all/Basalt", "dark rock"),
        ("zim://manual/entry/library%2Fos.html", "Paths."),
    ],
)
def test_a_citation_or_a_link_is_a_name(call, name, words):
    assert words in body(call("zim_get", entry_path=name))["content"]
    for query in (name, f"read article {name}"):
        assert words in call("zim_query", query=query).content[0].text


def test_a_link_to_another_site_opens_nothing(call):
    for url in ("https://fr.wikipedia.org/wiki/Basalt", "https://en.wiktionary.org/wiki/Basalt", "https://[/x"):
        assert body(call("zim_get", entry_path=url))["code"] == "entry_not_found"
    assert body(call("zim_get", entry_path="https://docs.example/3/library/os.html"))["confidence"] == 0.8


def test_the_keys_that_openzim_mcps_callers_read(call):
    wiki = {"zim_file_path": "wikipedia_en_all"}
    assert body(call("zim_health"))["health"]["configuration"]["allowed_directories"] == 1
    assert body(call("zim_get", entry_path="Basalt", view="structure", **wiki))["metadata"] == {}
    assert body(call("zim_get", entry_paths=["1984"]))["results"][0]["zim_file_path"].endswith("2026-01.zim")
    assert body(call("zim_get_section", entry_path="Basalt#Uses", **wiki))["word_count"] == 1
    assert body(call("zim_links", entry_path="Basalt", **wiki))["results"][0]["title"] == "1984"
    assert body(call("zim_search", query="leap", namespace="C", **wiki))["results"][0]["namespace"] == "C"
