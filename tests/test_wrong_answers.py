"""One test for each way in which a tool of this kind is known to give a wrong answer silently."""

import pytest
from corpus import article
from openzim_fast import InvalidRequest, NotFound
from openzim_fast.results import Answer, Choices


def titles(library, query):
    return [result.match.title for result in library.ask(query).results]


def first_passage(library, query):
    [answer] = library.ask(query).results
    assert isinstance(answer, Answer)
    return answer.passages[0]


def test_the_exact_title_beats_a_longer_one(world):
    assert titles(world, "tell me about peru") == ["Peru"]
    assert world.search("peru").items[0].title == "Peru"


def test_the_last_word_does_not_take_over(world):
    assert first_passage(world, "Curie Warsaw childhood").title == "Marie Curie"


def test_a_possessive_keeps_its_owner(world):
    assert titles(world, "keplers laws") == ["Kepler's laws"]


def test_a_real_title_is_not_taken_apart(world):
    assert titles(world, "lord of the flies") + titles(world, "of mice and men") == [
        "Lord of the Flies",
        "Of Mice and Men",
    ]


def test_a_loose_match_does_not_pass_as_exact(world):
    assert first_passage(world, "Faraday's motor").title == "Michael Faraday"
    with pytest.raises(NotFound):
        world.resolve("Faraday's motor")


def test_ambiguity_is_neither_hidden_nor_invented(world):
    [java] = world.ask("Java").results
    assert isinstance(java, Choices)
    assert [each.title for each in java.options] == ["Java (island)", "Java (language)"]
    assert [each.title for each in world.ask("Republic").results[0].alternatives] == ["Republic (Plato)"]
    assert world.ask("Lava").results[0].alternatives == []


def test_meaningful_punctuation_is_kept(world):
    assert [titles(world, name) for name in ("c", "c++", "c#")] == [["C"], ["C++"], ["C#"]]
    with pytest.raises(NotFound):
        world.resolve("F#")


def test_short_and_foreign_names_survive(world):
    assert [titles(world, name) for name in ("lodz", "ŁÓDŹ", "大阪")] == [["Łódź"], ["Łódź"], ["大阪"]]


def test_a_title_of_several_words_is_not_cut(world):
    assert titles(world, "outline of Black Sea") == ["Black Sea"]


def test_politeness_and_parameters_stay_out_of_the_topic(world):
    assert titles(world, "explain tides to me, thanks limit=3") == ["Tide"]
    assert len(world.ask("search for lava limit=2").results[0].items) == 2


def test_no_request_is_dropped(world):
    assert titles(world, "Oslo and Bergen") == ["Oslo", "Bergen"]
    assert titles(world, "what is Oslo and what is Bergen") == ["Oslo", "Bergen"]
    assert titles(world, "Trinidad and Tobago and Peru") == ["Trinidad and Tobago", "Peru"]
    assert world.ask("search for lava then read the first result").intents == ["search", "help"]
    assert titles(world, "what is the difference between lava and magma") == ["Lava", "Magma"]
    assert 'No article is named "Tromsø"' in world.ask("Oslo and Tromsø").text
    assert world.ask("summarize Lava then list namespaces").intents == ["summary", "list_namespaces"]
    tight = world.ask("get articles Volcano, Lava, Magma, Basalt", budget=700).text
    assert len(tight) <= 700
    assert "Basalt" in tight


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("what is a home page", "Home page"),
        ("tell me about Executive summary", "Executive summary"),
        ("Search engine",) * 2,
    ],
)
def test_a_title_outranks_a_command_word(world, query, title):
    assert titles(world, query) == [title]


@pytest.mark.parametrize("query", ["suggestions for", "search for", "read article", "links from", "tell me about"])
def test_a_missing_argument_is_an_error(world, query):
    with pytest.raises(InvalidRequest, match="lacks its subject"):
        world.ask(query)


def test_typo_repair_is_told_and_does_not_misfire(world):
    reply = world.ask("tell me about Tchaikovksy")
    assert (reply.results[0].match.title, reply.results[0].match.method) == ("Tchaikovsky", "near_title")
    assert 'No article is named "Tchaikovksy"' in reply.text
    assert isinstance(world.ask("Gambia").results[0], Answer)
    reply = world.ask("Tchaikovksy's ballets")
    assert reply.results[0].passages[0].title == "Tchaikovsky"
    assert reply.text.startswith('Corrected "tchaikovksy" to "Tchaikovsky".')


def test_a_cursor_fits_only_its_own_query(everything):
    text = everything.ask("search for lava", "world", limit=1).text
    cursor = text.split('cursor="')[1].split('"')[0]
    assert everything.ask("search for lava", "world", limit=1, cursor=cursor).results[0].offset == 1
    for query, archive in (("search for rock", "world"), ("search for lava", "forum")):
        with pytest.raises(InvalidRequest, match="another query or archive"):
            everything.ask(query, archive, cursor=cursor)


def test_a_parameter_is_honoured_or_named(world):
    assert len(world.ask("section Tallest of Volcano", max_content_length=100).text) < 400
    assert "content_offset does not apply" in world.ask("search for lava", content_offset=5).text


def test_totals_are_true_or_labelled(world):
    whole, part = world.browse(limit=500), world.browse(limit=5)
    assert (whole.total, whole.total_is_estimate, whole.next_offset) == (len(whole.items), False, None)
    assert (part.total_is_estimate, part.next_offset is None) == (True, False)


def test_rendering_keeps_cells_apart(make):
    library = make([article("Sums", "<table><tr><th>A<th>B<tr><td>12<td>34<tr><td>5<br>6<td><p>7<p>8</table>")])
    assert library.read("Sums").text == "| A | B |\n|-|-|\n| 12 | 34 |\n| 5; 6 | 7; 8 |"


def test_a_citation_leads_to_the_words_it_cites(everything):
    for passage in everything.passages("why do ash clouds hurt jets").passages:
        assert passage.text in everything.read(passage.cite_id).text
    assert everything.passages("how do penguins file their taxes").passages == []


def test_metadata_is_never_an_article(world):
    assert world.read("M/Date").text == world.read("M/date").text == "2026-01-05"
    with pytest.raises(NotFound):
        world.resolve("M/Lava")


def test_a_title_on_several_pages_is_still_the_subject(make):
    signs = "<p>It is common.</p><h2>Symptoms</h2><p>Great thirst, and blurred sight.</p>"
    rare = "<h2>Symptoms</h2><p>Common symptoms of diabetic mastopathy include hard lumps.</p>"
    pages = [article("Diabetes", "It is a disease.", "a/1"), article("Diabetes", signs, "b/1")]
    reply = make([*pages, article("Diabetic mastopathy", rare)]).ask("what are the symptoms of diabetes")
    assert "thirst" in reply.results[0].passages[0].text
