"""What a server meets when nobody watches it for weeks."""

import http.client
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from corpus import article, pdf
from openzim_fast import ConfigError, Settings
from openzim_fast.archives.writer import NewPage, write_archive
from support import (
    COMMAND,
    body,
    call_message,
    call_tool,
    environment,
    eventually,
    fetch,
    http_server,
    indexes_of,
    is_up,
    open_library,
    post_call,
    program,
    run,
    stdio,
    with_client,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these watch processes through /proc")

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
INITIALIZE = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": HELLO}
QUESTION = {"query": "how hot is lava"}


def resident_mb(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def children(pid, name=""):
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            parent = int((folder / "stat").read_text().rpartition(")")[2].split()[1])
            if parent == pid and name.encode() in (folder / "cmdline").read_bytes():
                found.append(int(folder.name))
    return found


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def line_of(message):
    return json.dumps(message).encode() + b"\n"


def test_abandoned_sessions_cost_nothing_and_end_no_other(world_file):
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    with http_server(world_file) as (url, server):
        session = {"Mcp-Session-Id": fetch(f"{url}/mcp", INITIALIZE)[1]["Mcp-Session-Id"]}
        connection, before = http.client.HTTPConnection(url.removeprefix("http://")), resident_mb(server.pid)
        for _ in range(10_001):
            connection.request("POST", "/mcp", line_of(INITIALIZE), headers)
            with connection.getresponse() as response:
                assert (response.status, b"serverInfo" in response.read()) == (200, True)
        connection.close()
        assert resident_mb(server.pid) - before < 20
        assert "1,200" in fetch(f"{url}/mcp", call_message("zim_query", **QUESTION), **session)[2]


def test_over_http_a_session_cancels_only_its_own_call(tmp_path):
    write_archive(tmp_path / "a.zim", [article(f"P{n}", f"Stone {n} is grey. " * 9000) for n in range(200)])
    search = call_message("zim_search", query='"grey stone"')
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": search["id"]}}
    with http_server(tmp_path, "--mode", "advanced") as (url, _), ThreadPoolExecutor(2) as pool:
        ours, theirs = ({"Mcp-Session-Id": fetch(f"{url}/mcp", INITIALIZE)[1]["Mcp-Session-Id"]} for _ in range(2))
        calls = [pool.submit(fetch, f"{url}/mcp", search, **session) for session in (ours, theirs)]
        eventually(lambda: fetch(f"{url}/mcp", cancel, **ours) and calls[0].done())
        assert ["was cancelled" in call.result()[2] for call in calls] == [True, False]


def test_a_class_behind_one_address_is_queued_and_not_refused(world_file):
    with http_server(world_file) as (url, _), ThreadPoolExecutor(90) as pool:
        results = pool.map(lambda _: post_call(url, "zim_query", **QUESTION), range(90))
        assert not any(result["isError"] for result in results)


def test_workers_end_with_a_killed_parent_and_free_the_port(world_file):
    with http_server(world_file, "--workers", "2") as (url, server):
        eventually(lambda: len(children(server.pid, "spawn_main")) == 2)
        workers = children(server.pid)
        server.kill()
        eventually(lambda: not any(map(is_running, workers)))
        assert not is_up(url)


def test_a_pdf_reader_ends_with_a_killed_parent(tmp_path):
    slow = pdf([["x"]] * 300, stream=zlib.compress(b"q 1 0 0 1 0 0 cm Q " * 1_000_000))
    file = write_archive(tmp_path / "a.zim", [NewPage("a.pdf", "A", slow, "application/pdf")])
    with subprocess.Popen([*COMMAND, "read", file, "a.pdf"], env=environment()) as parent:
        [reader] = eventually(lambda: children(parent.pid, "pdf_worker"))
        # Half a second of work, by which it has all of the file.
        eventually(lambda: int(Path(f"/proc/{reader}/stat").read_text().split()[13]) > 50)
        parent.kill()
    eventually(lambda: not is_running(reader), 10)


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    first = write_archive(folder / "a0.zim", [article("Salt", "Salt melts ice.")])
    for number in range(1, 300):
        shutil.copy(first, folder / f"a{number}.zim")
    return folder


def test_140_archives_are_searched_with_256_descriptors(many):
    files = [many / f"a{number}.zim" for number in range(140)]
    found = json.loads(run("search", *files, "melts", "--json", under=[program("prlimit"), "--nofile=256"]).stdout)
    assert (found["total"], found["notes"]) == (140, [])


def test_a_limit_of_descriptors_is_raised_or_else_named(many):
    raised = run("search", many, "melts", "--json", under=[program("prlimit"), "--nofile=256:1024"])
    assert json.loads(raised.stdout)["total"] == 300
    done = run("search", many, "melts", under=[program("prlimit"), "--nofile=256"])
    assert "Salt melts ice." in done.stdout
    assert "limit of open files. Raise it" in done.stdout
    assert "ownload" not in done.stdout + done.stderr


def test_a_download_next_door_does_not_restart_libzim(world_file, tmp_path):
    shutil.copy(world_file, tmp_path / "world.zim")
    data = write_archive(tmp_path / "growing.zim", [article("Lava lamp", "It holds no lava.")]).read_bytes()
    library = open_library(tmp_path)
    library.search("lava")
    workers = set(children(os.getpid(), "search_worker"))
    # First as a browser writes it, and then as a torrent client does, with both ends in place.
    for content in (data[:1000], data[:2000], data, data, data):
        (tmp_path / "growing.zim").write_bytes(content)
        assert library.search("lava").items
        assert set(children(os.getpid(), "search_worker")) == workers
    (tmp_path / "growing.zim").unlink()
    library.search("lava")
    held = [str(link.readlink()) for worker in workers for link in Path(f"/proc/{worker}/fd").iterdir()]
    assert not any("growing" in name for name in held)


def test_a_disk_that_is_mounted_later_is_named_and_then_served(world_file, tmp_path):
    library = open_library([tmp_path / "disk" / "zim", world_file])
    assert all(words in library.ask("how hot is lava").text for words in ("1,200", "is missing"))
    (tmp_path / "disk" / "zim").mkdir(parents=True)
    write_archive(tmp_path / "disk" / "zim" / "salt.zim", [article("Salt", "Salt melts ice.")])
    assert (library.ask("Salt").notes, len(library.archives())) == ([], 2)


def test_trash_and_the_files_that_macos_adds_are_passed_over(world_file, tmp_path):
    for folder in (
        ".",
        ".Trash-1000/files",
        ".Trashes/501",
        "$RECYCLE.BIN/S-1",
        "#recycle",
        ".local/share/Trash/files",
    ):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(world_file, tmp_path / folder / "world.zim")
    (tmp_path / "._world.zim").write_bytes(b"\0\5\26\7")
    assert [info.name for info in open_library(tmp_path).archives()] == ["world"]
    assert run("doctor", tmp_path).returncode == 0


@pytest.fixture
def as_user():
    """Permissions bind root only without these capabilities."""
    return [program("setpriv"), "--bounding-set=-dac_override,-dac_read_search"] if os.getuid() == 0 else []


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("link", "links outside"),
        ("linked folder", "links outside"),
        ("broken link", "leads to no readable file"),
        ("unreadable folder", "cannot be read: Permission denied"),
        ("read-only cache", "cannot be written to"),
        ("damaged index", "title index is damaged"),
        ("missing path", "is missing"),
    ],
)
def test_doctor_reports_what_keeps_answers_back(world_file, tmp_path, as_user, fault, complaint):
    served, cache, more = tmp_path / "served", tmp_path / "cache", []
    served.mkdir()
    shutil.copy(world_file, served)
    run("build", "titles", served, cache__dir=cache)
    assert run("doctor", served, cache__dir=cache, under=as_user).returncode == 0
    match fault:
        case "link" | "linked folder" | "broken link":
            targets = {"link": world_file, "linked folder": world_file.parent, "broken link": tmp_path / "gone"}
            (served / "more.zim").symlink_to(targets[fault])
        case "unreadable folder":
            (served / "locked").mkdir(0)
        case "read-only cache":
            (cache / "indexes").chmod(0o555)
        case "damaged index":
            index = indexes_of(open_library(served, cache__dir=cache)).titles.path
            index.write_bytes(index.read_bytes()[:-50] + bytes(50))
        case _:
            more = [tmp_path / "unmounted"]
    done = run("doctor", served, *more, cache__dir=cache, under=as_user)
    [problem] = [line for line in done.stdout.splitlines() if "PROBLEM:" in line]
    assert (done.returncode, complaint in problem) == (1, True)


