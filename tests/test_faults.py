"""The server keeps answering, and names the cause, whatever happens to its files and its clients."""

import asyncio
import json
import os
import random
import shutil
import signal
import socket
import struct
import subprocess
import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from corpus import EPUB, PDF, epub, filler, pdf
from openzim_fast import InvalidRequest, NotFound, ZimError, _core
from openzim_fast.archives.writer import NewPage, write_archive
from support import (
    COMMAND,
    call_message,
    environment,
    eventually,
    http_server,
    indexes_of,
    open_library,
    post_call,
    run,
    stdio,
    traced,
    with_client,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and resource limits")
QUESTION = "how hot is lava"


@pytest.fixture(scope="module")
def bulky(tmp_path_factory):
    return write_archive(tmp_path_factory.mktemp("bulky") / "bulky.zim", filler(3500), indexed=False)


def scramble(file, start, length):
    with file.open("r+b") as stream:
        stream.seek(start)
        stream.write(random.Random(0).randbytes(length))


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda file: os.truncate(file, 3000), "cut short"),
        (lambda file: scramble(file, 0, file.stat().st_size), "ZIM header"),
        (lambda file: file.unlink(), "No archive is named"),
    ],
    ids=["truncated", "overwritten", "deleted"],
)
def test_an_archive_is_harmed_while_served(world_file, tmp_path, harm, cause):
    for name in ("harmed", "spare"):
        shutil.copy(world_file, tmp_path / f"{name}.zim")

    async def use(client):
        async def ask(name):
            return (await client.call_tool("zim_query", {"query": QUESTION, "zim_file_path": name})).content[0].text

        assert "1,200" in await ask("harmed")
        harm(tmp_path / "harmed.zim")
        assert cause in await ask("harmed")
        assert "1,200" in await ask(None)

    with_client(stdio(tmp_path), use)


def test_an_archive_shrinks_in_the_middle_of_calls(world_file, tmp_path):
    data, file, done = world_file.read_bytes(), tmp_path / "churned.zim", threading.Event()
    shutil.copy(world_file, tmp_path / "spare.zim")

    def churn():
        while not done.wait(0.003):
            file.write_bytes(data)

    async def use(client):
        for _ in range(400):
            result = await client.call_tool("zim_query", {"query": "why do ash clouds hurt jets"})
            assert "stall" in result.content[0].text

    with ThreadPoolExecutor(1) as pool:
        pool.submit(churn)
        try:
            with_client(stdio(tmp_path), use)
        finally:
            done.set()


def test_a_damaged_cluster_costs_only_its_own_pages(make, tmp_path):
    library, file = make(filler(300)), tmp_path / "own.zim"
    data = file.read_bytes()
    first_cluster = struct.unpack_from("<Q", data, struct.unpack_from("<Q", data, 48)[0])[0]
    scramble(file, first_cluster + 1, 64)
    with pytest.raises(ZimError, match="own is damaged: a cluster does not decompress"):
        library.read("Page 0")
    assert "own is damaged" in library.ask("where is marker0 found").text
    assert "Marker250" in library.ask("where is marker250 found").text
    assert not library.verify()["is_valid"]


def test_random_damage_never_kills_the_server(world_file, tmp_path):
    data, rng = world_file.read_bytes(), random.Random(1)
    for number in range(60):
        copy = bytearray(data)
        for _ in range(rng.choice([1, 30, 300])):
            copy[rng.randrange(80, len(copy))] = rng.randrange(256)
        copy[8:12] = number.to_bytes(4)
        (tmp_path / f"z{number}.zim").write_bytes(copy)

    async def use(client):
        for number in range(60):
            for query in (QUESTION, "search for lava", "Iceland", "browse namespace C", "backlinks to Lava"):
                result = await client.call_tool("zim_query", {"query": query, "zim_file_path": f"z{number}"})
                assert "internal_error" not in result.content[0].text

    with_client(stdio(tmp_path), use)


