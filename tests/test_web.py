"""The page for people, and the JSON API for programs."""

import base64
import json
import subprocess
import sys
from urllib.parse import quote, urlencode

import pytest
from browser import chromium
from corpus import PNG, WORLD, article
from openzim_fast.archives.writer import NewPage, write_archive
from selectolax.lexbor import LexborHTMLParser
from support import eventually, fetch, http_server, program, run

TRICKY = '<script>alert("x")</script>'
OWN = [
    article(
        "Tricks",
        '<style>p { color: red }</style><script>alert(1)</script><p onclick="alert(2)">Write &lt;script&gt;alert(3)'
        '&lt;/script&gt; to trick. <a href="javascript:alert(4)">Run</a> <a href="Gone">gone</a> '
        '<a href="#%22%3E%3Cb%3E">up</a><img src="drawing.svg" alt="Drawing"><img src="https://example.org/a.png">'
        '<img src="dot.png" alt="&quot; onerror=&quot;alert(5)"><h2 id="&quot;&gt;&lt;b&gt;">Odd</h2>'
        '<p>Call <code><a href="Tricks">trick</a>(a|b)</code>.<pre>if a &lt; b:\n    pass</pre>'
        "<table><tr><th>Sign</th><th>Use</th></tr><tr><td>a|b</td><td>Either</td></tr></table>",
    ),
    NewPage("odd/name?&#", TRICKY, "<p>A zeugma joins two senses.</p>"),
    NewPage("drawing.svg", "", "<svg><script>alert(6)</script></svg>", "image/svg+xml"),
    NewPage("dot.png", "", PNG, "image/png"),
]
ARABIC = [article("البازلت", "<p>البازلت صخر بركاني داكن يتكون من الحمم.</p>")]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    write_archive(folder / "world.zim", WORLD, main_path="Lava")
    write_archive(folder / "own.zim", OWN)
    write_archive(folder / "arabic.zim", ARABIC, metadata={"Language": "ara"})
    return folder


@pytest.fixture(scope="module")
def url(served):
    with http_server(served, rate_limit__enabled="false") as (url, _):
        yield url


@pytest.fixture(scope="module")
def tab():
    program("chromium")
    with chromium() as tab:
        tab.call("Emulation.setScriptExecutionDisabled", value=True)
        tab.call("Emulation.setDeviceMetricsOverride", width=360, height=640, deviceScaleFactor=1, mobile=True)
        yield tab


def page(url, route="", **parameters):
    return LexborHTMLParser(fetch(f"{url}/{route}?{urlencode(parameters)}")[2])


def texts(found, selector):
    return [node.text() for node in found.css(selector)]


def value_of(tab, expression):
    return tab.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")


def press_enter(tab, selector):
    value_of(tab, f"document.querySelector({selector!r}).focus()")
    tab.call("Input.dispatchKeyEvent", type="keyDown", key="Enter", windowsVirtualKeyCode=13, text="\r")


def test_on_a_phone_without_scripts_a_question_leads_to_its_section(url, tab):
    tab.load(url)
    assert "world, eng" in value_of(tab, "document.body.innerText")
    value_of(tab, "document.querySelector('input').focus()")
    tab.call("Input.insertText", text="why do ash clouds hurt jets")
    press_enter(tab, "input")
    marks = eventually(lambda: value_of(tab, "[...document.querySelectorAll('mark')].map(mark => mark.innerText)"))
    assert marks[:3] == ["Ash", "clouds", "jet"]
    press_enter(tab, "section a")
    eventually(lambda: value_of(tab, "document.querySelector(':target')?.innerText") == "Hazards")
    eventually(lambda: value_of(tab, "document.images[0].naturalWidth") == 1)
    assert value_of(tab, "document.documentElement.scrollWidth") == 360
    # The policy lets our own style through.
    assert value_of(tab, "getComputedStyle(document.forms[0]).display") == "flex"


def test_right_to_left_text_runs_that_way(url, tab):
    for address in (f"{url}/?q={quote('مم يتكون البازلت الداكن')}", f"{url}/read?name={quote('البازلت')}"):
        tab.load(address)
        assert value_of(tab, "getComputedStyle(document.querySelector('main p[dir]')).direction") == "rtl"


def test_a_browser_supplies_the_token_as_a_password(served, tab):
    with http_server(served, auth_token="s3:cret") as (url, _):
        assert fetch(url)[1]["WWW-Authenticate"].startswith("Basic")
        tab.load(url.replace("//", "//anyone:s3%3Acret@") + "/read?name=Volcano")
        eventually(lambda: value_of(tab, "document.images[0].naturalWidth") == 1)


