import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from corpus import article
from openzim_fast import ArchiveError, ConfigError, InvalidRequest, Settings
from openzim_fast.archives.writer import write_archive
from support import open_library


@pytest.mark.parametrize("name", ["world_2026-01", "world_2026-01.zim", "WORLD", "{folder}/world_2026-01.zim"])
def test_an_archive_goes_by_several_names(everything, folder, name):
    assert everything.metadata(name.format(folder=folder)).archive == "world_2026-01"


def test_an_unknown_or_missing_name_lists_the_known_ones(everything):
    for name in ("nowhere", None):
        with pytest.raises(InvalidRequest, match="forum, shelf, world_2026-01"):
            everything.metadata(name)


def test_a_split_archive_opens(world_file, tmp_path):
    data = world_file.read_bytes()
    for number, letter in enumerate("abc"):
        (tmp_path / f"split.zima{letter}").write_bytes(
            data[number * 30_001 : (number + 1) * 30_001 if letter != "c" else None]
        )
    library = open_library(tmp_path)
    assert "1,200" in library.ask("how hot is lava").text
    assert library.verify()["is_valid"]
    (tmp_path / "split.zimac").unlink()
    with pytest.raises(ArchiveError, match="cut short"):
        library.ask("how hot is lava")


def test_damaged_files_are_named_and_skipped(world_file, tmp_path, caplog):
    shutil.copy(world_file, tmp_path / "good.zim")
    (tmp_path / "half.zim").write_bytes(world_file.read_bytes()[:5000])
    (tmp_path / "page.zim").write_text("<html>404</html>")
    library = open_library(tmp_path)
    assert "1,200" in library.ask("how hot is lava").text
    for text in (caplog.text, library.ask("list archives").text, str(library.health()["warnings"])):
        assert "half.zim is skipped because it is cut short" in text
        assert "page.zim is skipped because it does not start with a ZIM header" in text


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be replaced")
def test_the_folder_is_alive_and_nothing_stale_is_served(tmp_path):
    library = open_library(tmp_path)
    with pytest.raises(InvalidRequest, match=r"no \.zim files"):
        library.ask("news")
    (inner := tmp_path / "inner").mkdir()
    write_archive(inner / "a.zim", [article("News today", "Old story.")])
    assert library.read("news today").text == library.read("news today").text == "Old story."
    write_archive(inner / "a.zim", [article("Aardvark"), article("News today", "New story.", path="n")])
    assert library.read("news today").text == "New story."
    assert library.search("story").items[0].snippet == "New story."
    (inner / "a.zim").unlink()
    assert library.archives() == []


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege")
def test_no_file_outside_the_folders_is_read(world_file, tmp_path):
    (served := tmp_path / "served").mkdir()
    secret = write_archive(tmp_path / "secret.zim", [article("Secret")])
    shutil.copy(world_file, served / "world.zim")
    (served / "link.zim").symlink_to(secret)
    (served / "up").symlink_to(tmp_path)
    library = open_library(served)
    assert [info.name for info in library.archives()] == ["world"]
    for name in (
        str(secret),
        "../secret.zim",
        f"{served}/../secret.zim",
        "link.zim",
        f"{served}/link.zim",
        f"{served}/up/secret.zim",
    ):
        with pytest.raises(InvalidRequest, match="No archive is named"):
            library.read("Secret", name)


def test_archives_with_one_stem_get_distinct_names(world_file, tmp_path):
    for inner in "ab":
        (tmp_path / inner).mkdir()
        shutil.copy(world_file, tmp_path / inner / "same.zim")
    assert [info.name for info in open_library([tmp_path, tmp_path / "a"]).archives()] == ["same~a", "same~b"]


def test_threads_may_race_to_the_first_use(world_file):
    for _ in range(20):
        library = open_library(world_file)
        with ThreadPoolExecutor(8) as pool:
            assert {match.path for match in pool.map(library.resolve, ["rubiks cube"] * 8)} == {"Rubik's_Cube"}


def test_settings_come_from_the_environment(caplog):
    named = {
        "TOOL_MODE": "Advanced",
        "ALLOWED_HOSTS": '["a"]',
        "RATE_LIMIT__ENABLED": "off",
        "CACHE__TTL_SECONDS": "5",
        "PORT": " 81",
    }
    settings = Settings.from_env(
        {f"OPENZIM_MCP_{name}": value for name, value in named.items()} | {"OPENZIM_RERANKER_DISABLE": "1"}
    )
    assert (settings.tool_mode, settings.allowed_hosts, settings.port) == ("advanced", ["a"], 81)
    assert not settings.rate_limit.enabled
    assert not settings.ml.reranker.enabled
    assert caplog.messages == ["OPENZIM_MCP_CACHE__TTL_SECONDS means nothing to openzim-fast and is ignored."]


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [("TRANSPORT", "sse", "stdio, http"), ("PORT", "0", "Correct"), ("CORS_ORIGINS", "a", "JSON")],
)
def test_a_bad_setting_is_explained(name, value, advice):
    with pytest.raises(ConfigError, match=f"{name}.*{advice}"):
        Settings.from_env({f"OPENZIM_MCP_{name}": value})
