import json
import subprocess
import sys

import pytest
from support import environment, open_library, run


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
    assert "100%" in built.stderr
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
