"""What must hold when archives, pages and replies are large."""

import json

import pytest
from corpus import article
from openzim_fast.archives.writer import NewRedirect, write_archive
from support import body, call_tool, open_library


def test_short_links_are_no_titles_but_still_open(make):
    question = article("Exit vim", "Press escape.", path="questions/11/exit-vim")
    links = [NewRedirect(path, "", question.path) for path in ("a/10000008", "questions/11")]
    names = [NewRedirect(path, "", question.path) for path in ("AS/400", "9/11")]
    library = make([question, *links, *names])
    assert library.suggest("a/1").items == library.suggest("a 1").items == []
    assert library.read("a/10000008").match.path == question.path
    assert library.suggest("as 4").items and library.suggest("9 1").items


def test_a_long_title_is_found(make):
    title = "Why " + "очень " * 60 + "long"
    assert make([article(title, path="one")]).resolve(title.upper()).path == "one"


def test_ties_are_in_one_order_on_every_replica(tmp_path):
    pages = [
        article(f"Page {number:04}", "Granite is a stone. " + "Filler words here. " * 300) for number in range(1500)
    ]
    file = write_archive(tmp_path / "ties.zim", pages, indexed=False)
    for replica in ("one", "two"):
        library = open_library(file, cache__dir=tmp_path / replica)
        for offset in (0, 700):
            found = library.search("granite stone", offset=offset, limit=20)
            assert [hit.path for hit in found.items] == [page.path for page in pages[offset : offset + 20]]


@pytest.fixture
def manual(make):
    sections = (f"<h2>Part {n}</h2><p>{'Words. ' * 40}</p><h3>Detail {n}</h3><p>More.</p>" for n in range(300))
    return make([article("Manual", "".join(sections)), article("Note", "Short.")], tool_mode="advanced")


@pytest.mark.parametrize(("view", "key"), [("toc", "toc"), ("structure", "headings")])
def test_an_outline_fits_the_budget_and_keeps_its_top_level(manual, view, key):
    text = call_tool(manual, "zim_get", entry_path="Manual", view=view, compact_budget=2000).content[0].text
    found = json.loads(text)
    assert 1800 < len(text) <= 2000
    assert [each["text"] for each in found[key]][:3] == ["Part 0", "Part 1", "Part 2"]
    assert found["_meta"]["truncated"]
    assert "of 600 headings" in found["_meta"]["hint"]
    assert not body(call_tool(manual, "zim_get", entry_path="Manual", view=view))["_meta"]["truncated"]


def test_a_batch_shares_one_budget(manual):
    rows = body(call_tool(manual, "zim_get", entry_paths=["Manual", "Note", "manual"], compact_budget=2000))["results"]
    assert 1400 < sum(len(row["content"]) for row in rows) <= 2000
    assert ["more_at_offset" in row for row in rows] == [True, False, True]


def test_browsing_previews_every_page_of_a_long_list(make):
    found = make([article(f"Page {number:03}") for number in range(130)]).browse(limit=500)
    assert [hit.snippet for hit in found.items] == [f"Page {n:03} is the subject of this page." for n in range(130)]
