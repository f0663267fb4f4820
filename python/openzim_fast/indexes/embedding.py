"""Fills a vector index: the Rust core says which texts come next, and the model embeds them."""

from contextlib import closing
from pathlib import Path

from openzim_fast import _core
from openzim_fast.archives.archive import Archive
from openzim_fast.errors import ConfigError, ZimError
from openzim_fast.models.runner import NOT_INSTALLED, ModelFailed, Runner
from openzim_fast.models.store import Model

# Enough to keep every core busy, and few enough to stop at once.
_TEXTS_AT_ONCE = 256


def embed_archive(
    archive: Archive, model: Model, path: Path, progress: _core.Progress, *, force: bool
) -> list[tuple[str, str]]:
    """Returns the entries that were left out. If it is cancelled, what is done is kept."""
    with closing(Runner(archive.settings)) as runner:
        if not runner.is_installed:
            raise ConfigError(NOT_INSTALLED)
        try:
            runner.load(model)
            build = _core.VectorBuild(archive.reader, path, force, progress)
            while (texts := build.next_texts(progress)) is not None:
                vectors, done, expected = bytearray(), build.done, build.expected
                for start in range(0, len(texts), _TEXTS_AT_ONCE):
                    progress.set(done + start, expected)
                    if progress.is_cancelled:
                        break
                    vectors += runner.embed(model, texts[start : start + _TEXTS_AT_ONCE])
                build.add(bytes(vectors))
        except ModelFailed as error:
            raise ZimError(f"{model.id} does not work: {error}. Run `openzim-fast download-models`.") from error
    progress.set(build.done, build.done)
    return build.skipped
