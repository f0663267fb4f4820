import pytest
from corpus import article
from hypothesis import given
from hypothesis import strategies as st
from openzim_fast import ConfigError, UnreadableEntry, _core
from openzim_fast.archives.writer import NewPage
from openzim_fast.content.sites import Presets
from support import open_library, run, shared

GENERIC = _core.Preset(Presets().site("", {}).selectors)


def markdown(html):
    return _core.parse_html(html, GENERIC)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>10<sup>6</sup> H<sub>2</sub>O x<sup>a+b</sup> 1<sup>st</sup>", "10⁶ H₂O x^(a+b) 1st"),
        ("<p>a&nbsp;&amp;\n  b <s>old</s> <code>f(x)</code>", "a & b ~~old~~ `f(x)`"),
        ("<ol start=3><li>c<ul><li>d</ul><li>e</ol>", "3. c\n  - d\n4. e"),
        ('<pre data-language="py">if x:\n    y = "```"</pre>', '````py\nif x:\n    y = "```"\n````'),
        ("<blockquote><p>said</blockquote>", "> said"),
        ('<math alttext="{\\displaystyle x^2}"><mi>x</mi></math><img class="tex" alt="x^2" src=a>', "$x^2$"),
        ('<math><mi>x</mi><annotation encoding="application/x-tex">\\pi</annotation></math>', "$\\pi$"),
        ('<p>Fact<sup class="reference">1</sup><sup><a href="#n">[2]</a></sup>.', "Fact."),
        ('<h2>Uses<span class="mw-editsection">edit</span></h2><nav>Menu</nav><div class="navbox">x</div>', "## Uses"),
        ('<p>Menu<main><p>Body<span style="display: none">key</span></main><p>Footer', "Body"),
        ("<p>Body<!--htdig_noindex--><div>Licence</div><!--/htdig_noindex--><script>if (a<b) c</script>", "Body"),
        (
            "<table><tr><th rowspan=2>Year<th colspan=2>Goals<tr><th>Home<th>Away"
            "<tr><td rowspan=2>1990<td>1<td>a|b<tr><td colspan=2>none</table>",
            "| Year | Goals / Home | Goals / Away |\n|-|-|-|\n| 1990 | 1 | a\\|b |\n| 1990 | none | none |",
        ),
        ("<table><tr><td>a<td>b<td rowspan=2>c<tr><td>d</table>", "| | | |\n|-|-|-|\n| a | b | c |\n| d |  | c |"),
        (
            '<table class="infobox"><tr><th colspan=2>Area<tr><th>• Total<td>5<tr><th>Time<br>zone<td>UTC</table>',
            "- **Area**\n- Area, Total: 5\n- Time zone: UTC",
        ),
        ("<table><tr><td><h2>Layout</h2><p>Left<td><p>Right</table>", "## Layout\n\nLeft\n\nRight"),
    ],
)
def test_html_reads_true_to_the_page(html, expected):
    assert markdown(html) == expected


TAGS = ["p", "b", "table", "tr", "td", "th", "ul", "li", "h2", "pre", "a href=x", "div", "blockquote", "td rowspan=2"]


@given(st.lists(st.tuples(st.sampled_from(TAGS), st.booleans()), max_size=25))
def test_no_word_is_lost_however_tags_are_nested(tags):
    html = "".join(f"<{'/' * closes}{tag}> w{number}. " for number, (tag, closes) in enumerate(tags))
    text = markdown(html)
    assert all(f"w{number}." in text for number in range(len(tags)))


def test_links_become_paths_that_can_be_read(make):
    library = make(
        [
            article("One", '<p><a href="../b/Two%20(2).html#Top">two</a></p>', "a/One"),
            article("Two", path="b/Two (2).html"),
        ]
    )
    assert library.read("One", links=True).text == "[two](b/Two%20(2).html#Top)"
    assert library.resolve("b/Two%20(2).html#Top").title == "Two"


def test_section_ids_are_distinct(make):
    library = make([article("One", "<h2>Ex</h2><h2>Ex</h2><h2>Ex 2</h2><h2>Ex</h2>")])
    assert len({each.id for each in library.outline("One").headings}) == 4


def test_a_question_page_reads_accepted_answer_first(everything):
    assert everything.read("questions/1/stale").text == (
        "## Question (score 12)\n\nTags: bread, storage\n\nMy bread is stale after a day.\n\n"
        "## Accepted answer (score 7)\n\nSlice the loaf and freeze it.\n\n"
        "## Answer 2 (score 30)\n\nUse a bread bin.\n\n## Answer 3 (score 2)\n\nEat it faster."
    )


