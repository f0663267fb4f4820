"""The deadline and the wait for an index, at their default values. Only lower bounds on time are asserted."""

import asyncio
import random
import time

import pytest
from corpus import article
from openzim_fast import context
from openzim_fast.archives.writer import NewPage
from openzim_fast.indexes import derived
from openzim_fast.operations import questions
from openzim_fast.operations.paging import Paging
from openzim_fast.query import planning
from openzim_fast.server.app import create_server
from support import eventually, with_client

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


def test_past_the_deadline_a_call_does_the_least_and_says_so(make):
    make([article("Descaler", "Vinegar removes limescale.")], "second")
    library = make(PAGES, "first")

    def late(call):
        call = call.within(None)
        plan = planning.question(QUESTION, call)
        eventually(lambda: call.deadline.has_passed)
        return questions.answer(plan, questions.extent_of(Paging(5), call), call), call.notes()

    started = time.monotonic()
    answer, notes = context.run(library.services, late)
    assert time.monotonic() - started >= 10
    assert answer.weak
    assert "Time ran out" in notes[0]
    assert len({passage.archive for passage in answer.passages}) == 1

    in_time = library.passages(QUESTION)
    assert (in_time.weak, in_time.notes) == (False, [])
    assert {passage.archive for passage in in_time.passages} == {"first", "second"}


def test_a_cancelled_call_stops_reading(make, caplog):
    caplog.set_level("DEBUG")
    # Every page has both words and none has the phrase, so a whole search would read them all.
    pages = [article(f"Page {number}", f"Stone {number} is grey. " * 9000) for number in range(400)]
    library = make(pages, tool_mode="advanced")

    def pages_read():
        *_, misses = library.services.page_cache.stats()
        return misses

    async def use(client):
        search = asyncio.create_task(client.call_tool("zim_search", {"query": '"grey stone"'}))
        await asyncio.to_thread(eventually, pages_read)
        search.cancel()
        await asyncio.to_thread(eventually, lambda: "zim_search was cancelled" in caplog.text)
        return await client.call_tool("zim_query", {"query": "Page 7"})

    assert not with_client(create_server(library), use).is_error
    assert pages_read() < len(pages)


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
