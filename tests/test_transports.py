import asyncio
import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import COMMAND, call_message, environment, fetch, http_server, post_call, run, stdio, with_client

QUESTION = {"query": "how hot is lava"}
HELLO = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
INITIALIZE = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": HELLO}
REVISIONS = pytest.mark.parametrize(("mode", "revision"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])


async def ask(client):
    result = await client.call_tool("zim_query", QUESTION)
    assert result.structured_content is None
    return client.protocol_version, "1,200" in result.content[0].text


@pytest.fixture(scope="module")
def url(folder):
    with http_server(folder, rate_limit__enabled="false") as (url, _):
        yield url


@REVISIONS
def test_stdio(folder, mode, revision):
    assert with_client(stdio(folder), ask, mode=mode) == (revision, True)


@REVISIONS
def test_http(url, mode, revision):
    assert with_client(f"{url}/mcp/", ask, mode=mode) == (revision, True)


def test_only_protocol_reaches_stdout(make, tmp_path):
    # libzim complains of this language, and the half file makes the server complain too.
    make([], metadata={"Language": "zho"})
    (tmp_path / "half.zim").write_bytes(b"ZIM")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*COMMAND, tmp_path], env=environment(), text=True, encoding="utf-8", **pipes) as server:
        replies = []
        for line in (json.dumps(INITIALIZE), "not json\n" + json.dumps(call_message("zim_query", query="大桥"))):
            print(line, file=server.stdin, flush=True)
            while (reply := json.loads(server.stdout.readline())).get("id") is None:
                pass
            replies.append(reply)
        assert server.communicate()[0] == ""
    assert (replies[0]["result"]["protocolVersion"], replies[1]["result"]["isError"], server.returncode) == (
        "2024-11-05",
        False,
        0,
    )


def test_sixteen_clients_get_their_own_answers(url):
    async def use(client):
        topics = ["Lava", "Magma", "Basalt", "Iceland"] * 3
        results = await asyncio.gather(*(client.call_tool("zim_query", {"query": topic}) for topic in topics))
        return all(f"# {topic}\n" in result.content[0].text for topic, result in zip(topics, results, strict=True))

    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(lambda _: with_client(f"{url}/mcp", use), range(16)))


def test_the_token_host_and_origin_are_checked(folder):
    settings = {"auth_token": "s3cret", "allowed_hosts": '["kiwix.test"]', "cors_origins": '["https://app.test"]'}
    with http_server(folder, **settings) as (url, _):
        token = {"Authorization": "Bearer s3cret"}
        assert [fetch(f"{url}/{path}")[::2] for path in ("healthz", "readyz")] == [
            (200, '{"status":"ok"}'),
            (200, '{"status":"ready"}'),
        ]
        assert fetch(f"{url}/mcp", INITIALIZE)[1]["WWW-Authenticate"] == "Bearer"
        cases = [
            (401, {}),
            (401, {"Authorization": "Bearer s3creté"}),
            (200, token),
            (200, token | {"Host": "kiwix.test:443"}),
            (421, token | {"Host": "other.test"}),
            (200, token | {"Origin": "https://app.test"}),
            (403, token | {"Origin": "https://other.test"}),
        ]
        assert [fetch(f"{url}/mcp", INITIALIZE, **headers)[0] for _, headers in cases] == [
            status for status, _ in cases
        ]


@pytest.mark.parametrize(
    ("flags", "settings", "complaint"),
    [
        (["--host", "0.0.0.0"], {}, "AUTH_TOKEN"),
        ([], {"auth_token": " "}, "blank"),
        ([], {"allowed_hosts": '["*"]'}, "by name"),
        (["--port", "70000"], {}, "out of range"),
    ],
)
def test_an_unsafe_server_does_not_start(folder, flags, settings, complaint):
    done = run(folder, "--transport", "http", *flags, **settings)
    assert done.returncode == 1
    assert complaint in done.stderr


def test_a_port_in_use_is_one_clear_error(folder, url):
    done = run(folder, "--transport", "http", "--port", url.rpartition(":")[2])
    assert (done.returncode, "Choose another --port" in done.stderr) == (1, True)


def test_the_rate_limit(folder):
    with http_server(
        folder, stateless_http="true", rate_limit__burst_size=4, rate_limit__requests_per_second=0.001
    ) as (url, _):
        results = [post_call(url, "zim_query", **QUESTION) for _ in range(3)]
    assert [result["isError"] for result in results] == [False, False, True]
    assert json.loads(results[2]["content"][0]["text"])["operation"] == "rate_limited"


def test_workers_serve_without_sessions(folder):
    with http_server(folder, "--workers", "2") as (url, _):
        assert all("1,200" in post_call(url, "zim_query", **QUESTION)["content"][0]["text"] for _ in range(8))


def test_a_new_archive_is_announced(world_file, tmp_path):
    async def use(client):
        async with client.listen(resources_list_changed=True, resource_subscriptions=["zim://files"]) as events:
            shutil.copy(world_file, tmp_path / "new.part")
            (tmp_path / "new.part").rename(tmp_path / "new.zim")
            return {type(await asyncio.wait_for(anext(events), 30)).__name__ for _ in range(2)}

    with http_server(tmp_path, "--mode", "advanced", watch_interval_seconds=0.05) as (url, _):
        assert with_client(f"{url}/mcp", use) == {"ResourcesListChanged", "ResourceUpdated"}
