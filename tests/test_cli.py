import json
import subprocess
import sys

import pytest
from support import at_terminal, environment, open_library, run, stdio, with_client


def test_the_demo_answers_from_the_sample(tmp_path):
    for _ in ("built", "reused"):
        done = run("demo", cache__dir=tmp_path)
        assert done.stdout.startswith("[sample/Moon#Rotation]\nWe always see the same side")


def test_explain_adds_the_trace_to_the_same_answer(world_file):
    plain, explained = (run("ask", world_file, "how hot is lava", *more).stdout for more in ([], ["--explain"]))
    assert explained.startswith(plain)
    lines = explained.removeprefix(plain).strip().splitlines()
    stages = [line.partition(" (")[0] for line in lines if not line.startswith(" ")]
    wanted = ["plan", "words", "retrieve: postings", "fuse", "load", "score", "evidence", "render"]
    assert [stage for stage in stages if stage in wanted] == wanted
    assert any(line.startswith("  lava  subject=") for line in lines)
    assert any(line.startswith("  world_2026-01/Lava  score=") and "postings=" in line for line in lines)
    assert any("bm25=" in line for line in lines)
    assert lines[0].endswith(" ms)")


@pytest.mark.parametrize(
    ("arguments", "words", "key"),
    [
        (["ask", "how hot is lava"], "1,200", "results"),
        (["search", "basalt", "--limit", "1"], "dark stone", "items"),
        (["read", "iceland", "--section", "history"], "Norse", "text"),
    ],
)
def test_for_people_and_as_json(folder, arguments, words, key):
    command, *rest = arguments
    plain, as_json = run(command, folder, *rest), run(command, folder, *rest, "--json")
    assert words in plain.stdout
    assert "retrieved_archive_content" not in plain.stdout
    assert words in json.dumps(json.loads(as_json.stdout)[key])


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(["read", "{}", "Iraq"], "Iran"), (["ask", "{}/absent", "lava"], "does not exist"), (["ask", "{}", " "], "empty")],
)
def test_an_error_is_one_line_and_status_1(folder, arguments, complaint):
    done = run(*(each.format(folder) for each in arguments))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert complaint in done.stderr


def test_builds_report_and_a_running_library_picks_them_up(folder, tmp_path):
    library = open_library(folder, cache__dir=tmp_path, index__auto_max_bytes=0)
    assert "one minute" not in library.ask("how long should I boil cloudy water").text
    assert "run `openzim-fast build index" in run("doctor", folder, cache__dir=tmp_path, index__auto_max_bytes=0).stdout
    built = run("build", "index", folder / "shelf.zim", "--output", tmp_path)
    assert "Left out locked.pdf: the PDF is encrypted." in built.stdout
    assert built.stderr == ""
    assert "one minute" in library.ask("how long should I boil cloudy water").text
    for what in ("titles", "link-graph"):
        assert run("build", what, folder, "--quiet", cache__dir=tmp_path).stdout == ""
        assert run("build", what, folder, cache__dir=tmp_path).stdout.count("is up to date") == 3
    assert library.inbound_links("Magma").total == 1
    assert run("doctor", folder / "shelf.zim", cache__dir=tmp_path).stdout.count(": ready") == 3


def test_asking_imports_neither_the_server_nor_a_model(folder):
    script = f"""
import sys
from openzim_fast import Library
Library({str(folder)!r}).ask("why do ash clouds hurt jets")
print(*[name for name in ("mcp", "onnxruntime", "tokenizers", "huggingface_hub", "numpy") if name in sys.modules])"""
    assert subprocess.check_output([sys.executable, "-c", script], env=environment(), text=True).strip() == ""


def test_the_stub_matches_the_extension(tmp_path):
    pytest.importorskip("mypy")
    done = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "openzim_fast._core"], capture_output=True, text=True, cwd=tmp_path
    )
    assert done.returncode == 0, done.stdout


def test_with_no_path_every_command_uses_the_default_folder(folder):
    assert "dark stone" in run("ask", "what is basalt", archives_dir=folder).stdout
    assert "dark stone" in run("search", "basalt", archives_dir=folder).stdout
    assert "dark stone" in run("read", "basalt", archives_dir=folder).stdout
    assert "- world_2026-01 (eng, 2026-01-05, " in run("list", archives_dir=folder).stdout
    assert len(json.loads(run("list", "--json", archives_dir=folder).stdout)) == 3
    assert "world_2026-01" in run("doctor", archives_dir=folder).stdout
    assert run("build", "titles", archives_dir=folder).stdout.count("title index") == 3
    for command in ([], ["serve"], [""]):
        reply = with_client(
            stdio(*command, archives_dir=folder), lambda client: client.call_tool("zim_query", {"query": "Basalt"})
        )
        assert "dark stone" in reply.content[0].text


@pytest.mark.skipif(sys.platform != "linux", reason="other systems name the data folder in other ways")
def test_the_default_folder_is_in_the_users_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert f"{tmp_path}/openzim-fast/archives" in run("list", archives_dir="").stdout


@pytest.mark.parametrize("arguments", [["ask", "basalt"], ["list"], ["doctor"], ["build", "titles"], ["serve"]])
def test_an_empty_folder_says_how_to_fill_it(arguments, tmp_path):
    done = run(*arguments, archives_dir=tmp_path / "not yet made")
    assert "run `openzim-fast get wikipedia` to choose one" in done.stdout + done.stderr
    assert f"get wikipedia --to {tmp_path}`" in run("list", tmp_path).stdout


def test_help_names_every_command():
    text = run("help").stdout
    assert text == run("--help").stdout
    assert "{get,list,ask,search,read,serve,demo,doctor,build,download-models,help}" in text.splitlines()[0]
    assert "--catalog URL" in run("help", "get").stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["aks", "what is basalt"], 'Did you mean "ask"?'),
        (["help", "doctr"], 'Did you mean "doctor"?'),
        (["install", "wikipedia"], 'Did you mean "get"?'),
        (["what is basalt"], 'put "ask" before it'),
        (["ask", "what is basalt", "{}"], "Paths come first"),
        (["ask", "zmi", "what is basalt"], 'no file or folder "zmi"'),
        (["ask", "{}"], "give the QUESTION after the path"),
        (["ask"], "give the QUESTION"),
        (["ask", "{}", "lava", "--jsno"], "unrecognized arguments: --jsno"),
    ],
)
def test_a_slip_gets_advice(folder, arguments, complaint):
    done = run(*(each.format(folder) for each in arguments))
    assert (done.returncode, complaint in done.stderr) == (2, True)


def test_a_query_needs_no_quotes_and_a_replys_hint_works_as_typed(folder):
    for paths in ([], [folder]):
        found = json.loads(run("search", *paths, "molten", "rock", "offset=1", "--json", archives_dir=folder).stdout)
        assert found == json.loads(run("search", folder, "molten rock", "--offset", "1", "--json").stdout)


@pytest.mark.parametrize("query", [["--force-with-lease"], ["--arch"], ["-rf"], ["--force now"], ["--", "--json"]])
def test_a_query_may_start_with_dashes(folder, query):
    for paths in ([], [folder]):
        done = run("ask", *paths, "--json", *query, archives_dir=folder)
        assert json.loads(done.stdout)["query"] == query[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminals of this kind")
def test_a_terminal_gets_a_progress_bar(folder, tmp_path):
    assert "100%" in at_terminal("build", "index", folder / "shelf.zim", "--output", tmp_path)
