"""These run the real default models, and so download them once."""

import json
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from corpus import article
from openzim_fast import Settings
from openzim_fast.models import store as models
from support import environment, open_library, run, shared, stdio, traced, with_client

np = pytest.importorskip("numpy", reason="the [reranker] extra is not installed")
pytest.importorskip("onnxruntime", reason="the [reranker] extra is not installed")
QUESTION = "why does smoke hurt jets near a volcano"
OTHER_QUESTION = "how do I keep my jet away from smoke"
SEARCH = "the subject of this page"


def store(staged):
    return models.ModelStore.of(Settings.from_env(environment(ml__reranker__cache_dir=staged)))


@pytest.mark.parametrize("model", [models.TINY, models.MINI, models.MULTILINGUAL], ids=lambda model: model.id)
def test_scores_match_pytorch(staged, tmp_path, model):
    from openzim_fast.models.encoder import Encoder
    from openzim_fast.models.graph import compile_model

    reference = json.loads(shared("reference/reranker_scores.json").read_text(encoding="utf-8"))
    compile_model(source := store(staged).source(model), tmp_path / "model.onnx", quantised=False)
    shutil.copy(source / "tokenizer.json", tmp_path)
    encoders = (Encoder(folder, 512) for folder in (tmp_path, store(staged).location(model)))
    exact, quick = ([encoder.score_pair(*pair) for pair in reference["pairs"]] for encoder in encoders)
    assert exact == pytest.approx(reference["scores"][model.id], abs=0.01)
    assert np.corrcoef(quick, reference["scores"][model.id])[0, 1] > 0.995


def test_no_int8_product_can_saturate_without_vnni(staged):
    import onnx

    graph = onnx.load(store(staged).location(models.MINI) / "model.onnx").graph
    names = {node.input[1] for node in graph.node if node.op_type == "DynamicQuantizeMatMul"}
    largest = max(
        np.abs(onnx.numpy_helper.to_array(each).astype(int)).max() for each in graph.initializer if each.name in names
    )
    assert 2 * 255 * largest < 2**15


def test_the_model_overrules_mere_word_matches(reranking, make, tmp_path):
    make(
        [
            article("Quiz night", "Tall guests drew a giraffe on the wall."),
            article("Savanna", "Adult giraffes reach a height of 18 feet."),
        ]
    )
    assert open_library(tmp_path).passages("how tall is a grown giraffe").passages[0].title == "Quiz night"
    assert reranking(tmp_path).passages("how tall is a grown giraffe").passages[0].title == "Savanna"


def test_every_surface_is_reranked_in_score_order(reranking, folder):
    library = reranking(folder)
    surfaces = [
        library.passages(QUESTION).passages,
        library.search(SEARCH, "world").items,
        library.search(SEARCH, "world", namespace="C").items,
        library.search(SEARCH, per_archive=3).items,
    ]
    for results in surfaces:
        scores = [each.rerank_score for each in results]
        assert scores
        assert scores == sorted(scores, reverse=True)
    assert library.services.counters == {"reranker_engaged": 4}


def test_reranked_pages_never_repeat_or_skip(reranking, world_file, world):
    library = reranking(world_file)
    paged = [hit.path for offset in range(0, 70, 7) for hit in library.search(SEARCH, limit=7, offset=offset).items]
    assert sorted(paged) == sorted(hit.path for hit in world.search(SEARCH, limit=70).items)


def test_other_languages_get_the_multilingual_model(reranking, make, tmp_path):
    make([article("Brücke", "Die Brücke wurde 1890 gebaut. Ash clouds hurt jets.")], metadata={"Language": "deu"})
    answer = reranking(tmp_path).passages("Wann wurde die Brücke gebaut?")
    assert (answer.reranked, answer.weak) == (True, False)


def test_each_call_counts_once(reranking, world_file, world):
    library = reranking(world_file)
    library.passages("hot lava")
    library.passages("how do penguins file their taxes")
    assert library.services.counters == {"reranker_skipped.passthrough": 1, "reranker_skipped.no_results": 1}
    world.passages(QUESTION)
    assert world.health()["telemetry"]["reranker_skipped.not_installed"] == 1


def test_a_local_folder_is_a_model(reranking, staged, world_file):
    for folder in (store(staged).source(models.TINY), store(staged).location(models.TINY)):
        assert reranking(world_file, model_id=folder).passages(QUESTION).reranked


def test_a_failed_load_is_final(reranking, staged, world_file, tmp_path, caplog):
    good = store(staged).location(models.TINY)
    shutil.copy(good / "tokenizer.json", tmp_path)
    (tmp_path / "model.onnx").write_bytes(b"not a model")
    library = reranking(world_file, model_id=tmp_path)
    shutil.copy(good / "model.onnx", tmp_path)
    assert "stall" in library.ask(QUESTION).text
    assert library.services.counters == {"reranker_skipped.passthrough": 1}
    assert library.health()["reranker"].startswith("failed")
    assert len([record for record in caplog.records if record.levelname == "WARNING"]) == 1


