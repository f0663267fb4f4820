"""A name never opens another page, and a citation never moves."""

import pytest
from corpus import article
from openzim_fast import InvalidRequest, NotFound
from openzim_fast.archives.writer import write_archive
from openzim_fast.results import Topic
from support import open_library

LETTERS = [article(title) for title in ("O", "C", "B testing", "D converter", "V Doulos", "O (letter)", "102")]
SLASHED = ["I/O", "A/C", "C/O", "A/B testing", "A/D converter", "M/V Doulos", "10²", "C--"]


def topics(library, query):
    return [result.match.title for result in library.ask(query).results if isinstance(result, Topic)]


@pytest.mark.parametrize("name", SLASHED)
def test_a_letter_and_a_slash_are_no_namespace(make, name):
    library = make(LETTERS)
    with pytest.raises(NotFound):
        library.resolve(name)
    assert topics(library, name) == []


@pytest.mark.parametrize("at_own_path", [True, False])
def test_the_name_as_typed_comes_first(make, at_own_path):
    library = make(LETTERS + [article(name, path=None if at_own_path else f"p{n}") for n, name in enumerate(SLASHED)])
    for name in SLASHED:
        assert [library.resolve(name).title] == topics(library, name) == [name]
    assert library.resolve("A/B_testing").title == "A/B testing"


@pytest.mark.parametrize(
    ("language", "typed", "title"),
    [
        ("vie", "Bơ", "Bò"),
        ("vie", "bán", "Bàn"),
        ("vie", "Bô", "Bố"),
        ("vie", "đa", "Da"),
        ("vie", "Bán", "Bàn (đồ vật)"),
        ("spa", "año", "Ano"),
        ("fra", "côte", "Coté"),
        ("eng", "Pêche", "Péché"),
    ],
)
def test_other_marks_are_another_word(make, language, typed, title):
    library = make([article(title), article("Mía")], metadata={"Language": language})
    with pytest.raises(NotFound, match="nearest"):
        library.resolve(typed)
    reply = library.ask(typed)
    assert "accents" in reply.notes[0]
    assert reply.results[0].weak
    assert all(match.confidence < 0.7 for match in (*library.titles(typed).items, *library.suggest(typed).items))


def test_marks_may_be_left_out_and_english_may_lack_them(make):
    library = make([article("Hà Nội"), article("Zurich"), article("Ёлка")])
    assert [library.resolve(name).confidence for name in ("Ha Noi", "hà noi", "Елка", "Zürich")] == [0.95] * 3 + [0.8]


def notes(folder, text, *titles):
    folder.mkdir(exist_ok=True)
    write_archive(folder / "notes.zim", [article(title, text) for title in ("Plan", *titles)])


def test_a_citation_does_not_move_to_a_namesake(tmp_path):
    notes(tmp_path / "work", "Ship it.", "Budget")
    running = open_library(tmp_path)
    assert running.read("Plan").match.cite_id == "notes/Plan"
    notes(tmp_path / "home", "Paint it.")
    assert running.read("notes/Plan").text == "Ship it."

    restarted = open_library(tmp_path)
    assert [info.name for info in restarted.archives()] == [info.name for info in running.archives()]
    with pytest.raises(NotFound, match="notes~home/Plan; notes~work/Plan"):
        restarted.read("notes/Plan")
    with pytest.raises(InvalidRequest, match="notes~home, notes~work"):
        restarted.read("Plan", "notes")
    assert restarted.read("notes/Budget").text == restarted.read("notes~work/Plan").text == "Ship it."

    (tmp_path / "home/notes.zim").unlink()
    assert open_library(tmp_path).read("notes~work/Plan").text == "Ship it."
