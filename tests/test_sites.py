"""Each kind of site gives its text, wherever its scraper put it."""

import pytest
import sites
from corpus import article, pdf, refresh
from openzim_fast import ZimError
from openzim_fast.archives.writer import NewPage
from openzim_fast.results import Choices, Topic
from support import call_tool, only_archive, open_library, run, shared

KIWIX = "http://localhost:8080"
SCRAPERS = {
    "mindtouch2zim v0.1.1": sites.MINDTOUCH,
    "youtube2zim 3.5.0": sites.YOUTUBE,
    "fcc2zim v2.0.3": sites.FREECODECAMP,
    "ted2zim 3.1.0": sites.TED,
    "gutenberg2zim-3.0.1": sites.GUTENBERG,
    "kolibri2zim 1.2.1": sites.KOLIBRI,
    "nautiluszim 1.2.1": sites.NAUTILUS,
    "ifixit2zim 0.3.1": sites.IFIXIT,
    "wikihow2zim 1.2.3": sites.WIKIHOW,
}


@pytest.fixture
def site(make):
    def site(name, language="eng", **settings):
        [scraper] = [scraper for scraper in SCRAPERS if scraper.startswith(name)]
        metadata = {"Scraper": scraper, "Language": language}
        return make(SCRAPERS[scraper], metadata=metadata, kiwix_serve_url=KIWIX, **settings)

    return site


@pytest.mark.parametrize(
    ("name", "question", "cited", "expected"),
    [
        ("mindtouch", "when is the capacity of a buffer greatest", "index/page_7#Capacity", "pH equals"),
        ("youtube", "where do I pass the tail", "index/bowline-Ab12#transcript", "behind the standing part"),
        ("fcc", "how do I remove white space", "index/javascript/basics/trim.html", "`trim` method"),
        ("ted", "what does the angle of the waggle show", "bees#transcript", "points to the flowers"),
        ("gutenberg", "when did the ferryman count his coins", "The Ferry.12#Chapter_1", "at dusk"),
        ("kolibri", "how often should I turn the heap", "files/compost/#page=2", "every ten days"),
        ("kolibri", "how long do seeds dry on paper", "files/seeds/#transcript", "for a week"),
        ("kolibri", "does loam drain better than clay", "files/quiz/", "Loam drains"),
        ("nautilus", "when should I chlorinate the shaft", "files/w 1.pdf#page=1", "after every flood"),
        ("nautilus", "is there a film on the leather washer", "home#Pump_repair", "files/p.webm"),
    ],
)
def test_a_question_is_answered_and_its_citation_reads(site, name, question, cited, expected):
    library = site(name)
    best = library.passages(question).passages[0]
    assert best.cite_id == f"own/{cited}"
    assert expected in best.text
    assert expected in library.read(best.cite_id).text
    assert expected in call_tool(library, "zim_query", query=question).content[0].text


@pytest.mark.parametrize(
    ("name", "page", "text"),
    [
        (
            "youtube",
            "Tie a bowline",
            "A loop that holds.\n\nUse rope <8 mm.\n\n## Transcript\n\n"
            "make a small loop then pass the tail behind the standing part",
        ),
        ("youtube", "A hitch", "It grips a post."),
        ("youtube", "Knots", "Ten knots for sailors."),
        ("gutenberg", "index/book_12", "A tale of a river crossing."),
        ("kolibri", "Soil quiz", "For farmers.\n\nLoam drains better than clay."),
    ],
)
def test_a_page_reads_whole(site, name, page, text):
    assert site(name).read(page).text == text


def test_a_lesson_is_read_without_its_tests_and_unfinished_code(site):
    library = site("fcc")
    text = library.read("Trim a String").text
    assert "name.trim();" in text
    assert not any(word in text for word in ("zebra", "unfinished", "5f2"))
    assert [hit.title for hit in library.search("white space").items] == ["Trim a String"]


@pytest.mark.parametrize(
    ("language", "description", "speech"),
    [("fra", "Le langage.", "La danse montre les fleurs."), ("ita", "How bees talk.", "The angle of the waggle")],
)
def test_a_talk_is_read_in_one_language(site, language, description, speech):
    assert (
        site("ted", language).read("bees").text.startswith(f"A beekeeper\n\n{description}\n\n## Transcript\n\n{speech}")
    )


def test_a_title_opens_the_book_and_not_its_cover(site):
    library = site("gutenberg")
    [topic] = library.about("the ferry")
    assert topic.match.path == library.resolve("The Ferry").path == "The Ferry.12"


def test_a_framed_pdf_is_one_hit_and_its_link_opens_the_page(site):
    library = site("kolibri")
    assert [hit.title for hit in library.search("heap").items] == ["Making compost"]
    assert library.passages("turn the heap").passages[0].url == f"{KIWIX}/own/files/0a1b.pdf#page=2"


