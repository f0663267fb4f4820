"""Ordinary words are not taken for syntax."""

import pytest
from corpus import article
from openzim_fast.archives.writer import write_archive
from openzim_fast.results import Advice, Answer
from support import open_library

PAGES = [
    article("Deleting", "<p>Remove a tree:</p><pre>rm -rf build</pre>"),
    article("Files", "Use rm on one file."),
    article("Finding", "<pre>find . -name x</pre>"),
    article("Images", "Pull tag:latest with docker."),
    article("Strings", "A char* points at text."),
    article("Charts", "A chart points up."),
    article("Views", "CREATE OR REPLACE makes a view."),
    article("Tables", "Create a table. The bitwise OR operator joins bits."),
    article("Earth", "<p>A cross section of Earth shows a core.</p><h2>Orbit</h2><p>It takes a year.</p>"),
    article("Food chain", 'The links in the food chain are plants and <a href="Earth">animals</a>.'),
    article("Stomach", "The contents of the stomach are acid."),
    article("Photographs", "The metadata of a photo holds its date."),
    article("Writing", "A table of contents in LaTeX needs one command."),
    article("Numbers", "The binary of 10 is 1010."),
    article("Throat", "Suggestions for a sore throat include honey."),
    article("Tobacco", "Smoking has links to lung cancer."),
    article("Housing", "Section 8 of the housing act pays rent."),
    article("Modules", "Namespaces in Python map names. Get an image size."),
]


@pytest.fixture(scope="module", params=["own index", "passage index"])
def library(request, tmp_path_factory):
    file = tmp_path_factory.mktemp("words") / "words.zim"
    return open_library(write_archive(file, PAGES, indexed=request.param == "own index"))


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("rm -rf", "Deleting"),
        ("find -name", "Finding"),
        ("docker tag:latest", "Images"),
        ("char* points", "Strings"),
        ("CREATE OR REPLACE", "Views"),
    ],
)
def test_what_the_archive_has_as_typed_is_text(library, query, title):
    found = library.search(query)
    assert ([hit.title for hit in found.items], found.notes) == ([title], [])


def test_an_exclusion_is_reported(library):
    found = library.search('rm -tree -"two files"')
    assert [hit.title for hit in found.items] == ["Files"]
    assert found.notes == ['Pages with "tree" or "two files" were left out.']


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("cross section of Earth", "Earth"),
        ("links in the food chain", "Food chain"),
        ("what are the links in the food chain?", "Food chain"),
        ("contents of the stomach", "Stomach"),
        ("metadata of a photo", "Photographs"),
        ("table of contents in LaTeX", "Writing"),
        ("binary of 10", "Numbers"),
        ("suggestions for a sore throat", "Throat"),
        ("links to lung cancer", "Tobacco"),
        ("section 8 of the housing act", "Housing"),
        ("get image size in Python", "Modules"),
        ("links in Tobacco", "Tobacco"),
        ("namespaces in Python", "Modules"),
        ("what does the bitwise OR operator do", "Tables"),
    ],
)
def test_a_command_word_may_be_part_of_a_question(library, query, title):
    [answer] = library.ask(query).results
    assert isinstance(answer, Answer)
    assert answer.passages[0].title == title


@pytest.mark.parametrize("query", ["read article Eart hh", "section Moons of Earth", "links from Mars", "toc of Mars"])
def test_a_plain_command_that_fails_still_gives_advice(library, query):
    assert isinstance(library.ask(query).results[0], Advice)


def test_the_links_of_an_article_can_still_be_asked_for(library):
    for query in ("links in Food chain", "show links in the food chain", "links from the food chain"):
        assert [link.title for link in library.ask(query).results[0].items] == ["Earth"]