def test_an_operator_overrides_presets(make, tmp_path):
    (file := tmp_path / "presets.toml").write_bytes(
        b'\xef\xbb\xbf[archive.OWN]\r\nskip = [".ad"]\r\nsnippet_length = 12\r\n'
    )
    library = make(
        [article("One", '<p class="ad">Buy</p><p>Plain words about a plain thing.</p>')], presets_override_path=file
    )
    assert library.read("One").text == "Plain words about a plain thing."
    assert len(library.search("plain").items[0].snippet) <= 12


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("[preset.generic]\nskipp = []", "skipp"),
        ("[preset.wikipeda]", "wikipeda"),
        ('[archive.a]\nskip = ["a ~ b"]', "a ~ b"),
        ("[", "line"),
    ],
)
def test_a_bad_presets_file_is_explained(tmp_path, content, complaint):
    (file := tmp_path / "presets.toml").write_text(content + "\n")
    with pytest.raises(ConfigError, match=complaint):
        open_library(tmp_path, presets_override_path=file)


@pytest.mark.parametrize("name", ["own", "own_2026-01", "/data/Own_2026-01.zim", "named"])
def test_a_preset_finds_its_archive_by_any_name(make, tmp_path, name, caplog):
    (file := tmp_path / "presets.toml").write_text(f'[archive."{name}"]\nskip = ["main > .ad"]\n')
    page = article("One", '<main><p class="ad">Buy</p><p>Plain.</p></main>')
    library = make([page], "own_2026-01", {"Name": "named"}, presets_override_path=file)
    assert (library.read("One").text, caplog.messages) == ("Plain.", [])


def test_a_new_kind_of_site_needs_only_data(make, tmp_path):
    (file := tmp_path / "presets.toml").write_text(
        '[preset.manuals]\nsigns = ["fixit"]\nauthority = 5\nskip = [".ad"]\n'
    )
    make([article("Chain", "A chain is a series of links.")], "all", {"Tags": "wikipedia"})
    page = article("Chain", '<p class="ad">Buy one</p><p>Oil a chain once a month.</p>')
    found = make([page], "bikes", {"Scraper": "FixIt 2"}, presets_override_path=file).read("Chain")
    assert found.match.archive == "bikes"
    assert "Oil a chain" in found.text
    assert "Buy" not in found.text


def test_a_preset_that_matches_no_archive_is_named(make, tmp_path, caplog):
    (file := tmp_path / "presets.toml").write_text('[archive.onw]\nskip = [".ad"]\n')
    library = make([article("One")], presets_override_path=file)
    doctor = run("doctor", tmp_path, presets_override_path=file)
    assert doctor.returncode == 1
    for text in (caplog.text, str(library.health()["warnings"]), doctor.stdout):
        assert "[archive.onw]" in text


def test_books_read_by_page_and_chapter(everything):
    assert [each.title for each in everything.outline("Safe water").headings] == ["Page 1", "Page 2"]
    assert (
        everything.read("Knots").text
        == "## Loops\n\nA bowline makes a fixed loop.\n\n## Bends\n\nA sheet bend joins two ropes."
    )
    assert everything.read("fire.txt").text == "Tinder\n\nBirch bark burns even when wet."


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("scan.pdf", "scan"),
        ("locked.pdf", "encrypted"),
        ("broken.pdf", "broken"),
        ("drm.epub", "encrypted"),
        ("torn.epub", "broken"),
    ],
)
def test_a_book_without_text_says_why(everything, path, reason):
    with pytest.raises(UnreadableEntry, match=reason):
        everything.read(path)


def test_bytes_that_are_not_utf_8_do_not_stop_a_read(make):
    assert make([NewPage("Old", "Old", b"<p>caf\xe9 au lait")], indexed=False).read("Old").text == "caf\ufffd au lait"


def test_real_pages_keep_their_facts_and_lose_their_boilerplate():
    pages = {file.stem: markdown(file.read_text(encoding="utf-8")) for file in shared("html").glob("*.html")}
    assert "- Population, 2010 census: 308,745,538" in pages["United_States"]
    assert "matrix $A$ is denoted by $A^{\\mathsf {H}}$" in pages["math-heavy"]
    assert "- Formula: C₆H₁₀N₂O₂" in pages["piracetam_desktop"]
    assert "| present | ho | hai | ha | abbiamo | avete | hanno |" in pages["wiktionary-avere"]
    assert not any(
        mark in text for text in pages.values() for mark in ("[edit]", "^([", "mw-parser-output", "issued from")
    )
