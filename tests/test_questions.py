import pytest
from corpus import article
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openzim_fast import InvalidRequest, ZimError, _core
from openzim_fast.render import fence, markdown
from support import open_library


@pytest.mark.parametrize(
    ("question", "citation", "words"),
    [
        ("what is the capital of Iceland", "world_2026-01/Iceland", "Reykjavík"),
        ("how hot is lava", "world_2026-01/Lava", "1,200"),
        ("why do ash clouds hurt jets", "world_2026-01/Volcano#Hazards", "stall"),
        ("when did Faraday build a motor", "world_2026-01/Michael_Faraday", "1821"),
        ("what is the height of peak 77", "world_2026-01/Volcano#Tallest", "| Name | Height |"),
        ("how can I keep my bread from getting stale", "forum/questions/1/stale#answer-1", "freeze"),
        ("how long should I boil cloudy water", "shelf/water.pdf#page=2", "one minute"),
        ("which knot joins two ropes", "shelf/knots.epub#chapter-2", "sheet bend"),
        ("what burns when it is wet", "shelf/fire.txt", "Birch bark"),
    ],
)
def test_the_answer_leads_whichever_archive_holds_it(everything, question, citation, words):
    best = everything.ask(question).results[0].passages[0]
    assert best.cite_id == citation
    assert words in best.text


@pytest.mark.parametrize(
    ("language", "text", "other", "question"),
    [
        (
            "deu",
            "Die Brücken der Stadt wurden 1890 gebaut.",
            "Wann und wo die Katze schläft.",
            "Wann wurde die Brücke gebaut?",
        ),
        ("rus", "Мосты города построены в 1890 году.", "Когда и где спит кошка.", "Когда построен мост?"),
        ("zho", "这座城市的大桥建于1890年。", "猫什么时候睡觉。", "大桥是什么时候建的？"),
        ("tha", "สะพานของเมืองสร้างขึ้นในปี 1890", "แมวนอนหลับ", "สะพานสร้างเมื่อไร"),
    ],
)
def test_words_follow_the_archives_language(make, language, text, other, question):
    library = make([article("One", text), article("Two", other)], metadata={"Language": language})
    assert "1890" in library.ask(question).results[0].passages[0].text


def test_a_cut_answer_says_how_to_continue(world):
    question = "what is molten rock made of"
    assert "repeat with offset=" in world.ask(question, limit=9, budget=500).text
    second = world.passages(question).passages[1]
    assert world.ask(question, offset=1).text.partition("[")[2].startswith(second.cite_id)


def test_unspaced_scripts_are_counted_sensibly():
    assert [_core.word_count(text) >= 4 for text in ("北京", "大桥是什么时候建的", "แมว", "สะพานสร้างเมื่อไร")] == [
        False,
        True,
        False,
        True,
    ]


def test_nothing_and_little_are_said_plainly(world):
    assert world.ask("how do penguins file their taxes").text.startswith(f'{markdown.NOTHING} No page has "penguins"')
    assert world.ask("which zeppelins crossed glaciers").text.startswith(markdown.WEAK)
    assert not world.ask("how hot is lava").results[0].weak


def test_archive_text_cannot_close_its_fence_or_steer_a_terminal(world):
    text = world.ask("read article Trap").text
    assert text.lower().replace(" ", "").count(fence.CLOSE) == 1
    assert text.endswith(fence.CLOSE)
    assert "\x1b" not in text


@pytest.mark.parametrize(
    ("query", "complaint"), [("", "empty"), (" \n\u200b", "empty"), ("x" * 4097, "4096")], ids=str.__len__
)
def test_an_unusable_query_is_refused(world, query, complaint):
    with pytest.raises(InvalidRequest, match=complaint):
        world.ask(query)


def test_citations_link_to_kiwix_serve(world_file):
    library = open_library(world_file, kiwix_serve_url="http://localhost:8080/")
    assert "(http://localhost:8080/world_2026-01/Volcano#Hazards)" in library.ask("why do ash clouds hurt jets").text


PIECES = [
    "read article",
    "search for",
    "links from",
    "section",
    "of",
    "and",
    "then",
    "Volcano",
    "lava",
    "C#",
    '"',
    "-",
    "OR",
    "the",
]
PIECES += [
    "outline of",
    "get articles",
    "Java",
    ",",
    "browse namespace",
    "C",
    "Ping",
    "title:",
    "la*",
    "#",
    "%",
    "?",
    "\0",
    "\ud800",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=500)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=7).map(" ".join),
    st.integers(500, 3000),
    st.booleans(),
)
def test_any_query_gets_a_reply_within_budget_or_a_clear_error(everything, query, budget, links):
    try:
        text = everything.ask(query, budget=budget, links=links).text
    except ZimError as error:
        assert str(error).endswith(".")
    else:
        assert 0 < len(text) <= budget
        assert text.count(fence.OPEN) == text.count(fence.CLOSE)
