"""Archives from before 2021 have xz clusters, and namespaces in their paths."""

import libzim.reader
import pytest
from corpus import article
from old_format import write_old_archive
from openzim_fast.archives.writer import NewPage, NewRedirect
from support import only_archive, open_library

LAVA = (
    '<p>Lava is molten rock. It cools into <a href="Basalt.html">basalt</a>.</p><img src="../I/flow.png" alt="A flow">'
)
ENTRIES = [
    article("Lava", LAVA, path="A/Lava.html"),
    article("Basalt", "Basalt is a dark stone that paves many roads.", path="A/Basalt.html"),
    NewRedirect("A/Molten_rock.html", "Molten rock", "A/Lava.html"),
    NewPage("I/flow.png", "", b"\x89PNG picture", "image/png"),
    NewPage("-/style.css", "", "p { color: red }", "text/css"),
    NewPage("M/Language", "", "eng", "text/plain"),
    NewPage("M/Title", "", "Rocks", "text/plain"),
]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return write_old_archive(tmp_path_factory.mktemp("old") / "rocks.zim", ENTRIES, main_path="A/Lava.html")


def test_libzim_accepts_the_file_and_reads_what_we_read(file):
    ours, theirs = only_archive(open_library(file)).zim, libzim.reader.Archive(file)
    assert theirs.check()
    assert not theirs.has_new_namespace_scheme
    assert ours.entry_count == theirs.entry_count == len(ENTRIES)
    for entry in ours.entries(0, ours.entry_count):
        expected = theirs._get_entry_by_id(entry.id)
        assert (entry.path, entry.title) == (expected.path, expected.title)
        assert ours.read(ours.follow(entry.id).id, 1 << 20) == bytes(expected.get_item().content)


@pytest.mark.parametrize("name", ["A/Lava.html", "Lava.html", "lava", "molten rock", "C/Lava.html"])
def test_a_page_is_found_with_or_without_its_namespace(file, name):
    assert open_library(file).read(name).match.path == "A/Lava.html"


def test_links_cross_namespaces(file):
    library = open_library(file)
    assert [link.path for link in library.links("Lava").items] == ["A/Basalt.html"]
    [picture] = library.links("Lava", kind="media").items
    assert library.binary(picture.path).data == b"\x89PNG picture"


def test_it_is_listed_checked_and_asked(file):
    library = open_library(file)
    assert library.archives()[0].problem is None
    assert library.main_page().match.title == "Lava"
    assert library.verify()["is_valid"]
    assert library.passages("which stone paves roads").passages[0].path == "A/Basalt.html"
