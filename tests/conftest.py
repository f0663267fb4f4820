import os

import hypothesis
import pytest
from corpus import FORUM, SHELF, WORLD
from openzim_fast.archives.writer import write_archive
from support import open_library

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
