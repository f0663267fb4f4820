"""Embedding beside sentence-transformers on PyTorch, and a search over a million vectors.

    python benches/embedding.py TORCH_PYTHON [--reference]

TORCH_PYTHON is a Python that has sentence-transformers. `--reference` also rewrites the vectors that the tests expect.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from harness import SHARED, archive_of
from openzim_fast import Library, Settings, _core
from openzim_fast.archives.writer import NewPage, write_archive
from openzim_fast.models.runner import Runner
from openzim_fast.models.store import EMBEDDER, MULTILINGUAL_EMBEDDER, Model

PASSAGES = 1000
VECTORS, CHUNKS_ON_A_PAGE, DIMENSIONS = 1_000_000, 500, 384
REFERENCE = Path(__file__).parents[1] / "tests/snapshots/vectors.json"
SENTENCES = [
    "A punctured inner tube is mended with a rubber patch.",
    "shutil.rmtree(path): delete an entire   directory tree!",
    "¿Qué enfermedad transmiten los mosquitos?",
    "Die Brücke wurde 1890 gebaut. Мост построен в 1890 году.",
    "这座城市的大桥建于１８９０年。",
]
# It is sorted by length and batched, as it is by default.
TORCH = """
import json, sys, time
from sentence_transformers import SentenceTransformer
model, texts = SentenceTransformer(sys.argv[1], revision=sys.argv[2], device="cpu"), json.load(sys.stdin)
model.encode(texts[:32])
start = time.perf_counter()
vectors = model.encode(texts, normalize_embeddings=True)
print(json.dumps([time.perf_counter() - start, vectors.tolist()]))
"""


def with_torch(python: str, model: Model, texts: list[str]) -> tuple[float, list[list[float]]]:
    command = [python, "-c", TORCH, model.id, model.revision]
    return json.loads(
        subprocess.run(command, input=json.dumps(texts), capture_output=True, text=True, check=True).stdout
    )


def passages(folder: Path) -> list[str]:
    archive = archive_of(Library(SHARED / "archives/schools"))
    build = _core.VectorBuild(archive.reader, folder / "schools", False, _core.Progress())
    return random.Random(0).sample(build.next_texts(_core.Progress()), PASSAGES)


def throughput(python: str, texts: list[str]) -> None:
    with closing(Runner(Settings.from_env())) as runner:
        runner.load(EMBEDDER)
        runner.embed(EMBEDDER, texts[:32])
        start = time.perf_counter()
        ours = np.frombuffer(runner.embed(EMBEDDER, texts), "<f4").reshape(-1, DIMENSIONS)
        seconds = time.perf_counter() - start
    torch_seconds, theirs = with_torch(python, EMBEDDER, texts)
    cosines = (ours * theirs).sum(1)
    print(f"Passages a second: {len(texts) / seconds:.0f}, and on PyTorch {len(texts) / torch_seconds:.0f}")
    print(f"Cosine with PyTorch's vector: mean {cosines.mean():.3f}, least {cosines.min():.3f}")


def search(folder: Path) -> None:
    """The vectors are random, as a scan takes the same time whatever they say."""
    body = "".join(f"<h2>{number}</h2><p>Text.</p>" for number in range(CHUNKS_ON_A_PAGE))
    pages = [NewPage(str(number), str(number), body) for number in range(VECTORS // CHUNKS_ON_A_PAGE)]
    archive = archive_of(Library(write_archive(folder / "many.zim", pages, indexed=False)))
    build, rng = _core.VectorBuild(archive.reader, folder / "many", False, _core.Progress()), np.random.default_rng(0)
    while (texts := build.next_texts(_core.Progress())) is not None:
        build.add(rng.standard_normal((len(texts), DIMENSIONS), np.float32).tobytes())
    index, times = _core.VectorIndex(folder / "many", archive.zim), []
    for probe in rng.standard_normal((100, DIMENSIONS), np.float32):
        start = time.perf_counter()
        index.nearest(probe.tobytes(), 40)
        times.append(1e3 * (time.perf_counter() - start))
    print(f"A search of {index.count} vectors: median {statistics.median(times):.1f} ms, the first {times[0]:.1f}")


def write_reference(python: str) -> None:
    starts = {
        model.id: [[round(number, 5) for number in vector[:12]] for vector in with_torch(python, model, SENTENCES)[1]]
        for model in (EMBEDDER, MULTILINGUAL_EMBEDDER)
    }
    REFERENCE.write_text(
        json.dumps({"texts": SENTENCES, "starts": starts}, ensure_ascii=False) + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        throughput(sys.argv[1], passages(Path(scratch)))
        search(Path(scratch))
    if "--reference" in sys.argv:
        write_reference(sys.argv[1])
