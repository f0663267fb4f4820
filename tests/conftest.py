import os

import hypothesis
import pytest
from corpus import FORUM, SHELF, WORLD
from openzim_fast.archives.writer import write_archive
from support import eventually, open_library, run

# Tests import onnxruntime themselves, and so before the product can turn its reports off.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("OPENZIM_")]:
            patch.delenv(name)
        patch.setenv("OPENZIM_MCP_CACHE__DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("OPENZIM_MCP_ARCHIVES_DIR", str(tmp_path_factory.mktemp("data") / "archives"))
        patch.setenv("OPENZIM_MCP_ML__RERANKER__ENABLED", "false")
        # A slow machine must not turn an index into a race.
        patch.setenv("OPENZIM_MCP_INDEX__WAIT_SECONDS", "60")
        patch.setenv("OPENZIM_MCP_DEADLINE_SECONDS", "60")
        yield


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Three archives: an encyclopedia, a forum without an index, and a shelf of books."""
    folder = tmp_path_factory.mktemp("archives")
    write_archive(
        folder / "world_2026-01.zim", WORLD, metadata={"Date": "2026-01-05", "Tags": "wikipedia"}, main_path="index"
    )
    write_archive(folder / "forum.zim", FORUM, metadata={"Scraper": "sotoki v2"}, indexed=False)
    write_archive(folder / "shelf.zim", SHELF)
    return folder


@pytest.fixture(scope="session")
def world_file(folder):
    return folder / "world_2026-01.zim"


@pytest.fixture
def world(world_file):
    return open_library(world_file)


@pytest.fixture
def everything(folder):
    return open_library(folder)


@pytest.fixture
def make(tmp_path):
    """Writes an archive into this test's own folder, and opens that folder."""

    def make(entries, name="own", metadata=None, indexed=True, **settings):
        write_archive(tmp_path / f"{name}.zim", entries, metadata=metadata, indexed=indexed)
        return open_library(tmp_path, **settings)

    return make


@pytest.fixture(scope="session")
def staged(tmp_path_factory):
    """The models, in a folder that has been carried away from where they were staged."""
    pytest.importorskip("onnxruntime", reason="the [reranker] extra is not installed")
    origin, carried = tmp_path_factory.mktemp("origin"), tmp_path_factory.mktemp("carried") / "models"
    done = run("download-models", ml__reranker__cache_dir=origin)
    assert done.returncode == 0, done.stderr
    return origin.rename(carried)


@pytest.fixture
def reranking(staged):
    opened = []

    def reranking(paths, more=None, **settings):
        options = {"enabled": "true", "cache_dir": staged, "allow_model_download": "false", **settings}
        library = open_library(
            paths, **{f"ml__reranker__{name}": value for name, value in options.items()}, **more or {}
        )
        opened.append(library)
        library.passages("why do ash clouds hurt jets")
        eventually(lambda: library.services.reranker.runner.state != "loading", 120)
        library.services.counters.clear()
        return library

    yield reranking
    for library in opened:
        library.close()