@pytest.mark.parametrize("path", ["", "read?name=Lava", "picture?name=dot.png", "api/ask?q=lava", "openapi.json"])
def test_every_route_is_behind_the_same_checks(served, path, guarded):
    def basic(password):
        return {"Authorization": f"Basic {base64.b64encode(f'me:{password}'.encode()).decode()}"}

    token = {"Authorization": "Bearer s3cret"}
    cases = [(401, {}), (401, basic("guess")), (401, {"Authorization": "Basic ?é"}), (200, basic("s3cret"))]
    cases += [(200, token), (421, token | {"Host": "other.test"}), (403, token | {"Origin": "https://other.test"})]
    assert [fetch(f"{guarded}/{path}", **headers)[0] for _, headers in cases] == [status for status, _ in cases]
    assert fetch(f"{guarded}/mcp", {"jsonrpc": "2.0"}, **basic("s3cret"))[0] == 401


@pytest.fixture(scope="module")
def guarded(served):
    with http_server(served, auth_token="s3cret") as (url, _):
        yield url


def test_each_archive_on_the_home_page_leads_to_its_main_page(url):
    [link] = [node.attributes["href"] for node in page(url).css("section a") if node.text() == "world"]
    assert "Lava is molten" in fetch(f"{url}/{link}")[2]


def test_an_article_has_our_markup_and_none_of_the_archives(url):
    found = page(url, "read", name="Tricks")
    assert (len(found.css("style")), found.css("script, svg, b, [onclick], [onerror]")) == (1, [])
    assert "Write <script>alert(3)</script> to trick. Run gone up" in found.text()
    assert texts(found, "article a") == ["up", "trick"]
    assert [node.attributes["src"] for node in found.css("img")] == ["picture?name=own%2Fdot.png"]
    assert found.css_first("h2").id == '"><b>'
    assert (texts(found, "code"), texts(found, "pre")) == (["trick", "(a|b)"], ["if a < b:\n    pass"])
    assert [text.strip() for text in texts(found, "th, td")] == ["Sign", "Use", "a|b", "Either"]


@pytest.mark.parametrize("query", [TRICKY, f'"><b>{TRICKY} zeugma', "search for zeugma", f"read article {TRICKY}"])
def test_a_query_and_a_title_stay_text(url, query):
    found = page(url, q=query)
    assert (found.css("script, b"), found.css_first("input").attributes["value"]) == ([], query)
    assert "joins two senses" in fetch(f"{url}/{found.css_first('section a').attributes['href']}")[2]


@pytest.mark.parametrize("name", ["drawing.svg", "Tricks", "absent.png"])
def test_only_plain_pictures_are_served(url, name):
    assert fetch(f"{url}/picture?name={name}")[0] == 404


@pytest.mark.parametrize("path", ["", "?q=lava", "read?name=Lava", "read?name=Zzyzx", "picture?name=dot.png"])
def test_every_page_has_a_strict_policy(url, path):
    policy = fetch(f"{url}/{path}")[1]["Content-Security-Policy"]
    assert (policy.startswith("default-src 'none'"), "unsafe" in policy, "script" in policy) == (True, False, False)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Iceland", "Capital: Reykjavík"),
        ("Java", "can mean several things"),
        ("search for lava", "cooled lava"),
        ("outline of Volcano", "Lahars"),
        ("read article Zzyzx", "No entry is named"),
        ("why do quokkas smile", "Nothing in the archives fits this"),
        ("x" * 5000, "4096"),
    ],
    ids=lambda value: value[:20],
)
def test_each_kind_of_reply_is_shown(url, query, expected):
    assert expected in page(url, q=query).css_first("main").text()


@pytest.mark.parametrize(
    ("route", "command"),
    [
        ("ask?q=how+hot+is+lava&limit=2", ["ask", "how hot is lava", "--limit", "2"]),
        ("search?q=lava&offset=1&archive=world", ["search", "lava", "--offset", "1", "--archive", "world"]),
        ("read?name=Iceland&section=History", ["read", "Iceland", "--section", "History"]),
    ],
)
def test_the_api_gives_what_the_command_line_does(url, served, route, command):
    assert json.loads(fetch(f"{url}/api/{route}")[2]) == json.loads(run(*command, "--json", archives_dir=served).stdout)


@pytest.mark.parametrize(
    ("route", "status", "complaint"),
    [
        ("ask", 400, "Give q"),
        ("ask?q=lava&limt=2", 400, "limit"),
        ("search?q=lava&limit=0", 400, "from 1 to"),
        ("read?name=Zzyzx", 404, "Search for its subject"),
        ("read?name=Lava&archive=other", 404, "use one of"),
        ("read?name=dot.png", 422, "binary"),
    ],
)
def test_an_api_error_names_its_cause(url, route, status, complaint):
    found, _, text = fetch(f"{url}/api/{route}")
    assert (found, complaint in json.loads(text)["error"]) == (status, True)


def test_the_api_keeps_to_its_description(url, tmp_path):
    pytest.importorskip("schemathesis")
    # A cursor and an article's name cannot be made up from their types, so a refusal of one is no fault.
    flags = ["--checks", "all", "--exclude-checks", "positive_data_acceptance", "--seed", "0", "--max-examples", "30"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json", *flags]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.returncode, "passed" in done.stdout) == (0, True), done.stdout