def test_doctor_finds_damage_in_a_large_archives_own_index(world_file, tmp_path):
    data = world_file.read_bytes()
    spoiled = re.sub(rb"(?s)(Xapian Glass.{8000}).{20000}", lambda found: found[1] + b"\xff" * 20000, data)
    (tmp_path / "world.zim").write_bytes(spoiled)
    done = run("doctor", tmp_path, index__auto_max_bytes=0)
    assert (done.returncode, "is damaged" in done.stdout) == (1, True)


def test_a_file_name_need_not_be_utf8(world_file, tmp_path):
    folder = tmp_path / os.fsdecode(b"b\xfccher")
    folder.mkdir()
    shutil.copy(world_file, folder / os.fsdecode(b"caf\xe9.zim"))
    (folder / os.fsdecode(b"h\xe4lfte.zim")).write_bytes(b"ZIM")
    library = open_library(folder, tool_mode="advanced", kiwix_serve_url="http://localhost:1", index__auto_max_bytes=0)
    paths = [each["path"] for each in body(call_tool(library, "zim_health"))["loaded_archives"]]
    assert paths[0].endswith("b\\xfccher/caf\\xe9.zim")
    assert body(call_tool(library, "zim_health", zim_file_path=paths[0]))["is_valid"]
    assert body(call_tool(library, "zim_search", query="basalt"))["results"]
    assert "1,200" in call_tool(library, "zim_query", **QUESTION).content[0].text
    assert "Traceback" not in run("doctor", folder).stderr + run("list", folder, "--json").stderr