def test_a_collections_files_have_the_catalogues_titles(site):
    assert site("nautilus").read("files/w 1.pdf").match.title == "A well's upkeep"
    assert site("nautilus").resolve("a well's upkeep").path == "files/w 1.pdf"


@pytest.mark.parametrize(
    ("name", "question", "steps"),
    [
        (
            "ifixit",
            "how do I replace the kettle switch",
            "1. ⚠ Unplug the kettle.\n  Let it cool.\n2. Remove the three screws under the base.\n3. Lift the switch",
        ),
        (
            "wikihow",
            "how to patch a tube with glue",
            "1. Find the hole. Listen for air.\n2. Sand it. Be gentle.\n3. Press",
        ),
        ("wikihow", "How to Patch a Tube", "1. Find the hole. Listen for air.\n2. Sand it. Be gentle.\n3. Press"),
    ],
)
def test_steps_stay_steps(site, name, question, steps):
    text = site(name).ask(question).text
    assert steps in text
    assert "pull harder" not in text


@pytest.mark.parametrize(
    ("name", "address", "path"),
    [
        ("mindtouch", "index.html#/Chemistry/1.02%3A_Titration", "index/page_8"),
        ("youtube", f"{KIWIX}/content/own/index.html#/watch/bowline-Ab12", "index/bowline-Ab12"),
        ("fcc", "index.html#javascript/basics/trim", "index/javascript/basics/trim.html"),
        ("gutenberg", "index.html#/book/12", "index/book_12"),
    ],
)
def test_a_route_leads_to_its_page(site, name, address, path):
    assert site(name).read(address).match.path == path


def test_links_in_fetched_text_start_from_the_app(site):
    library = site("mindtouch")
    assert [link.path for link in library.links("index/page_7", kind="media").items] == ["content/curve.png"]
    [link] = library.links("index/page_7").items
    assert library.read(link.path).match.title == "1.2: Titration"


def test_without_a_passage_index_a_reply_says_that_speech_was_not_searched(site):
    library = site("youtube", index__auto_max_bytes=0)
    assert "part of its text is not indexed" in library.ask("where do I pass the tail").text
    assert "standing part" in library.ask("how to tie a bowline, and where does the tail go").text


def test_a_broken_json_file_names_the_cause(make):
    pages = [
        sites.APP,
        sites.stub("index/page_1", "One", "/One"),
        sites.file("content/page_content_1.json", "{", "x/json"),
    ]
    with pytest.raises(ZimError, match="JSON file with its text is broken"):
        make(pages, metadata={"Scraper": "mindtouch2zim"}).read("One")


def test_a_preset_can_say_where_the_text_of_a_new_site_is(make, tmp_path):
    presets = tmp_path / "presets.toml"
    presets.write_text('[archive.own]\ntext = [{ page = "p/*", file = "md/*.md", format = "markdown" }]')
    pages = [
        sites.APP,
        sites.stub("p/salt", "Salt", "/salt"),
        sites.file("md/salt.md", "It *melts* ice.", "text/plain"),
    ]
    assert make(pages, presets_override_path=presets).read("Salt").text == "It melts ice."
    presets.write_text('[archive.own]\ntext = [{ format = "markdown" }]')
    with pytest.raises(ZimError, match="needs a file"):
        make(pages, presets_override_path=presets)


def test_an_archive_without_text_is_reported_and_named(make, tmp_path):
    make([article("Salt", "It melts ice.")], name="sound")
    library = make([sites.APP, *(sites.stub(f"s/{n}", f"Lesson {n}", f"/{n}") for n in range(9))], name="drawn")
    for query in ("why do magnets attract iron", "search for magnets"):
        assert "Little or no text can be read from drawn," in library.ask(query).text
    assert "drawn" not in library.ask("what melts ice").text
    done = run("doctor", tmp_path)
    assert (done.returncode, done.stdout.count("little or no text")) == (1, 1)


def test_of_the_real_archives_only_the_one_that_scripts_draw_is_reported():
    report = run("doctor", shared("archives/sites"), shared("archives/real"), index__auto_max_bytes=0).stdout
    names = [line.split()[0] for line in report.splitlines() if line[0] != " " or "little or no text" in line]
    assert [names[at - 1] for at, name in enumerate(names) if name == "PROBLEM:"] == ["freecodecamp_test"]


def test_the_list_of_archives_says_what_each_holds(make):
    metadata = {"Title": "Knots", "Description": "Tying\nand splicing", "Date": "2026-03-01", "Language": "fra"}
    text = make([article("One"), article("Two")], metadata=metadata).ask("list archives").text
    assert "- own (fra, 2026-03-01, 2 pages, " in text
    assert "kB): Knots. Tying and splicing" in text


