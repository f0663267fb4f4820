"""A derived file never outlives its truth."""

import hashlib
import os
import struct
import time

import pytest
from corpus import WORLD, article, filler
from openzim_fast import ArchiveError, ZimError, _core
from openzim_fast.archives.writer import write_archive
from openzim_fast.content.sites import Presets
from support import only_archive, open_library, run

FRANCE = article("France", 'France borders <a href="Page_0">a page</a>. Its capital is Paris.')


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    file = tmp_path_factory.mktemp("whole") / "atlas.zim"
    return write_archive(file, [*filler(250), FRANCE, *filler(250, first=250)], indexed=False).read_bytes()


def indexes(cache, pattern="*"):
    files = (cache / "indexes").glob(pattern)
    return sorted(file.name.partition(".")[2] for file in files if file.suffix not in (".source", ".lock"))


def holes(data):
    """Where a download may have left zeros."""
    [clusters] = struct.unpack_from("<Q", data, 48)
    second, third = struct.unpack_from("<QQ", data, clusters + 16)
    [entry] = struct.unpack_from("<Q", data, struct.unpack_from("<Q", data, 32)[0])
    return {
        "the second half": (len(data) // 2, len(data)),
        "the directory": (entry, entry + 300),
        "a cluster": (second, third),
        "inside a cluster": (third - 200, third - 100),
    }


@pytest.mark.parametrize("hole", ["the second half", "the directory", "a cluster", "inside a cluster"])
def test_a_question_during_a_download_leaves_nothing_behind(whole, tmp_path, hole):
    file, cache, (start, end) = tmp_path / "atlas.zim", tmp_path / "cache", holes(whole)[hole]
    file.write_bytes(whole[:start] + bytes(end - start) + whole[end:])
    library = open_library(file, cache__dir=cache)
    for query in ("France", "what is the capital of France", "backlinks to Page 0"):
        try:
            library.ask(query)
        except ZimError as error:
            assert "atlas" in str(error)
    assert indexes(cache) == (["titles"] if "cluster" in hole else [])
    assert run("doctor", file, cache__dir=cache).returncode == 1
    assert run("build", "index", file, cache__dir=cache).returncode == 1

    file.write_bytes(whole)
    for opened in (library, open_library(file, cache__dir=cache)):
        assert opened.ask("france").results[0].match.title == "France"
        assert opened.search("here").total == 500
        assert opened.inbound_links("Page 0").total == 1


def test_a_damaged_archive_still_answers_from_the_rest(whole, tmp_path):
    start, end = holes(whole)["a cluster"]
    (tmp_path / "atlas.zim").write_bytes(whole[:start] + bytes(end - start) + whole[end:])
    library = open_library(tmp_path, cache__dir=tmp_path)
    assert "Marker499 " in library.ask("where is marker499 found").text
    assert "atlas is damaged" in library.health()["warnings"][0]


def test_an_edited_copy_of_the_same_size_gets_its_own_index(make, tmp_path):
    assert make([article("Alpha"), article("Omega")]).resolve("alpha").title == "Alpha"
    edited = (tmp_path / "own.zim").read_bytes()[:-16].replace(b"Omega\0", b"Sigma\0")
    (tmp_path / "own.zim").write_bytes(edited + hashlib.md5(edited).digest())
    assert [match.title for match in open_library(tmp_path).suggest("sig").items] == ["Sigma"]


def test_a_change_of_presets_rebuilds_and_prunes(make, tmp_path):
    page = article("One", '<p class="ad">Buy <a href="Two">zeppelins</a></p><p>Plain.</p>')
    library = make([page, article("Two")], indexed=False, cache__dir=tmp_path)
    assert (library.search("zeppelins").total, library.inbound_links("Two").total) == (1, 1)
    (presets := tmp_path / "presets.toml").write_text('[archive.own]\nskip = [".ad"]')
    library = open_library(tmp_path, cache__dir=tmp_path, presets_override_path=presets)
    assert (library.search("zeppelins").total, library.inbound_links("Two").total) == (0, 0)
    assert indexes(tmp_path) == ["links", "passages", "titles"]


def test_the_analysers_version_is_raised_with_its_output():
    """If this fails, saved indexes no longer fit: raise ANALYSER_VERSION, and put both new values here."""
    preset, english = _core.Preset(Presets().site("", {}).selectors), _core.Language("eng")
    texts = [_core.parse_html(page.content, preset) for page in WORLD if getattr(page, "mime_type", "") == "text/html"]
    terms = [(_core.fold(text), [english.stem(word) for word in english.content_words(text)]) for text in texts]
    assert (_core.ANALYSER_VERSION, hashlib.md5(repr((texts, terms)).encode()).hexdigest()[:8]) == (5, "8150f4c7")


def left_by_the_first_release(cache, archive):
    (folder := cache / "indexes").mkdir()
    stem = f"{archive.uuid}-{archive.zim.size}"
    (folder / f"{stem}.passages-v1").mkdir()
    for name in ("titles-v1", "links-v1", "passages-v1/meta.json", "passages-v1.lock"):
        (folder / f"{stem}.{name}").write_text("untrusted")


def test_the_first_releases_indexes_are_rebuilt(world, world_file, tmp_path):
    left_by_the_first_release(tmp_path, only_archive(world))
    library = open_library(world_file, cache__dir=tmp_path)
    assert library.ask("how hot is lava").text == library.ask("how hot is lava").text
    assert library.inbound_links("Lava").total == 3
    assert indexes(tmp_path) == ["links", "passages", "titles"]


def test_the_user_is_told_where_a_rebuild_needs_a_command(world, world_file, tmp_path):
    left_by_the_first_release(tmp_path, only_archive(world))
    large = {"cache__dir": tmp_path, "index__auto_max_bytes": 0}
    library = open_library(world_file, **large)
    for text in (library.ask("how hot is lava").text, str(library.health()), run("doctor", world_file, **large).stdout):
        assert "earlier version or other presets; run `openzim-fast build index" in text
    with pytest.raises(ZimError, match=r"earlier version.*build link-graph"):
        library.inbound_links("Lava")
    run("build", "index", world_file, **large)
    assert library.ask("how hot is lava").notes == library.passages("how hot is lava").notes == []
    assert indexes(tmp_path) == ["links-v1", "passages", "titles"]


def age(cache, days):
    for file in (cache / "indexes").iterdir():
        os.utime(file, (time.time() - days * 86_400,) * 2)


def test_pruning_spares_what_another_server_or_an_unplugged_disk_needs(tmp_path):
    cache, folders = tmp_path / "cache", [tmp_path / name for name in ("ours", "theirs", "usb", "deleted")]
    for folder in folders:
        folder.mkdir()
        write_archive(folder / "a.zim", [article("One")])
        assert run("build", "titles", folder, cache__dir=cache).returncode == 0
    (cache / "indexes/notes.txt").write_text("not ours")
    (cache / "indexes/.abandoned.tmp").touch()
    (tmp_path / "usb/a.zim").rename(tmp_path / "away")
    (tmp_path / "deleted/a.zim").rename(tmp_path / "deleted/b.txt")
    counts = []
    for days, largest_cheap in ((2, 0), (40, 0), (0, 10**9)):
        age(cache, days)
        open_library(folders[0], cache__dir=cache, index__auto_max_bytes=largest_cheap).services.indexes.prune()
        counts.append(len(indexes(cache, "*.titles")))
    assert counts == [4, 3, 2]
    assert indexes(cache) == ["titles", "titles", "txt"]


def test_a_file_that_ends_in_zeros_is_named_as_unfinished(whole, tmp_path):
    (tmp_path / "atlas.zim").write_bytes(whole[:5000] + bytes(len(whole) - 5000))
    with pytest.raises(ArchiveError, match=r"has not arrived.*Finish"):
        open_library(tmp_path).ask("France")