def test_output_is_utf8_where_a_pipe_would_be_cp1252(tmp_path, monkeypatch):
    write_archive(tmp_path / "百科.zim", [article("Salt")])
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    for command in (["doctor"], ["list"], ["build", "titles"]):
        done = run(*command, tmp_path)
        assert (done.returncode, "百科" in done.stdout) == (0, True)


@pytest.mark.parametrize("is_id_last", [False, True])
def test_a_stdio_request_over_the_limit_is_answered(world_file, is_id_last):
    params = {"name": "zim_query", "arguments": {"id": 99, "query": "x" * 9_000_000}}
    large = {"jsonrpc": "2.0", "method": "tools/call", "params": params}
    large = large | {"id": "big"} if is_id_last else {"id": "big"} | large
    with subprocess.Popen([*COMMAND, world_file], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        replies = []
        for message in (INITIALIZE, large, call_message("zim_query", **QUESTION)):
            server.stdin.write(line_of(message))
            server.stdin.flush()
            replies.append(json.loads(server.stdout.readline()))
    assert [reply["id"] for reply in replies] == [0, "big", 1]
    assert "4 MiB" in replies[1]["error"]["message"]


def test_a_host_may_half_close_the_socket_that_it_gives_as_stdout(world_file):
    ours, theirs = socket.socketpair()
    ours.shutdown(socket.SHUT_WR)
    with ours, subprocess.Popen([*COMMAND, world_file], stdin=subprocess.PIPE, stdout=theirs) as server:
        theirs.close()
        replies = ours.makefile()
        for message in (INITIALIZE, call_message("zim_query", **QUESTION)):
            server.stdin.write(line_of(message))
            server.stdin.flush()
            reply = replies.readline()
            # The server must have had its turn to see the closed half.
            time.sleep(0.1)
    assert "1,200" in reply


def test_a_forked_child_answers_and_its_parent_goes_on(folder):
    script = f"""
import os, sys
from openzim_fast import Library
def check(library):
    assert "1,200" in library.ask("how hot is lava").text and library.search("basalt").items
    assert "one minute" in library.read("water.pdf").text
inherited = Library({str(folder)!r})
check(inherited)
for is_own in (True, False):
    if (child := os.fork()) == 0:
        check(Library({str(folder)!r}) if is_own else inherited)
        sys.exit()
    check(inherited)
    assert os.waitpid(child, 0)[1] == 0
check(inherited)
"""
    subprocess.run([sys.executable, "-c", script], timeout=60, check=True)


def test_an_empty_setting_is_the_default():
    names = ("PORT", "HOST", "TOOL_MODE", "CACHE__DIR", "CACHE__ENABLED", "KIWIX_SERVE_URL", "ALLOWED_HOSTS", "CACHE")
    assert Settings.from_env({f"OPENZIM_MCP_{name}": " " for name in names}) == Settings()


@pytest.mark.parametrize("home", ["$HOME", "${HOME}", "~"])
def test_the_home_folder_is_filled_in_where_no_shell_does_it(world_file, tmp_path, monkeypatch, home):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    shutil.copy(world_file, tmp_path)
    for server in (stdio(home, cache__dir=f"{home}/cache"), stdio(archives_dir=home, cache__dir=f"{home}/cache")):
        server.cwd = tmp_path
        assert "1,200" in with_client(server, lambda client: client.call_tool("zim_query", QUESTION)).content[0].text
    assert {file.name for file in tmp_path.iterdir()} == {world_file.name, "cache"}


def test_a_variable_that_is_not_set_makes_no_folder_of_its_name():
    with pytest.raises(ConfigError, match=r"\$NOWHERE, which is not set"):
        Settings.from_env({"OPENZIM_MCP_CACHE__DIR": "$NOWHERE/cache"})
