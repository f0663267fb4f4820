"""Each hot path beside a plain Python baseline or a well-known library: `pytest benches`."""

import os
import random
import re
import shutil
import unicodedata
from pathlib import Path
from urllib.parse import quote, unquote

import pytest
from harness import SHARED, archive_of
from openzim_fast import Library, Settings, _core
from openzim_fast.content.sites import Presets
from openzim_fast.query.grammar import framed
from openzim_fast.query.sentence import interpret
from openzim_fast.sample import sample_archive

# One benchmark imports onnxruntime itself, and so before the product can turn its reports off.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

QUERY = "The popluation of the northern Iceland"
MAP = Path(__file__).parents[1] / "rust/core/data/misspellings.txt"
SLIPS = dict(line.split("=") for line in MAP.read_text().splitlines() if line[0] != "#")
MISSPELLINGS = _core.Misspellings()


def python_rewrite(query):
    text = " ".join(SLIPS.get(word, word) for word in query.lower().split())
    attribute, _, owner = re.sub(r"\b(?:the|an?) ", "", text).partition(" of ")
    return owner, attribute


def python_tails(topic):
    words = topic.split()
    return [" ".join(words[start:]) for start in range(max(1, len(words) - 6), len(words))]


def python_spellings(path):
    found = [path.removeprefix("/")]
    respellings = [unquote, lambda p: p.replace(" ", "_"), lambda p: p.replace("_", " ")]
    for respell in respellings + [lambda p, form=form: unicodedata.normalize(form, p) for form in ("NFC", "NFD")]:
        found = list(dict.fromkeys(found + [respell(each) for each in found]))
    cases = (
        lambda p: f"{p}.html",
        quote,
        lambda p: p[:1].upper() + p[1:],
        str.capitalize,
        str.title,
        str.upper,
        str.lower,
    )
    return list(dict.fromkeys(found + [case(each) for each in found for case in cases]))


def beside(rust, python):
    return pytest.mark.parametrize("function", [rust, python], ids=["rust", "python"])


@pytest.mark.benchmark(group="rewrite")
@beside(lambda query: _core.Rewrite(query, query, MISSPELLINGS, []).attribute, python_rewrite)
def test_rewrite(benchmark, function):
    assert " ".join(benchmark(function, QUERY)).lower().endswith("northern iceland population")


@pytest.mark.benchmark(group="tails")
@beside(_core.tails, python_tails)
def test_tails(benchmark, function):
    assert benchmark(function, "famous people from big rapids michigan")[2] == "big rapids michigan"


@pytest.mark.benchmark(group="misspelling lookup")
@beside(MISSPELLINGS.correct, SLIPS.get)
def test_misspelling(benchmark, function):
    assert benchmark(function, "photosythesis") == "photosynthesis"


@pytest.mark.benchmark(group="path spellings")
@beside(_core.path_spellings, python_spellings)
def test_path_spellings(benchmark, function):
    assert "Café_au_lait" in benchmark(function, "caf%C3%A9 au lait")


@pytest.mark.benchmark(group="interpret a query, with its title probes (goal: 20 µs)")
@pytest.mark.parametrize(
    "query", ["why do we see one side of the moon", "tell me about Iceland", QUERY, "links from Tide"]
)
def test_interpret(benchmark, tmp_path, query):
    library = Library(sample_archive(tmp_path), Settings.from_env({"OPENZIM_MCP_CACHE__DIR": str(tmp_path)}))
    names = library.services.indexes.of(archive_of(library)).names()

    def interpreted():
        [request] = interpret(query, names.is_title).requests
        return _core.Rewrite(request.text, framed(request.text) or request.subject, MISSPELLINGS, [names])

    assert benchmark(interpreted).text


@pytest.fixture(scope="module")
def pages():
    if not (folder := SHARED / "archives/markup").exists():
        pytest.skip("../shared/archives/markup is absent")
    zim = archive_of(Library(folder)).zim
    return [zim.read(id_, 1 << 30).decode() for id_ in random.Random(0).sample(range(2104), 200)]


@pytest.mark.benchmark(group="HTML (goal: 150 MB/s)")
@pytest.mark.parametrize("parser", ["rust, to a Document", "selectolax, to bare text"])
def test_html(benchmark, pages, parser, capsys):
    from selectolax.lexbor import LexborHTMLParser

    preset = _core.Preset(Presets().site("wikipedia", {}).selectors)
    parse = (
        (lambda html: _core.parse_html(html, preset))
        if "rust" in parser
        else lambda html: LexborHTMLParser(html).text()
    )
    assert all(benchmark(lambda: [parse(html) for html in pages]))
    if benchmark.stats:
        with capsys.disabled():
            print(f"\n{parser}: {sum(len(html.encode()) for html in pages) / benchmark.stats['median'] / 1e6:.0f} MB/s")


@pytest.mark.benchmark(group="MiniLM-L6 on 20 passages (goal: 3x)")
@pytest.mark.parametrize("graph", ["fused int8, unpadded", "plain float32, padded"])
def test_cross_encoder(benchmark, pages, graph, tmp_path):
    onnxruntime = pytest.importorskip("onnxruntime")
    import numpy as np
    from huggingface_hub import hf_hub_download
    from openzim_fast.models.encoder import Encoder
    from openzim_fast.models.store import MINI, ModelStore
    from tokenizers import Tokenizer

    preset, rng = _core.Preset(Presets().site("wikipedia", {}).selectors), random.Random(0)
    paragraphs = [line for html in pages for line in _core.parse_html(html, preset).splitlines() if len(line) > 600]
    texts, query = [line[: rng.randint(150, 600)] for line in paragraphs[:20]], "who won the most races that season"
    folder = ModelStore.of(Settings.from_env({"OPENZIM_MCP_CACHE__DIR": str(tmp_path)})).stage(MINI)
    if "int8" in graph:
        assert len(benchmark(Encoder(folder).score, query, texts)) == 20
        return
    # An embedding model of the same shape, as it is commonly exported.
    session = onnxruntime.InferenceSession(
        shutil.copy(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), tmp_path)
    )
    tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()

    def padded():
        rows = [tokenizer.encode((query, text)).ids for text in texts]
        ids = np.array([row + [0] * (max(map(len, rows)) - len(row)) for row in rows])
        return session.run(None, {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": ids * 0})[0]

    assert len(benchmark(padded)) == 20
