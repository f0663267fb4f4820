"""Matching by meaning, with and without stored vectors. These run the real models, and so download them once."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from corpus import WORLD, article
from openzim_fast.archives.writer import write_archive
from openzim_fast.models import store as models
from support import eventually, indexes_of, only_archive, open_library, run, stdio, with_client

PAGES = [
    *WORLD,
    article("Diabetes", "Diabetes causes great thirst, frequent urination and a fall in body mass, and needs insulin."),
    article("Comedian", "The comedian was losing at cards all the time, and put on a lot of weight in those years."),
    article("Malaria", "Malaria is a disease that mosquitoes carry. It brings fever, chills and headaches for days."),
    article("Flat tyre", "A punctured inner tube of a bicycle is mended with a rubber patch and a little glue."),
    article("Los Angeles", "Los Angeles has La Brea and Marina del Rey. Its motto is 'Cuáles síntomas'."),
]
LAY_WORDS = "my bike wheel keeps going soft, what can I do"
SPANISH = "¿Qué enfermedad transmiten los insectos que pican por la noche?"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return write_archive(tmp_path_factory.mktemp("meaning") / "own.zim", PAGES)


@pytest.fixture
def build(staged, file, tmp_path):
    def build(*flags, archive=file):
        done = run("build", "vectors", archive, *flags, cache__dir=tmp_path, ml__reranker__cache_dir=staged)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return build


@pytest.fixture
def with_vectors(reranking, file, tmp_path):
    return lambda archive=file: reranking(archive, {"cache__dir": tmp_path})


@pytest.mark.parametrize("model", [models.EMBEDDER, models.MULTILINGUAL_EMBEDDER], ids=lambda model: model.id)
def test_vectors_match_pytorch(staged, tmp_path, model):
    """benches/embedding.py writes the reference, from sentences of our own."""
    import numpy as np
    from openzim_fast.models.encoder import Encoder
    from openzim_fast.models.graph import compile_model

    store = models.ModelStore(staged, may_download=False)
    reference = json.loads(Path(__file__).with_name("snapshots").joinpath("vectors.json").read_text(encoding="utf-8"))
    compile_model(store.source(model), tmp_path / "model.onnx", is_embedder=True, quantised=False)
    shutil.copy(store.source(model) / "tokenizer.json", tmp_path)
    exact, quick = (
        np.array([np.frombuffer(encoder.vector(text), "<f4") for text in reference["texts"]])
        for encoder in map(Encoder, (tmp_path, store.location(model)))
    )
    starts = np.array(reference["starts"][model.id])
    assert exact[:, : starts.shape[1]] == pytest.approx(starts, abs=1e-4)
    assert (exact * quick).sum(1).min() > 0.97


def test_a_lead_without_the_questions_words_is_found(reranking, make, tmp_path):
    tap = (
        "<p>When a faucet drips all night, its rubber washer has worn out and must be replaced with a new one.</p>"
        "<h2>History</h2><p>Its maker kept a tap room.</p>"
    )
    make([article("Faucet", tap), article("Dance", "In tap, a dancer may stop on the heel."), *WORLD])
    question = "how do I stop my tap from losing droplets"
    assert "washer" not in open_library(tmp_path).ask(question).text
    assert "washer" in reranking(tmp_path).ask(question).text


def test_vectors_find_a_page_that_shares_no_word(build, with_vectors):
    assert "patch" not in with_vectors().ask(LAY_WORDS).text
    build()
    assert with_vectors().passages(LAY_WORDS).passages[0].title == "Flat tyre"
    symptoms = "I'm thirsty all the time, peeing a lot and losing weight"
    assert with_vectors().passages(symptoms).passages[0].title == "Diabetes"


def test_a_running_server_takes_up_new_vectors_and_never_builds_them(build, with_vectors, tmp_path):
    library = with_vectors()
    library.ask(LAY_WORDS)
    assert not list(tmp_path.rglob("*.vectors"))
    build()
    assert "patch" in library.ask(LAY_WORDS).text


def test_a_question_in_spanish_finds_the_english_page(build, with_vectors):
    build("--multilingual")
    assert with_vectors().passages(SPANISH).passages[0].title == "Malaria"


def test_without_vectors_a_title_in_a_foreign_question_leads(reranking, file):
    for library in (open_library(file), reranking(file)):
        answer = library.passages("¿Cuáles son los síntomas de la malaria?")
        assert (answer.passages[0].title, answer.weak) == ("Malaria", True)


@pytest.mark.parametrize("has_vectors", [False, True])
def test_the_models_hide_no_doubt(build, with_vectors, has_vectors):
    if has_vectors:
        build()
    assert with_vectors().passages("how do I merge two dataframes in pandas at one time").weak


def test_a_build_can_be_searched_while_partial_and_goes_on_from_there(build, with_vectors, tmp_path):
    notes = [article(f"Note {number}", f"Note {number} is short.") for number in range(2500)]
    long = article(
        "Flat tyre", f"<p>A punctured inner tube of a bicycle is mended with a patch.</p>{'<p>So.</p>' * 50}"
    )
    archive = write_archive(tmp_path / "large.zim", [*notes, long])
    build(archive=archive)
    first, *later = sorted(tmp_path.rglob("*.segment"))
    whole = [segment.read_bytes() for segment in later]
    for segment in later:
        segment.unlink()
    assert with_vectors(archive).passages(LAY_WORDS).passages[0].title == "Flat tyre"
    assert "passages so far" in run("doctor", archive, cache__dir=tmp_path).stdout

    written = first.stat().st_mtime_ns
    assert "was built" in build(archive=archive)
    assert first.stat().st_mtime_ns == written
    assert sum(map(len, whole)) == sum(segment.stat().st_size for segment in sorted(tmp_path.rglob("*.segment"))[1:])
    assert "up to date" in build(archive=archive)


def test_a_build_stops_when_its_minutes_are_up(build):
    assert "The time is up" in build("--minutes", "0.0001")
    assert "was built" in build("--minutes", "5")


@pytest.mark.parametrize("minutes", ["0", "-1", "soon", "nan"])
def test_minutes_must_be_a_positive_number(file, minutes):
    done = run("build", "vectors", file, f"--minutes={minutes}")
    assert (done.returncode, "number of minutes" in done.stderr) == (2, True)


def test_damaged_vectors_are_not_used_and_are_built_again(build, with_vectors, tmp_path):
    build()
    segment = min(tmp_path.rglob("*.segment"))
    segment.write_bytes(segment.read_bytes()[:-1] + b"\xff" * 2)
    library = with_vectors()
    assert indexes_of(library).vectors[models.EMBEDDER].peek() is None
    assert "stall" in library.ask("why do ash clouds hurt jets").text
    build()
    assert "patch" in library.ask(LAY_WORDS).text


def test_vectors_belong_to_one_archive(build, with_vectors, world_file):
    build()
    library = with_vectors(world_file)
    assert only_archive(library).name == "world_2026-01"
    assert indexes_of(library).vectors[models.EMBEDDER].peek() is None


def test_doctor_suggests_vectors_for_a_small_archive(staged, file, tmp_path):
    done = run("doctor", file, cache__dir=tmp_path, ml__reranker__enabled="true", ml__reranker__cache_dir=staged)
    assert "openzim-fast build vectors" in done.stdout


def test_a_model_that_does_not_fit_is_left_out_and_named_once(staged, file):
    library = open_library(file, ml__reranker__enabled="true", ml__reranker__cache_dir=staged, ml__max_bytes=1)
    question = "why does smoke hurt jets near a volcano"
    first = library.ask(question).text
    eventually(lambda: library.services.reranker.runner.state == "failed")
    _, third = (library.ask(question).text for _ in range(2))
    assert "stall" in first
    assert ("ML__MAX_BYTES" in first, "ML__MAX_BYTES" in third) == (True, False)
    assert "ML__MAX_BYTES" in library.health()["reranker"]


def test_the_server_outlives_its_models(reranking, file):
    library, question = reranking(file), "why does smoke hurt jets near a volcano"
    worker = library.services.reranker.runner._worker._process
    worker.kill()
    worker.wait()
    assert library.passages(question).reranked


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
@pytest.mark.parametrize("limit", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_a_german_question_is_answered_under_a_cap_of_512_mb(staged, tmp_path, limit):
    pages = [article("Brücke", "Die Brücke wurde 1890 gebaut."), article("Turm", "Der Turm wurde nie gebaut.")]
    served = stdio(
        write_archive(tmp_path / "de.zim", pages, metadata={"Language": "deu"}),
        ml__reranker__enabled="true",
        ml__reranker__cache_dir=staged,
    )
    capped = f"from resource import *; setrlimit({limit}, (512 << 20,) * 2); from openzim_fast.cli import main; main()"
    served.args = ["-c", capped, *served.args[2:]]

    async def use(client):
        return [await client.call_tool("zim_query", {"query": "Wann wurde die Brücke gebaut?"}) for _ in range(3)]

    assert all("1890" in result.content[0].text for result in with_client(served, use))
