"""An identifier, an option or an error leads to its definition, and the best hit can be acted on."""

import pytest
from corpus import article
from manuals import KETTLE, LONG
from openzim_fast.archives.writer import write_archive
from support import call_tool, open_library


@pytest.fixture(scope="module")
def kettle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manuals")
    return open_library(write_archive(folder / "kettle.zim", KETTLE, metadata={"Title": "Kettle"}))


TRACEBACK = """Traceback (most recent call last):
  File "/home/me/brew.py", line 12, in <module>
    open_lid(file)
  File "/home/me/lid.py", line 3, in open_lid
    heat()
DryError: 0 ml"""


@pytest.mark.parametrize(
    ("question", "place", "opening"),
    [
        ("kettle.paths.join", "library/paths.html#kettle.paths.join", "kettle.paths.join(first, *rest)\nGlue"),
        ("how do I use words.join()?", "library/words.html#kettle.words.join", "kettle.words.join(words)\nPut"),
        ("Spout::__on_pour__", "library/words.html#Spout.__on_pour__", "Spout.__on_pour__(self, cup)\nCalled"),
        ("__on_pour__", "library/words.html#Spout.__on_pour__", "Spout.__on_pour__(self, cup)\nCalled"),
        ("kettle log -S", "commands/log.html#-S", "-S<leaf>\nList only"),
        ("what does kettle log -s do", "commands/log.html#--silent", "-s, --silent\nPrint no summary."),
        (TRACEBACK, "library/errors.html#DryError", "exception DryError\nRaised"),
    ],
)
def test_a_symbol_leads_to_its_definition(kettle, question, place, opening):
    answer = kettle.ask(question).results[0]
    best = answer.passages[0]
    assert (best.cite_id, answer.weak) == (f"kettle/{place}", False)
    assert best.text.startswith(opening)
    assert opening.split("\n")[1] in kettle.read(best.cite_id).text


def test_a_definition_is_read_alone(kettle):
    text = kettle.read("kettle/library/paths.html#kettle.paths.split").text
    assert "Undo what join did." in text
    assert "Glue" not in text


@pytest.mark.parametrize("symbol", ["kettle.paths.walk", "--loud"])
def test_a_symbol_that_nothing_defines_is_named(kettle, symbol):
    warning = kettle.ask(f"what does {symbol} do in kettle log").text.partition("<retrieved")[0]
    assert symbol in warning or '"walk"' in warning


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("how do I give the kettle a fixed address", ["edit its settings", "```\nmode = manual\nhost = 10.0.0.7\n```"]),
        ("how do I descale the kettle", ["1. Fill it", "2. Wait", "3. Rinse it twice."]),
        ("kettle.paths.join", ["Glue", LONG, "Drops blanks."]),
    ],
)
def test_the_best_hit_comes_whole(kettle, question, parts):
    best = kettle.passages(question).passages[0]
    assert all(part in best.text for part in parts)
    assert all(part in call_tool(kettle, "zim_query", query=question).content[0].text for part in parts)


def test_a_whole_hit_keeps_to_the_budget(kettle):
    text = kettle.ask("how do I descale the kettle", budget=900).text
    assert len(text) <= 900
    assert "1. Fill it" in text


def test_an_index_page_does_not_answer(kettle):
    assert "genindex" not in kettle.ask("how do I descale the kettle", limit=50).text


def test_the_sites_name_does_not_hide_a_pages(kettle):
    topic = kettle.ask("Networks")
    assert topic.results[0].match.path == "guide/care.html"
    assert "2.1 documentation" not in kettle.ask("how do I descale the kettle").text


def test_a_pages_title_stands_once(kettle):
    text = kettle.ask("descale the kettle or give it a fixed address", limit=5).text
    assert text.count("guide/care.html") > 1
    assert text.count("Networks") == 1


@pytest.mark.parametrize("product", ["Alder", "Birch"])
def test_naming_a_product_prefers_its_archive(tmp_path, product):
    for name, text in (("Alder", "An upsert adds a row or changes it."), ("Birch", "Write MERGE for an upsert.")):
        pages = [article("Insert", text), *(article(f"Page {number}") for number in range(20))]
        write_archive(tmp_path / f"{name.lower()}_en.zim", pages, metadata={"Title": f"{name} manual"})
    answer = open_library(tmp_path).passages(f"upsert in {product.lower()}")
    assert answer.passages[0].archive == f"{product.lower()}_en"
