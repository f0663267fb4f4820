import pytest
from corpus import article
from openzim_fast import ConfigError
from openzim_fast.results import Answer
from support import open_library


@pytest.mark.parametrize(
    ("query", "text", "subject", "attribute"),
    [
        ("Photosythesis", "photosynthesis", "photosynthesis", None),
        ("tell me about the a Volcano", "tell me about the a Volcano", "Volcano", None),
        ("The Beatles", "The Beatles", "The Beatles", None),
        ("what is the popluation of Berlin", "what is the population of Berlin", "population of Berlin", "population"),
        ("Lord of the Flies", "Lord of the Flies", "Lord of the Flies", None),
    ],
)
def test_the_plan_has_the_rules_output(world, query, text, subject, attribute):
    [plan] = world.ask(query, explain=True).trace[0].rows
    assert (plan["text"], plan["subject"], plan.get("attribute")) == (text, subject, attribute)


def test_a_correction_is_made_told_and_counted(world):
    reply = world.ask("tell me about Bilogy")
    assert reply.results[0].match.title == "Biology"
    assert reply.text.startswith('Corrected "bilogy" to "biology".')
    assert world.health()["telemetry"]["query_rewrite.misspelling"] == 1


def test_a_title_is_not_corrected(make):
    library = make(
        [article("Bilogy", "A bilogy is a story in two parts."), article("Biology"), article("The Wierd Years")]
    )
    assert library.ask("Bilogy").results[0].match.title == "Bilogy"
    assert "Corrected" not in library.ask("how many parts has a bilogy").text
    assert "Corrected" not in library.ask("who made the wierd years happen").text


@pytest.mark.parametrize("query", ["population of berlin", "berlin's population", "what is the population of Berlin?"])
def test_the_hinted_row_leads(world, query):
    assert world.ask(query).results[0].passages[0].text == "- Population: 3,700,000"
    assert world.services.counters["query_rewrite.x_of_y"] == 1


def test_the_hinted_section_leads(world):
    assert world.ask("climate of Berlin").results[0].passages[0].cite_id == "world_2026-01/Berlin#Climate"


def test_a_leading_article_is_dropped_and_counted(world):
    assert world.ask("tell me about the volcano").results[0].match.title == "Volcano"
    assert world.services.counters["query_rewrite.stopword_phrase"] == 1


def test_the_original_case_still_resolves(world):
    assert [world.ask(name).results[0].match.path for name in ("RED", "Red", "red")] == ["RED", "Red", "Red"]
    assert world.ask("fetch image M/Image.png").results[0].match.path == "M/Image.png"


def test_rewriting_can_be_switched_off(world_file):
    library = open_library(world_file, query_rewrite__enabled="false")
    assert isinstance(library.ask("the popluation of berlin").results[0], Answer)
    assert not any(name.startswith("query_rewrite") for name in library.services.counters)


@pytest.mark.parametrize(
    "content",
    ["lahva=lava", "\ufeffLAHVA , Lava\r\n\r\n", "# ours\nlahva\tlava # note", "lahva -> lava", '"lahva";"lava"'],
)
def test_an_operator_supplies_misspellings(world_file, tmp_path, content):
    (file := tmp_path / "map.txt").write_bytes(content.encode())
    assert "Corrected" in open_library(world_file, query_rewrite__misspellings_path=file).ask("how hot is lahva").text


@pytest.mark.parametrize(
    "content",
    [
        "wrong,right\nlahva,lava",
        '"Misspelled word";"Correction"\nlahva;lava',
        "right,wrong\nlava,lahva",
        "Our list of slips\n\nwrong,right\nlahva,lava",
        "incorrect\tcorrect\nlahva\tlava",
        "| Typo | Fix |\n|---|---|\n| lahva | lava |",
        "'lahva','lava'",
        "“lahva” => “lava”",
        '{\n  "lahva": "lava"\n}',
    ],
)
def test_headers_and_quotes_are_no_corrections(world_file, tmp_path, content, caplog):
    (file := tmp_path / "map.txt").write_text(content, encoding="utf-8")
    reply = open_library(world_file, query_rewrite__misspellings_path=file).ask("is lahva wrong, incorrect or a typo")
    assert [note for note in reply.notes if "Corrected" in note] == ['Corrected "lahva" to "lava".']
    assert caplog.messages == []


@pytest.mark.parametrize(("content", "warning"), [("avant,après", "if it is a header"), ("a=b\n(lahva=lava", "line 2")])
def test_a_doubtful_line_is_named(world_file, tmp_path, content, warning, caplog):
    (file := tmp_path / "map.txt").write_text(content, encoding="utf-8")
    open_library(world_file, query_rewrite__misspellings_path=file)
    assert warning in caplog.text


def test_an_operator_supplies_exclusions(world_file, tmp_path):
    (file := tmp_path / "keep.txt").write_bytes("\ufeffBilogy\r\n".encode())
    assert (
        "Corrected" not in open_library(world_file, query_rewrite__exclusions_path=file).ask("who studies bilogy").text
    )


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"a=b\nlonely", "line 2"),
        (b"a=b\na=c", "a second way"),
        (b"a=b\nb=c", "both a correction"),
        ("\n".join(f"w{n}=right" for n in range(501)).encode(), "at most 500"),
        ("a=b".encode("utf-16"), "UTF-8"),
    ],
    ids=["no pair", "two ways", "chain", "too many", "utf-16"],
)
def test_a_bad_map_is_explained(world_file, tmp_path, content, complaint):
    (file := tmp_path / "map.txt").write_bytes(content)
    with pytest.raises(ConfigError, match=complaint):
        open_library(world_file, query_rewrite__misspellings_path=file)
