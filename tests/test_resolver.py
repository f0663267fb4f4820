import random
import struct
import unicodedata

import pytest
from corpus import article, redirect
from openzim_fast import NotFound, UnreadableEntry, _core
from openzim_fast.name_cache import lifetime
from support import indexes_of, only_archive, open_library, shared


@pytest.mark.parametrize(
    ("name", "path", "method"),
    [
        ("Test_Article", "Test_Article", "direct"),
        ("C/C++", "C++", "direct"),
        ("C#", "C#", "direct"),
        ("A/Test Article", "Test_Article", "space_to_underscore"),
        ("/Lava", "Lava", "namespace"),
        ("C/Caf%C3%A9", "Café", "url_encoding"),
        ("C%2B%2B", "C++", "url_encoding"),
        (unicodedata.normalize("NFD", "Café"), "Café", "unicode_form"),
        ("Lava.html", "Lava", "extension"),
        ("C/dna", "DNA", "case"),
        ("Rubiks Cube", "Rubik's_Cube", "folded"),
        ("Plato's Republic", "Republic_(Plato)", "reordered"),
        ("cone.png", "img/cone.png", "file_name"),
        ("Helinki", "Helsinki", "near_title"),
        ("Photosynhtesys", "Photosynthesis", "near_title"),
        ("Curie, Marie", "Marie_Curie", "search"),
        ("molten rock", "Magma", "title"),
        ("world_2026-01/Volcano#Hazards", "Volcano", "direct"),
    ],
)
def test_any_spelling_finds_the_entry(world, name, path, method):
    match = world.resolve(name)
    assert (match.requested_path, match.path, match.method) == (name, path, method)
    assert 0.7 <= match.confidence <= 1


@pytest.mark.parametrize(
    ("name", "offered"),
    [
        ("Iraq", "Iran"),
        ("Gambia", "Zambia"),
        ("Henry VII", "Henry_VIII"),
        ("Paris", "Paris,_Texas"),
        ("Eagles", "Eagle"),
    ],
)
def test_a_neighbour_is_offered_and_never_opened(world, name, offered):
    with pytest.raises(NotFound, match=offered) as raised:
        world.resolve(name)
    assert offered in [each["path"] for each in raised.value.details["candidates"]]


def test_a_tie_is_an_error(make):
    with pytest.raises(NotFound, match="several entries") as raised:
        make([article("Marten"), article("Martin")]).resolve("Martyn")
    assert {each["path"] for each in raised.value.details["candidates"]} == {"Marten", "Martin"}


def test_a_loop_of_refreshes_is_an_error(world):
    with pytest.raises(UnreadableEntry, match="loop"):
        world.read("Ping")


def test_a_loop_of_redirects_is_an_error(make, tmp_path):
    # libzim's writer removes loops, so one is made by pointing a redirect at itself.
    own_id = indexes_of(make([article("Target"), redirect("Loop", "Target")])).names().at_path("Loop")[0].named.id
    data = bytearray((tmp_path / "own.zim").read_bytes())
    struct.pack_into("<I", data, data.index(b"\xff\xff\0C") + 8, own_id)
    (tmp_path / "looped.zim").write_bytes(data)
    with pytest.raises(UnreadableEntry, match="loop"):
        open_library(tmp_path / "looped.zim").resolve("Loop")


def test_a_batch_reports_each_name(world):
    lava, missing = world.resolve_all(["lava", "Nowhere"])
    assert (lava.path, type(missing)) == ("Lava", NotFound)


def test_mappings_are_cached_counted_and_expire(world_file, world):
    assert [world.resolve(name).cached for name in ("Lava", "test article", "test article")] == [False, False, True]
    world.resolve_all(["Nowhere"])
    summary = world.health()["smart_retrieval"]
    assert [summary[key] for key in ("direct_hits", "cache_hits", "fallback_successes", "failures")] == [1, 1, 1, 1]
    assert [lifetime(confidence, 100) for confidence in (0.95, 0.9, 0.7)] == [200, 100, 50]
    for setting in ("smart_retrieval__cache_ttl", "smart_retrieval__cache_size"):
        forgetful = open_library(world_file, **{setting: 0})
        assert [forgetful.resolve("test article").cached for _ in range(2)] == [False, False]


@pytest.mark.parametrize("settings", [{"smart_retrieval__enabled": "false"}, {"smart_retrieval__min_confidence": 0.95}])
def test_settings_make_it_stricter(world_file, settings):
    library = open_library(world_file, **settings)
    assert library.resolve("Helsinki").method == "direct"
    with pytest.raises(NotFound):
        library.resolve("Helinki")


def test_suggestions_put_the_exact_title_first_and_then_the_important(make):
    titles = ["Mar", "Marble", "Marsh", "Mars in the works of poets"]
    library = make([*map(article, titles), *(redirect(f"Red planet {n}", titles[-1]) for n in range(20))])
    assert [each.title for each in library.suggest("mar").items][:2] == ["Mar", titles[-1]]


def test_names_resolve_while_the_title_index_is_missing(world):
    titles = indexes_of(world).titles
    titles.failure, titles.path = "held back by this test", titles.path.with_name("absent")
    assert [world.resolve(name).path for name in ("test article", "C/dna", "rubik's cube")] == [
        "Test_Article",
        "DNA",
        "Rubik's_Cube",
    ]
    assert world.ask("black sea").results[0].match.path == "Black_Sea"
    assert [each.title for each in world.suggest("vol").items] == ["Volcano"]


def edit_distance(a, b):
    table = [[max(i, j) if not i * j else 0 for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (a[i - 1] != b[j - 1]))
            if i > 1 and j > 1 and a[i - 2 : i] == b[j - 2 : j][::-1]:
                table[i][j] = min(table[i][j], table[i - 2][j - 2] + 1)
    return table[-1][-1]


def test_the_index_agrees_with_a_linear_scan(make):
    rng = random.Random(7)

    def word(low=3, high=12):
        return "".join(rng.choices("abcÉeж", k=rng.randint(low, high)))

    titles = sorted({word() for _ in range(300)})
    keys = {title: _core.fold(title) for title in titles}
    core = indexes_of(make(list(map(article, titles)), indexed=False)).names()
    for _ in range(120):
        query = list(rng.choice(titles))
        for _ in range(rng.randint(0, 2)):
            at = rng.randrange(len(query))
            query[at : at + 2] = rng.choice([query[at : at + 2][::-1], [word(1, 1)], [*query[at : at + 2], word(1, 1)]])
        key = _core.fold(query := "".join(query))
        assert {found.target.title for found in core.titled(query)} == {title for title in titles if keys[title] == key}
        assert {found.target.title for found in core.suggestions(query[:2], 300)} == {
            t for t in titles if keys[t].startswith(key[:2])
        }
        distances = {title: edit_distance(key, keys[title]) for title in titles}
        edits = 2 if len(key) >= 10 and min(distances.values()) > 1 else 1
        near = {title for title in titles if distances[title] <= edits and len(key) >= 3}
        assert {found.target.title for found in core.nearly_titled(query)} == near


def test_absent_titles_are_almost_never_given_a_wrong_article():
    schools, markup = open_library(shared("archives/schools")), open_library(shared("archives/markup"))
    titles = [entry.title for entry in only_archive(markup).zim.entries(0, 2104) if not schools.has_title(entry.title)]
    opened = []
    for title in random.Random(0).sample(titles, 1000):
        [match], [result, *_] = schools.resolve_all([title]), schools.about(title)
        opened += [
            (title, found.title) for found in (match, getattr(result, "match", None)) if hasattr(found, "title")
        ][:1]
    assert len(opened) <= 10, opened