@pytest.mark.parametrize(
    "harm", [lambda file: os.truncate(file, 10), lambda file: scramble(file, file.stat().st_size // 2, 8)]
)
def test_a_damaged_cache_is_rebuilt(folder, tmp_path, harm):
    def works():
        library = open_library(folder, cache__dir=tmp_path)
        found = library.resolve("Helinki").path, library.inbound_links("Lava").total
        return found == ("Helsinki", 3) and "freeze" in library.ask("how do I keep bread from getting stale").text

    assert works()
    for file in tmp_path.rglob("*"):
        if file.is_file() and file.stat().st_size and file.suffix != ".json":
            harm(file)
    assert works()
    assert ": damaged" not in run("doctor", folder, cache__dir=tmp_path).stdout


def test_the_cache_is_damaged_while_served(folder, tmp_path):
    async def use(client):
        for _ in range(3):
            result = await client.call_tool("zim_query", {"query": "how do I keep bread from getting stale"})
            assert "freeze" in result.content[0].text
            for file in tmp_path.rglob("*.idx"):
                os.truncate(file, 0)

    with_client(stdio(folder, cache__dir=tmp_path), use)


def test_a_pipe_named_like_an_archive_is_passed_over(tmp_path):
    os.mkfifo(tmp_path / "pipe.zim")
    assert "no .zim files" in run("ask", tmp_path, "lava").stderr


def limited(limit, amount, *arguments, **settings):
    import resource

    def restrict():
        resource.setrlimit(getattr(resource, limit), (amount, amount))

    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(**settings), capture_output=True, text=True, preexec_fn=restrict, timeout=120
    )


def test_a_cache_that_cannot_be_written(folder, tmp_path):
    # Permissions do not stop root, but a file where the folder should be stops everyone.
    (blocked := tmp_path / "file").touch()
    done = run("ask", folder, "tell me about Helinki", cache__dir=blocked)
    assert "# Helsinki" in done.stdout
    assert "kept in memory only" in done.stderr
    assert "cannot be written" in run("build", "titles", folder, cache__dir=blocked).stderr


def test_a_full_cache(folder, tmp_path):
    done = limited("RLIMIT_FSIZE", 200, "ask", folder, QUESTION, cache__dir=tmp_path)
    assert "1,200" in done.stdout
    assert "File too large" in done.stderr
    assert not list(tmp_path.rglob("*.tmp"))
    assert "freeze" in run("ask", folder, "how do I keep bread from getting stale", cache__dir=tmp_path).stdout


def each_page_is_indexed_once(bulky, cache):
    found = open_library(bulky, cache__dir=cache, index__auto_max_bytes=0).search("here")
    return (found.total, found.notes) == (3500, [])


@pytest.mark.parametrize("what", ["titles", "index"])
def test_two_processes_build_the_same_index(bulky, tmp_path, what):
    with ThreadPoolExecutor(2) as pool:
        done = list(pool.map(lambda _: run("build", what, bulky, cache__dir=tmp_path), range(2)))
    assert [each.returncode for each in done] == [0, 0]
    assert "is up to date" in run("build", what, bulky, cache__dir=tmp_path).stdout
    assert what == "titles" or each_page_is_indexed_once(bulky, tmp_path)


def test_a_killed_build_leaves_nothing_in_use(bulky, tmp_path):
    with subprocess.Popen(
        [*COMMAND, "build", "index", bulky, "--quiet"], env=environment(cache__dir=tmp_path)
    ) as build:
        eventually(lambda: list(tmp_path.rglob("*.partial/*.store")))
        build.send_signal(signal.SIGKILL)
    assert (
        "only its titles" in open_library(bulky, cache__dir=tmp_path, index__auto_max_bytes=0).search("here").notes[0]
    )
    assert run("build", "index", bulky, cache__dir=tmp_path).returncode == 0
    assert each_page_is_indexed_once(bulky, tmp_path)


def test_an_interrupted_build_resumes(bulky, tmp_path):
    indexes = indexes_of(open_library(bulky, cache__dir=tmp_path))
    archive, index, reached = indexes.archive, indexes.passages, []
    for _ in range(2):
        (progress := _core.Progress()).cancel()
        with pytest.raises(_core.Interrupted):
            index.kind.build(archive, index.path, progress, force=False)
        reached.append(progress.done)
    assert 0 < reached[0] < reached[1] < 3500
    index.build(_core.Progress())
    assert each_page_is_indexed_once(bulky, tmp_path)


def test_a_slow_cancelled_or_abandoned_call_holds_up_no_other(bulky, world_file, tmp_path):
    # The lock that another process's build would hold makes a call wait for as long as the test likes.
    import fcntl

    index = indexes_of(open_library(bulky, cache__dir=tmp_path)).passages.path
    index.parent.mkdir()
    slow = {"query": "where is marker7 found", "zim_file_path": "bulky"}

    async def cancel(client):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(client.call_tool("zim_query", slow), 0.3)
        return (await client.call_tool("zim_query", {"query": QUESTION, "zim_file_path": "world"})).content[0].text

    with index.with_name(f"{index.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "1,200" in with_client(stdio(bulky, world_file, cache__dir=tmp_path), cancel)
        with (
            http_server(bulky, world_file, cache__dir=tmp_path, stateless_http="true") as (url, _),
            ThreadPoolExecutor(1) as pool,
        ):
            waiting = pool.submit(post_call, url, "zim_query", **slow)
            message = json.dumps(call_message("zim_query", **slow))
            head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            head += f"Accept: application/json, text/event-stream\r\nContent-Length: {len(message)}\r\n\r\n"
            for sent in (message, message[:20]):
                with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as abandoned:
                    abandoned.sendall((head + sent).encode())
            assert "1,200" in post_call(url, "zim_query", query=QUESTION, zim_file_path="world")["content"][0]["text"]
            assert not waiting.done()
            fcntl.flock(lock, fcntl.LOCK_UN)
            assert "Marker7 " in waiting.result()["content"][0]["text"]


def deflated(size):
    packer = zlib.compressobj(1)
    return b"".join(packer.compress(b" " * (1 << 24)) for _ in range(size >> 24)) + packer.flush()


MONSTERS = {
    "huge": (lambda: "<p>" + "word " * 7_000_000, "text/html", "over the limit"),
    "deep": (lambda: "<div><b>" * 500_000 + "bottom", "text/html", "bottom"),
    "deep tables": (lambda: "<table><tr><td>" * 200_000 + "bottom", "text/html", "bottom"),
    "stray end tags": (lambda: "<b>" * 199 + "</i>" * 1_000_000 + "bottom", "text/html", "bottom"),
    "wide span": (
        lambda: "<table><tr><td colspan=999999999 rowspan=999999999>a<td>bottom</table>",
        "text/html",
        "bottom",
    ),
    "many spans": (lambda: "<table><tr><td colspan=200 rowspan=0>a<td>b" + "<tr>" * 400_000, "text/html", "limit"),
    "many cells": (lambda: "<table>" + "<tr><td>a<td>b" * 2_000_000, "text/html", "limit"),
    "many links": (lambda: "<p>" + "<a href=x>y</a> " * 1_900_000, "text/html", "limit"),
    "many lines": (lambda: "a\n\n" * 10_000_000, "text/plain", "limit"),
    "zip bomb": (lambda: epub([("One", " " * (1 << 26))]), EPUB, "inflates to over"),
    "pdf bomb": (lambda: pdf([[]], stream=deflated(1200 << 20)), PDF, "cannot be read"),
}


@pytest.mark.parametrize("name", MONSTERS)
def test_monstrous_entries_meet_a_limit_under_a_memory_cap(tmp_path, name):
    content, mime_type, outcome = MONSTERS[name]
    file = write_archive(tmp_path / "monster.zim", [NewPage("it", "It", content(), mime_type)], indexed=False)
    done = limited("RLIMIT_DATA", 1536 << 20, "read", file, "it")
    assert done.returncode in (0, 1)
    assert outcome in done.stdout + done.stderr


@pytest.mark.parametrize(
    "unit", ["the ", "a of ", "x's ", "bilogy ", "search for ", "section of ", "and ", "桥", '"', "a OR "]
)
def test_the_longest_queries_are_handled(everything, unit):
    query = (unit * 4096)[:4096]
    reply = everything.ask(query, budget=2000)
    assert 0 < len(reply.text) <= 2000
    assert query[:1000] not in reply.text
    assert len(everything.search(query, limit=3).items) <= 3
    assert everything.titles(query).items == everything.suggest(query).items == []
    with pytest.raises(NotFound) as caught:
        everything.read(query)
    assert len(str(caught.value)) < 500
    for operation in (everything.ask, everything.search, everything.titles, everything.suggest):
        with pytest.raises(InvalidRequest, match="over the limit of 4096"):
            operation(query.replace(" ", "x") + "x")
    assert "1,200" in everything.ask("how hot is lava").text


def test_the_base_install_opens_no_connection(folder, tmp_path):
    served = stdio(folder, "--mode", "advanced", cache__dir=tmp_path, ml__reranker__enabled="true")
    log = tmp_path / "calls"

    async def use(client):
        for query in ("how long should I boil cloudy water", "Iceland", "search for molten rock", "backlinks to Lava"):
            assert not (await client.call_tool("zim_query", {"query": query})).is_error
        assert "not installed" in (await client.call_tool("zim_health", {})).content[0].text

    with_client(traced(served, log, "sys.modules['onnxruntime'] = None"), use)
    assert "socketpair(" in log.read_text()
    assert "AF_INET" not in log.read_text()