def test_a_failure_in_inference_keeps_the_lexical_order(reranking, staged, world_file, world, tmp_path, caplog):
    # This tokenizer gives ids that the model has no rows for.
    shutil.copy(store(staged).location(models.MULTILINGUAL) / "tokenizer.json", tmp_path)
    shutil.copy(store(staged).location(models.TINY) / "model.onnx", tmp_path)
    library = reranking(world_file, model_id=tmp_path)
    assert library.passages(QUESTION).passages[0] == world.passages(QUESTION).passages[0]
    assert library.services.counters == {"reranker_skipped.passthrough": 1}
    assert [record.levelname for record in caplog.records if "Reranking failed" in record.message] == ["WARNING"]


def test_staged_models_open_no_connection_and_leave_no_report(staged, world_file, tmp_path):
    (home := tmp_path / "home").mkdir()
    served = stdio(world_file, ml__reranker__enabled="true", ml__reranker__cache_dir=staged)
    # As on a user's machine, where nothing has turned the reports off.
    served.env = {name: value for name, value in served.env.items() if name.startswith("OPENZIM_")}
    served.env |= {"HOME": str(home), "TMPDIR": str(home)}

    async def use(client):
        for _ in range(30):
            result = await client.call_tool("zim_query", {"query": QUESTION, "synthesize": True})
            if '"fallback_used":"reranker"' in result.content[0].text:
                return True

    assert with_client(traced(served, tmp_path / "calls"), use)
    assert "AF_INET" not in (tmp_path / "calls").read_text()
    assert list(home.rglob("*")) == []


@pytest.fixture(params=["with checksums", "as 0.1.0 staged them"])
def copied(request, staged, tmp_path, monkeypatch):
    """The English models on a machine that has nothing else."""
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    ignored = ["*L12*"] if request.param == "with checksums" else ["*L12*", "sentence-*", "checksums.json"]
    return shutil.copytree(staged, tmp_path / "models", ignore=shutil.ignore_patterns(*ignored))


def test_a_whole_staged_model_loads_offline(reranking, copied, world_file):
    assert reranking(world_file, cache_dir=copied).passages(QUESTION).reranked


def zero(file, start, share):
    with file.open("r+b") as stream:
        stream.seek(int(start * file.stat().st_size))
        stream.write(bytes(int(share * file.stat().st_size)))


@pytest.mark.parametrize(("name", "share"), [("model.onnx", 0.25), ("model.onnx", 0.00001), ("tokenizer.json", 0.01)])
def test_a_damaged_staged_model_is_named_and_never_used(reranking, copied, world_file, name, share):
    zero(store(copied).location(models.MINI) / name, 0.2, share)
    library = reranking(world_file, cache_dir=copied)
    assert "stall" in library.ask(QUESTION).text
    assert models.MINI in library.services.reranker.runner.failures
    assert "is damaged" in library.health()["reranker"]
    done = run("doctor", world_file, ml__reranker__enabled="true", ml__reranker__cache_dir=copied)
    assert (done.returncode, done.stdout.count("it is damaged")) == (1, 1)


def test_a_damaged_model_is_staged_again_where_its_source_is_at_hand(reranking, staged, world_file, tmp_path):
    copy = shutil.copytree(staged, tmp_path / "models", ignore=shutil.ignore_patterns("*L12*"))
    zero(store(copy).location(models.TINY) / "model.onnx", 0.2, 0.25)
    assert reranking(world_file, cache_dir=copy).passages(QUESTION).reranked
    assert store(copy).is_whole(models.TINY)


@pytest.fixture
def stalled_hub():
    """A hub on this machine that notes each request and never answers."""
    requests, release = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            release.wait(120)

        do_GET = do_HEAD

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{hub.server_port}", requests
        release.set()
        hub.shutdown()


@pytest.mark.parametrize(
    ("case", "is_requested", "state"),
    [
        ("default", True, "loading"),
        ("forbidden", False, "failed"),
        ("offline", False, "failed"),
        ("staged", False, "ready"),
    ],
)
def test_a_download_holds_up_neither_answers_nor_exit(
    staged, stalled_hub, world_file, tmp_path, case, is_requested, state
):
    url, requests = stalled_hub
    env = environment(
        ml__reranker__enabled="true",
        ml__reranker__cache_dir=staged if case == "staged" else tmp_path,
        ml__reranker__allow_model_download=case != "forbidden",
    )
    env |= {"HF_ENDPOINT": url, "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": str(int(case == "offline"))}
    script = (
        f"from openzim_fast import *; it = Library({str(world_file)!r}); "
        f"reply = it.ask({QUESTION!r}); it.ask({OTHER_QUESTION!r}); print(reply, it.services.reranker.runner.state)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], env=env, capture_output=True, text=True, timeout=60, check=True
    )
    assert "stall them" in done.stdout
    assert state in done.stdout.splitlines()[-1]
    assert bool(requests) == is_requested
