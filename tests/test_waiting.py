"""The deadline and the wait for an index, at their default values. Only lower bounds on time are asserted."""

import random
import time

import pytest
from corpus import article
from openzim_fast import context
from openzim_fast.archives.writer import NewPage
from openzim_fast.indexes import derived
from openzim_fast.operations import questions
from openzim_fast.query import planning
from support import eventually

PAGES = [
    article("Kettle", "Vinegar removes limescale from a kettle."),
    article("Salad", "A dressing is made of oil and vinegar."),
    article("Cave", "Dripping water leaves limescale on the rock."),
]
QUESTION = "does vinegar remove limescale"


@pytest.fixture(autouse=True)
def _default_waits(monkeypatch):
    monkeypatch.delenv("OPENZIM_MCP_DEADLINE_SECONDS")
    monkeypatch.delenv("OPENZIM_MCP_INDEX__WAIT_SECONDS")


def test_past_the_deadline_only_the_first_query_that_finds_pages_is_run(make):
    library = make(PAGES)
    assert library.settings.deadline_seconds == 0.5

    def answer(call, is_late):
        call = call.within(None)
        plan = planning.question(QUESTION, call)
        if is_late:
            time.sleep(max(0, call.deadline - time.monotonic()))
        return questions.answer(plan, 5, call)

    started = time.monotonic()
    late = context.run(library.services, lambda call: answer(call, is_late=True))
    assert time.monotonic() - started >= 0.5
    assert late.passages[0].path == "Kettle"
    assert [page.path for page in late.considered] == ["Kettle"]

    unhurried = make(PAGES, deadline_seconds=60)
    in_time = context.run(unhurried.services, lambda call: answer(call, is_late=False))
    assert {page.path for page in in_time.considered} == {"Kettle", "Salad", "Cave"}


def test_a_call_waits_two_seconds_for_an_index_and_then_says_what_it_lacks(make):
    # The picture makes the archive large enough for its build to queue behind others.
    picture = NewPage("photo.jpg", "", random.Random(0).randbytes(6_000_000), "image/jpeg")
    library = make([*PAGES, picture], indexed=False)
    with derived._BUILD_SLOT:
        started = time.monotonic()
        early = library.passages(QUESTION)
        assert time.monotonic() - started >= 2
        assert not early.passages
        assert "Its passage index is building" in early.notes[0]
        assert "limescale" in library.ask("what is a kettle").text
    late = eventually(lambda: (found := library.passages(QUESTION)).passages and found)
    assert (late.passages[0].path, late.notes) == ("Kettle", [])
