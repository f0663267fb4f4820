"""Long messages, comparisons and follow-ups, and what a reply says when it is in doubt."""

import pytest
from corpus import WORLD, article
from manuals import LONG
from openzim_fast.archives.writer import write_archive
from openzim_fast.render import markdown
from support import body, call_tool, open_library

PAGES = [
    *WORLD,
    article(
        "Rabies",
        "<p>Rabies is a disease that spreads through the bite of a dog or a bat.</p><h2 id='Care'>Care</h2>"
        "<p>After a bite, wash the wound with soap and get the vaccine that same day.</p>",
    ),
    article("Dog", "The dog is a pet that likes a walk in the park."),
    article("Tuesday", "Tuesday is the day after Monday."),
    article("Lead", f"<p>Lead is a soft metal.</p><p>{LONG}</p><p>Lead melts at 327 °C.</p>"),
    article("Ice", "Warm weather can lead to floods, as the ice melts when the temperature rises."),
    article("Cheetah", "<p>The cheetah runs at 100 km/h.</p><h2>Hunt</h2><p>A cheetah is faster than its prey.</p>"),
    article("Lion", "The lion is a large cat that reaches 80 km/h."),
    article(
        "Aurora",
        f"<p>The Aurora was a liner.</p><p>Her sister ship, the Borealis, hit a mine. {LONG} Thirty people died.</p>",
    ),
]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return open_library(write_archive(tmp_path_factory.mktemp("messages") / "own.zim", PAGES))


def test_a_long_message_is_answered_by_what_it_asks(library):
    message = (
        "Hi there, sorry to bother you. On Tuesday my nephew Okoro and I were walkign home from Quarrendon market when "
        "a stray dog ran up and bit him. It is only a small wound, and his mother Adaeze is away. Could the dog's bite "
        "give him rabies, and should he get a vaccine? Thanks so much in advance!"
    )
    answer = library.passages(message)
    assert answer.passages[0].title == "Rabies"
    assert "wash the wound" in library.ask(message).text


def test_a_name_that_is_also_a_verb_finds_its_page(library):
    assert any("327" in each.text for each in library.passages("At what temperature does lead melt").passages[:2])


def test_a_passage_says_what_it_is_about(library):
    text = next(
        each.text for each in library.passages("how many people died on the Aurora").passages if "died" in each.text
    )
    assert text.index("Borealis") < text.index("Thirty")


def test_a_comparison_covers_each_thing(library):
    assert {each.title for each in library.passages("is a cheetah faster than a lion").passages[:2]} == {
        "Cheetah",
        "Lion",
    }


@pytest.mark.parametrize("question", ["and how is it treated?", "when did she die", "what are its symptoms"])
def test_a_follow_up_is_asked_for_its_subject(library, question):
    assert library.ask(question).text == markdown.NO_SUBJECT
    assert library.passages(question).lacks_subject


def test_a_weak_reply_names_what_was_not_found(library):
    reply = library.ask("what dose of ivermectin does a dog need")
    assert reply.results[0].weak
    assert "ivermectin" in reply.results[0].unknown_words
    assert '"ivermectin"' in reply.text.partition("<retrieved")[0]


@pytest.mark.parametrize("symbol", [".DOG", "lava.ice", "-100"])
def test_a_name_with_signs_is_not_taken_for_its_bare_words(library, symbol):
    answer = library.passages(symbol)
    assert answer.weak
    assert symbol in answer.missing_words


def test_confidence_stands_beside_weak(library):
    sure, unsure = (library.passages(each) for each in ("how hot is lava", "how hot is a zeppelin's boiler"))
    assert (sure.weak, unsure.weak) == (False, True)
    assert 0 <= unsure.confidence < sure.confidence <= 1
    synthesis = body(call_tool(library, "zim_query", query="how hot is lava", synthesize=True))
    assert synthesis["confidence"] == sure.confidence


def test_the_passages_stop_where_the_good_ones_end(library):
    question = "why do ash clouds melt in the engines of jet aircraft and stall them"
    assert len(library.passages(question).passages) < len(library.passages(question, limit=14).passages)
