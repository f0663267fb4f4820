"""The newest edition answers, and no archive spoils the others."""

import shutil
import struct

import pytest
from corpus import PDF, WORLD, article, pdf
from libzim.writer import Creator
from openzim_fast import NotFound
from openzim_fast.archives.writer import NewPage, write_archive
from support import body, call_tool, only_archive, open_library

QUESTION = "how many people live in Lund"


def edition(file, people, **metadata):
    file.parent.mkdir(exist_ok=True)
    text = f"Lund is an old city in the south of Sweden with a cathedral and a university, where {people} people live."
    return write_archive(file, [article("Lund", text)], metadata=metadata)


@pytest.mark.parametrize(
    ("old", "new", "metadata"),
    [
        ("towns_2023-01", "towns_2026-08", {}),
        ("towns", "towns_2026-08", {}),
        ("old/towns_2023-01", "new/towns_2026-08", {"Name": "towns"}),
        ("z_backup", "a_current", {"Name": "towns", "Title": "Towns"}),
    ],
)
def test_the_newest_edition_answers_and_an_older_one_when_named(tmp_path, old, new, metadata):
    old = edition(tmp_path / f"{old}.zim", 80_000, Date="2023-01-09", **metadata).stem
    new = edition(tmp_path / f"{new}.zim", 95_000, Date="2026-08-02", **metadata).stem
    library = open_library(tmp_path)
    for query in (QUESTION, "Lund", "search for Lund", "read article Lund"):
        assert "95000" in library.ask(query).text
        assert "80000" not in library.ask(query).text
    assert "80000" in library.ask(QUESTION, old).text
    assert "80000" in library.read(f"{old}/Lund").text
    assert library.metadata().archive == new
    assert f"an older edition of {new}" in library.ask("list archives").text


def test_flavours_and_namesakes_are_no_editions(tmp_path):
    edition(tmp_path / "towns_maxi_2023-01.zim", 1, Name="towns", Title="Towns")
    edition(tmp_path / "towns_mini_2026-08.zim", 2, Name="towns", Title="Towns")
    edition(tmp_path / "home/notes_2023-01.zim", 3)
    edition(tmp_path / "work/notes_2026-08.zim", 4)
    edition(tmp_path / "diary_2023-01.zim", 5, Name="ann")
    edition(tmp_path / "diary_2026-08.zim", 6, Name="bob")
    assert len(open_library(tmp_path).passages(QUESTION).archives_searched) == 6


def test_a_page_comes_from_the_newer_flavour(tmp_path):
    edition(tmp_path / "towns_maxi_2023-01.zim", 80_000, Name="towns")
    edition(tmp_path / "towns_nopic_2026-08.zim", 95_000, Name="towns")
    for query in (QUESTION, "Lund", "read article Lund"):
        assert "95000" in open_library(tmp_path).ask(query).text


def damage(file, part):
    data = bytearray(file.read_bytes())
    pointers = struct.unpack_from("<Q", data, 32 if part == "directory" else 48)[0]
    start = struct.unpack_from("<Q", data, pointers)[0]
    if part == "end":
        start, length = len(data) // 2, len(data) - len(data) // 2
    else:
        length = 200 if part == "directory" else 40
    data[start : start + length] = bytes(length)
    file.write_bytes(data)


@pytest.mark.parametrize("part", ["end", "directory", "cluster"])
@pytest.mark.parametrize("name", [None, "towns"])
@pytest.mark.parametrize("query", [QUESTION, "Lund", "read article Lund", "search for Lund"])
def test_an_older_edition_stands_in_for_a_damaged_one(tmp_path, part, name, query):
    edition(tmp_path / "towns_2023-01.zim", 80_000)
    damage(edition(tmp_path / "towns_2026-08.zim", 95_000), part)
    notes, _, content = open_library(tmp_path).ask(query, name).text.partition("<retrieved")
    assert "80000" in content
    assert "towns_2026-08" in notes


def test_an_archive_without_an_index_pushes_no_other_out(world, world_file, tmp_path):
    shutil.copy(world_file, tmp_path)
    write_archive(tmp_path / "atlas.zim", [article(f"Hot spring {n}") for n in range(3000)], indexed=False)
    both = open_library(tmp_path, index__auto_max_bytes=0)
    for question in ("why do ash clouds hurt jets", "how hot is lava", "Tchaikovksy's ballets"):
        alone, beside = (library.passages(question) for library in (world, both))
        assert (beside.passages[0].cite_id, beside.weak) == (alone.passages[0].cite_id, alone.weak)
    assert both.passages("where is hot spring 77").passages[0].title == "Hot spring 77"
    assert {hit.archive for hit in both.search("hot lava").items} == {"world_2026-01"}


def test_metadata_of_any_type_is_read(tmp_path):
    with Creator(tmp_path / "wiki.zim") as creator:
        creator.add_metadata("Language", "deu", mimetype="undefined")
        creator.add_metadata("Illustration_48x48@1", b"\x89PNG", mimetype="undefined")
    library = open_library(tmp_path)
    assert only_archive(library).language.code == "de"
    assert library.metadata().values.keys() == {"Counter", "Language"}
    assert library.read("M/Language").text == "deu"


@pytest.mark.parametrize(("books", "is_noted"), [(1, False), (20, True)])
def test_only_many_books_put_a_note_on_replies(make, books, is_noted):
    leaflets = [NewPage(f"{n}.pdf", f"Leaflet {n}", pdf([["Boil water."]]), PDF) for n in range(books)]
    text = make([*WORLD, *leaflets], index__auto_max_bytes=0).ask("how hot is lava").text
    assert ("not indexed" in text) == is_noted


@pytest.mark.parametrize("part", ["end", "directory"])
def test_every_operation_says_that_an_archive_was_skipped(world_file, tmp_path, part):
    shutil.copy(world_file, tmp_path)
    damage(edition(tmp_path / "towns.zim", 1), part)
    library = open_library(tmp_path, tool_mode="advanced")
    for query in ("read article Lava", "outline of Lava", "links from Lava", "suggestions for La", "path for Lava"):
        assert "towns" in library.ask(query).text.partition("<retrieved")[0], query
    for tool, arguments in (
        ("zim_get", {"entry_path": "Lava"}),
        ("zim_get_section", {"entry_path": "Lava#Cooling"}),
        ("zim_search", {"query": "La", "mode": "suggest"}),
        ("zim_search", {"query": "Lava", "mode": "title"}),
    ):
        assert "towns" in body(call_tool(library, tool, **arguments))["notes"][0]
    with pytest.raises(NotFound, match="towns"):
        library.read("Lund")