def test_a_french_infobox_is_facts_and_not_the_lead(make):
    box = (
        '<div class="infobox_v3"><div class="entete">Loire</div><table><caption>Caractéristiques</caption>'
        "<tr><th>Longueur</th><td>1 006 km</td></tr></table><table><tr><th>Pays</th><td>France</td></tr></table></div>"
    )
    topic = make([article("Loire", f"{box}<p>La Loire est un fleuve.</p>")], metadata={"Language": "fra"}).summary(
        "Loire"
    )
    assert (topic.lead, topic.facts) == ("La Loire est un fleuve.", ["- Longueur: 1 006 km", "- Pays: France"])


def _list_of(*names):
    return "<ul>" + "".join(f'<li><a href="{name.replace(" ", "_")}">{name}</a>, …</li>' for name in names) + "</ul>"


@pytest.mark.parametrize(
    ("title", "opening", "senses", "kind"),
    [
        ("Bank", "<p>Bank steht für:</p>", ["Sitzbank", "Kreditinstitut", "Sandbank"], Choices),
        (
            "Mercure",
            "<p>Mercure peut désigner :</p><h2>Sciences</h2>",
            ["Mercure (planète)", "Mercure (chimie)"],
            Choices,
        ),
        ("Ключ", "<p>Ключ — многозначное слово.</p>", ["Ключ (замок)", "Ключ (родник)", "Гаечный ключ"], Choices),
        ("苹果", "<p>苹果可以指：</p>", ["苹果 (水果)", "苹果公司"], Choices),
        ("Luna (desambiguación)", "<p>Véase.</p>", ["Satélite", "Diosa"], Choices),
        ("Oslo", "<p>Oslo is a city.</p><h2>See also</h2>", ["Oslo Fjord", "Oslo Metro", "Oslo Airport"], Topic),
        ("Risks", "<p>The following tools have known risks:</p>", ["Risks of saws", "Risks of drills"], Topic),
        ("Acer", "<p>Acer is a genus with these species:</p>", ["Acer rubrum", "Acer negundo"], Topic),
        ("Kent", "<p>Kent is a village. Its schools are:</p>", ["Kent High", "Elm School"], Topic),
        ("Bronze", "<p>Bronze is made of these metals:</p>", ["Copper", "Tin"], Topic),
    ],
)
def test_a_disambiguation_page_is_known_by_its_shape(make, title, opening, senses, kind):
    library = make([article(title, opening + _list_of(*senses)), *map(article, senses)])
    assert isinstance(library.summary(title), kind)


def test_redirects_to_one_articles_sections_are_one_hit(make):
    sections = [refresh(f"Tea custom {number}", f"./Tea#Custom_{number}") for number in range(40)]
    others = [article(f"Leaf {number}", f"{'Other words. ' * 30} It is like tea.") for number in range(6)]
    library = make([article("Tea", "Tea is a drink."), *sections, *others])
    first, second = library.search("tea", limit=4), library.search("tea", limit=4, offset=4)
    found = [hit.title for hit in (*first.items, *second.items)]
    assert (found[0], len(found), len(set(found)), second.next_offset, second.total) == ("Tea", 7, 7, None, 7)


def _post(score, text):
    return f'<div class="post-layout"><div class="js-vote-count">{score}</div><p>{text}</p></div>'


def test_an_answer_is_cited_by_the_anchor_on_its_page_and_still_read_by_its_place(make):
    answers = {7001: _post(1, "Use vinegar."), 7002: _post(9, "Use citric acid."), 1: _post(0, "Buy another.")}
    html = _post(3, "How do I descale it?")
    html += "".join(f'<div id="answer-{id_}" class="answer">{post}</div>' for id_, post in answers.items())
    library = make([article("Kettle", html)], metadata={"Scraper": "sotoki"}, kiwix_serve_url=KIWIX)
    assert [each.id for each in library.outline("Kettle").headings] == ["question", "answer-7002", "answer-7001", "1"]
    assert library.read("own/Kettle#answer-1").match.url == f"{KIWIX}/own/Kettle#answer-7002"
    assert library.read("own/Kettle#answer-2").text == library.read("own/Kettle#answer-7001").text == "Use vinegar."


def test_a_pdfs_page_is_cited_as_viewers_open_it(make):
    library = make([NewPage("a.pdf", "A", pdf([["One."], ["Two."]]), "application/pdf")], kiwix_serve_url=KIWIX)
    for citation in ("own/a.pdf#page=2", "own/a.pdf#page-2", f"{KIWIX}/own/a.pdf#page=2"):
        read = library.read(citation)
        assert (read.text, read.match.url) == ("Two.", f"{KIWIX}/own/a.pdf#page=2")


def test_wikihows_own_sample_is_read_as_wikihow():
    library = open_library(shared("archives/sites/wikihow_output.zim"))
    assert only_archive(library).site.type == "wikihow"
    assert "24 hours" in library.ask("how long should chalk paint dry before glazing").text
