"""Is a staged model whole? A damaged one often loads all the same, and then ranks nonsense."""

import hashlib
import mmap
from contextlib import suppress
from pathlib import Path

import msgspec

FILES = ("model.onnx", "tokenizer.json")
WORDS = "words.bin"
"""The table of a long vocabulary, if the graph does not hold it."""
MANIFEST = "checksums.json"
# Trained weights have at most a row of zeros, for the padding token. A hole in a download is far longer.
_LONGEST_ZEROS = 1 << 16


def _checksums(folder: Path) -> dict[str, str]:
    found = {}
    for name in (*FILES, WORDS) if (folder / WORDS).exists() else FILES:
        with (folder / name).open("rb") as file:
            found[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def seal(folder: Path) -> None:
    (folder / MANIFEST).write_bytes(msgspec.json.encode(_checksums(folder)))


def weights_digest(graph_file: Path) -> str:
    """Of the numbers in a graph. Unlike its file's bytes, they do not depend on the version of onnx that wrote it."""
    import onnx

    digest = hashlib.sha256()
    for constant in onnx.load(graph_file, load_external_data=False).graph.initializer:
        digest.update(constant.raw_data)
        if constant.external_data:
            with graph_file.with_name(WORDS).open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()[:32]


def is_sealed(folder: Path) -> bool | None:
    """Whether the files are as its manifest says. `None` without one."""
    with suppress(OSError, msgspec.DecodeError):
        return bool(msgspec.json.decode((folder / MANIFEST).read_bytes()) == _checksums(folder))
    return None


def is_whole(folder: Path, known_digest: str | None) -> bool:
    """`known_digest` is what `weights_digest` gives for this model, if it is one of ours."""
    if (sealed := is_sealed(folder)) is not None:
        return sealed
    # Without a manifest, it was staged by version 0.1.0 or is the operator's own graph.
    try:
        msgspec.json.decode((folder / "tokenizer.json").read_bytes(), type=msgspec.Raw)
        if known_digest:
            return weights_digest(folder / "model.onnx") == known_digest
        with (folder / "model.onnx").open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return data.find(bytes(_LONGEST_ZEROS)) < 0
    # Three libraries parse here, each with exceptions of its own.
    except Exception:  # noqa: BLE001
        return False
