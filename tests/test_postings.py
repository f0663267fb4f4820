"""The archive's own index, read without libzim. libzim is the reference."""

import random
from argparse import Namespace

import pytest
from corpus import article
from libzim.reader import Archive
from libzim.search import Query, Searcher
from openzim_fast import ZimError, _core
from openzim_fast.archives.writer import write_archive
from openzim_fast.cli import doctor
from openzim_fast.indexes import store
from support import SHARED, indexes_of, only_archive, open_library, shared, stdio, traced, with_client

NEVER = _core.Deadline(1e9)
VOCABULARY = [f"w{number}x" for number in range(3000)]


def libzim_paths(file, text):
    return set(Searcher(Archive(file)).search(Query().set_query(text)).getResults(0, 1_000_000))


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Enough for lists of many chunks, trees of several levels, and document numbers of three bytes."""
    rng, weights = random.Random(0), [1 / rank for rank in range(1, len(VOCABULARY) + 1)]
    texts = (" ".join(rng.choices(VOCABULARY, weights, k=12)) for _ in range(34_000))
    pages = [article(f"P{number}", text) for number, text in enumerate(texts)]
    pages.append(article("Long path", "w1x w2x", path="deep/" * 60 + "page"))
    return write_archive(tmp_path_factory.mktemp("large") / "large.zim", pages)


@pytest.mark.parametrize("text", ["w0x", "w2999x", "w1x w2x", "w0x w900x", "w3x w40x w41x", "w0x absent", "zzz", "0"])
def test_the_pages_with_all_words_are_libzims(large, text):
    lists = indexes_of(open_library(large)).own.lists
    paths, total = lists.pages_with(text.split(), 1_000_000, NEVER)
    assert set(paths) == libzim_paths(large, text)
    assert total == len(paths)


def test_skipping_loses_none_of_the_best(large):
    lists = indexes_of(open_library(large)).own.lists
    words = [("w0x", 0.3), ("w2x", 0.6), ("w70x", 2.5), ("w2500x", 4.0)]
    best, everything = (lists.best(words, (1.2, 0.75, 0.0, 0), limit, NEVER) for limit in (15, 1_000_000))
    assert {path for path, _ in everything} == set().union(*(libzim_paths(large, word) for word, _ in words))
    assert [score for _, score in best] == pytest.approx([score for _, score in everything[:15]])


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("eng", "__init_subclass__ _Bool C++ 65+ 3.14 O’Brien's universities added naïve AT&T"),
        ("fas", "می\u200cخواهم کتاب\u200cها"),
        ("cat", "col·legi il·lusions cançons"),
        ("fra", "d'Alcatraz l’école châteaux généralement"),
        ("heb", "צה״ל שָׁלוֹם"),
        ("hin", "हिन्दी किताबें"),
        ("deu", "Häuser Straße größeren"),
        ("spa", "canciones rápidamente niños"),
        ("por", "nações felizmente meninos"),
        ("ita", "dell'arte città velocemente"),
        ("nld", "huizen mogelijkheden ideeën"),
        ("swe", "böckerna möjligheter"),
        ("fin", "taloissa kirjojen"),
        ("tur", "kitaplar İstanbul'da ışıkları"),
        ("ind", "membaca pembangunan"),
        ("ell", "ΟΔΟΣ άνθρωποι"),
        ("pol", "książkami łodzie"),
        ("jpn", "東京 がっ"),
    ],
)
def test_our_terms_are_the_indexs(make, language, text):
    library = make([article("One", text), article("Two", "other")], metadata={"Language": language})
    archive, lists = only_archive(library), indexes_of(library).own.lists
    for word in text.split():
        assert libzim_paths(archive.file, word) == {"One"}, word
        assert lists.pages_with(archive.language.content_words(word), 5, NEVER) == (["One"], 1), word


@pytest.mark.parametrize("name", sorted(str(file.relative_to(SHARED)) for file in SHARED.glob("archives/*/*.zim")))
def test_frequencies_equal_libzims_on_real_archives(name):
    """benches/terms.py does this for every word."""
    library = open_library(shared(name))
    archive, lists = only_archive(library), indexes_of(library).own.lists
    assert (lists is not None) == Archive(archive.file).has_fulltext_index
    if lists:
        text = " ".join(library.read(hit.path).text for hit in library.browse(limit=8, previews=False).items)
        words, searcher = archive.language.content_words(text)[:1500], Searcher(Archive(archive.file))
        # To libzim, a number with spaces in it is several words.
        words = [word for word in words if len(word.split()) == 1]
        expected = [searcher.search(Query().set_query(word)).getEstimatedMatches() for word in words]
        differing = [
            word
            for word, *counts in zip(
                words, [pages for pages, _ in lists.usages_as_spelled(words)], expected, strict=True
            )
            if len(set(counts)) > 1
        ]
        assert len(differing) <= len(words) / 500, differing


def test_the_total_of_a_search_with_operators_counts_beyond_the_pages_checked(large):
    found = open_library(large).search("w29*")
    expected = set().union(*(libzim_paths(large, word) for word in VOCABULARY if word.startswith("w29")))
    assert found.total_is_estimate
    assert found.total == len(expected) > 1000


def test_a_prefix_finds_every_page_with_such_a_word(make):
    endings = ["o", "oes", "ic", "ism", "ology", *(f"q{letter}x" for letter in "abcdefghijklmnop")]
    pages = [article(f"Page {number}", f"It tells of volcan{ending}.") for number, ending in enumerate(endings)]
    library = make([*pages, article("Book", "See vol two."), article("Sport", "She was running.")])
    found = library.search("volcan*", limit=50)
    assert ({hit.path for hit in found.items}, found.notes) == ({page.path for page in pages}, [])
    assert [hit.path for hit in library.search("runn*").items] == ["Sport"]


@pytest.mark.parametrize("typed", ["erruptions", "eruptoins", "eruptins"])
def test_a_typo_becomes_a_word_that_a_page_has(make, typed):
    library = make([article("Etna", "Its eruptions close the airport."), article("Rome", "It has an airport.")])
    answer = library.passages(f"do {typed} close the airport")
    assert answer.notes == [f'No page has "{typed}", so this is about "eruptions".']
    assert answer.passages[0].path == "Etna"


def test_a_word_that_is_no_likely_slip_is_left_alone(make):
    answer = make([article("Throat", "Dysphagia is trouble in swallowing.")]).passages("what causes dysphasia")
    assert (answer.notes, answer.passages) == ([], [])


def test_a_question_starts_no_process(world_file, tmp_path):
    served = traced(stdio(world_file), log := tmp_path / "calls")
    served.args[served.args.index("trace=%network")] = "trace=execve"

    async def use(client):
        for query in ("how hot is lava", "Helinki", "molten stone of Iceland", "what is an erruption"):
            assert not (await client.call_tool("zim_query", {"query": query})).is_error

    with_client(served, use)
    assert log.read_text().count("execve(") == 1


def test_an_unknown_format_is_recognised(world_file, tmp_path):
    (file := tmp_path / "later.zim").write_bytes(world_file.read_bytes().replace(b"Xapian Glass", b"Xapian Later"))
    archive = only_archive(open_library(file))
    with pytest.raises(_core.UnknownFormat):
        _core.FullText.open(archive.zim, archive.language)


def test_an_index_that_only_libzim_reads_still_answers_and_doctor_says_so(world, monkeypatch, capsys):
    # libzim writes no format that we cannot read, so this one is declared to be such.
    def refuse(*_):
        raise _core.UnknownFormat

    monkeypatch.setattr(store._core.FullText, "open", refuse)
    assert "1,200" in world.passages("how hot is fresh lava in Iceland").passages[0].text
    assert world.search("basal*").items
    doctor.doctor(Namespace(paths=[only_archive(world).file]), world.settings)
    assert "only libzim reads" in capsys.readouterr().out


def test_damage_anywhere_in_the_index_is_an_answer_or_a_clear_error(world_file, tmp_path):
    whole, rng, errors = world_file.read_bytes(), random.Random(0), set()
    starts = [at for at in range(len(whole)) if whole.startswith(b"\x0f\x0dXapian Glass", at)]
    for number in range(60):
        harmed = bytearray(whole)
        for start in starts:
            block = start + 8192 * rng.randrange(4)
            harmed[block + rng.randrange(16, 80)] ^= 1 << rng.randrange(8)
        (file := tmp_path / f"{number}.zim").write_bytes(harmed)
        try:
            open_library(file).passages("how hot is lava in Iceland")
        except ZimError as error:
            errors.add(str(error).partition(" ")[2])
    assert "is damaged: its search index cannot be read. Download it again." in errors
