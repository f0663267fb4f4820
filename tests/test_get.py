"""`get`, against a real kiwix-serve as the catalog and a real nginx as its mirrors."""

import hashlib
import random
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from xml.sax.saxutils import quoteattr

import filelock
import pytest
from corpus import article
from openzim_fast.archives.writer import NewPage, write_archive
from support import COMMAND, at_terminal, eventually, fetch, free_port, program, run

PIECE = 1 << 16
NEW, OLD = "wikipedia_en_rocks_nopic_2026-06.zim", "wikipedia_en_rocks_nopic_2026-01.zim"
NAME = "wikipedia_en_rocks_nopic"
NGINX = """
daemon off; master_process off; pid {root}/pid; error_log {root}/errors; events {{}}
http {{
    log_format ranges '$request_uri $http_range';
    access_log {root}/requests ranges;
    client_body_temp_path {root}; proxy_temp_path {root}; fastcgi_temp_path {root};
    uwsgi_temp_path {root}; scgi_temp_path {root};
    server {{
        listen 127.0.0.1:{port};
        root {root};
        location /moved/ {{ rewrite ^/moved/(.*) /$1 redirect; }}
        location /kiwix/ {{ proxy_pass http://127.0.0.1:{kiwix}/; }}
        location /failing/ {{ return 503; }}
        location /whole/ {{ alias {root}/good/; max_ranges 0; }}
        location /slow/ {{ alias {root}/good/; limit_rate 150k; }}
    }}
}}
"""


class Site:
    def __init__(self, root, url):
        self.root, self.url = root, url
        self.data = (root / "good" / NEW).read_bytes()

    def publish(self, *mirrors, pieces=True, digest=True, size=None, file_name=NEW):
        """Writes the newest edition's Metalink. Its mirrors are relative to where the catalog's link redirects."""
        starts = range(0, len(self.data), PIECE)
        hashes = "".join(f"<hash>{hashlib.sha1(self.data[at : at + PIECE]).hexdigest()}</hash>" for at in starts)
        parts = [f"<size>{size or len(self.data)}</size>"]
        parts += [f'<hash type="sha-256">{hashlib.sha256(self.data).hexdigest()}</hash>'] if digest else []
        parts += [f'<pieces length="{PIECE}" type="sha-1">{hashes}</pieces>'] if pieces else []
        urls = [f'<url priority="{rank}">{mirror}/{NEW}</url>' for rank, mirror in enumerate(mirrors, 1)]
        file = f"<file name={quoteattr(file_name)}>{''.join([*parts, *reversed(urls)])}</file>"
        (self.root / f"{NEW}.meta4").write_text(f'<metalink xmlns="urn:ietf:params:xml:ns:metalink">{file}</metalink>')
        (self.root / "requests").write_text("")

    @property
    def downloads(self):
        """The mirror and the range of each request for the file."""
        lines = (line.split() for line in (self.root / "requests").read_text().splitlines())
        return [(path.split("/")[1], asked) for path, asked in lines if path.endswith(NEW)]

    def get(self, folder, *arguments):
        return run("get", "--catalog", f"{self.url}/moved/kiwix", *arguments, archives_dir=folder)


@contextmanager
def running(command, url):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: answers(url))
            yield
        finally:
            process.kill()


def answers(url):
    try:
        return fetch(url)
    except OSError:
        return None


def book(file, url, **metadata):
    picture = NewPage("noise.png", "", random.Random(0).randbytes(400_000), "image/png")
    write_archive(file, [article("Basalt", f"Basalt is dark, as of {metadata['Date']}."), picture], metadata=metadata)
    named = {key.lower(): value for key, value in metadata.items()} | {"id": file.stem, "path": file, "url": url}
    return f"<book {' '.join(f'{key}={quoteattr(str(value))}' for key, value in named.items())} size='450'/>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    nginx, kiwix_serve = program("nginx"), program("kiwix-serve")
    root, port, kiwix = tmp_path_factory.mktemp("site"), free_port(), free_port()
    url, good = f"http://127.0.0.1:{port}", root / "good"
    good.mkdir()
    rocks = {"Name": "wikipedia_en_rocks", "Title": "Rocks", "Language": "eng", "Flavour": "nopic"}
    french = {"Name": "wikipedia_fr_all", "Title": "Wikipédia", "Language": "fra", "Date": "2025-12-01"}
    other = {"Title": "Other", "Language": "eng", "Date": "2026-01-01"}
    books = [
        book(good / NEW, f"{url}/moved/{NEW}.meta4", **rocks, Date="2026-06-02"),
        book(good / OLD, f"{url}/good/{OLD}", **rocks, Date="2026-01-02"),
        book(good / "maxi.zim", "/good/wikipedia_fr_all_maxi_2025-12.zim", **french, Flavour="maxi"),
        book(good / "mini.zim", "/good/wikipedia_fr_all_mini_2025-12.zim", **french, Flavour="mini"),
        book(good / "escape.zim", f"{url}/good/x/..%2Fescape.zim", **other, Name="escape"),
        book(good / "drive.zim", f"{url}/good/C:drive.zim", **other, Name="drive"),
    ]
    (root / "library.xml").write_text(f'<library version="20110515">{"".join(books)}</library>', encoding="utf-8")
    data = (good / NEW).read_bytes()
    for name, content in {"wrong": data[:200_000] + b"x" * 9 + data[200_009:], "short": data[:150_000]}.items():
        (root / name).mkdir()
        (root / name / NEW).write_bytes(content)
    (root / "nginx.conf").write_text(NGINX.format(root=root, port=port, kiwix=kiwix))
    catalog = [kiwix_serve, "--library", "--address", "127.0.0.1", "--port", str(kiwix), root / "library.xml"]
    with (
        running(catalog, f"http://127.0.0.1:{kiwix}"),
        running([nginx, "-c", root / "nginx.conf", "-e", root / "errors"], url),
    ):
        yield Site(root, url)


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_words_list_the_newest_edition_of_each_archive(site, tmp_path):
    rows = [line.split() for line in site.get(tmp_path, "wikipedia").stdout.splitlines()]
    assert rows[0] == ["NAME", "LANGUAGE", "FLAVOUR", "DATE", "SIZE", "TITLE"]
    assert rows[1] == [NAME, "eng", "nopic", "2026-06-02", "460.8", "kB", "Rocks"]
    assert [row[0] for row in rows[2:4]] == ["wikipedia_fr_all_maxi", "wikipedia_fr_all_mini"]
    for words in (["wikipedia", "fr"], ["--lang", "fr"], ["wikipedia_fr_all"]):
        listed = site.get(tmp_path, *words).stdout
        assert (NAME in listed, listed.count("Wikipédia")) == (False, 2)
    assert "fewer words" in site.get(tmp_path, "zebra").stderr
    assert 'Did you mean "wikipedia"?' in site.get(tmp_path, "wikipedai").stderr
    assert 'for "escap3". Did you mean "escape"?' in site.get(tmp_path, NAME, "escap3").stderr
    assert "Give its code" in site.get(tmp_path, "--lang", "french").stderr
    assert files_in(tmp_path) == {}


def test_from_nothing_to_a_cited_answer_in_two_commands(site, tmp_path):
    site.publish("good")
    done = site.get(tmp_path / "new", NAME)
    assert (done.returncode, done.stderr, files_in(tmp_path / "new")) == (0, "", {NEW: site.data})
    answer = run("ask", "what is basalt", archives_dir=tmp_path / "new").stdout
    assert f"[{NEW.removesuffix('.zim')}/Basalt]\n\nBasalt is dark" in answer
    assert "already there" in site.get(tmp_path / "new", NAME).stdout
    assert len(site.downloads) == 1


def test_a_terminal_gets_a_progress_bar(site, tmp_path):
    site.publish("good")
    assert "%|" in at_terminal("get", NAME, "--catalog", f"{site.url}/kiwix/catalog/v2", "--to", tmp_path)


@pytest.mark.parametrize("checks", [{}, {"pieces": False}, {"pieces": False, "digest": False}], ids=str)
@pytest.mark.parametrize(
    "bad", ["failing", "absent", "wrong", "short", "http://127.0.0.1:{port}", "file://{root}/good"]
)
def test_a_bad_mirror_gives_way_to_the_next(site, tmp_path, bad, checks):
    site.publish(bad.format(port=free_port(), root=site.root), "good", **checks)
    done = site.get(tmp_path, NAME)
    assert (done.returncode, files_in(tmp_path), done.stderr.count("failed")) == (0, {NEW: site.data}, 1)


def test_only_the_pieces_from_a_wrong_one_on_are_fetched_again(site, tmp_path):
    site.publish("wrong", "good")
    site.get(tmp_path, NAME)
    assert site.downloads == [("wrong", "-"), ("good", f"bytes={3 * PIECE}-")]


@pytest.mark.parametrize("pieces", [True, False])
def test_wrong_bytes_never_get_the_archives_name(site, tmp_path, pieces):
    site.publish("wrong", "failing", pieces=pieces)
    done = site.get(tmp_path, NAME)
    assert (done.returncode, "No mirror gave" in done.stderr, NEW in files_in(tmp_path)) == (1, True, False)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_download_goes_on_where_it_stopped(site, tmp_path, ending):
    site.publish("slow")
    partial = tmp_path / f"{NEW}.part"
    command = [*COMMAND, "get", NAME, "--catalog", f"{site.url}/kiwix", "--to", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        eventually(lambda: partial.exists() and partial.stat().st_size)
        process.send_signal(ending)
        assert b"Traceback" not in process.communicate()[1]
    kept = partial.stat().st_size // PIECE * PIECE
    assert "One is partly downloaded" in run("list", tmp_path).stdout
    site.publish("good")
    assert "going on from" in site.get(tmp_path, NAME).stdout
    assert (files_in(tmp_path), site.downloads[-1]) == ({NEW: site.data}, ("good", f"bytes={kept}-"))


@pytest.mark.parametrize(("mirrors", "used"), [(["whole", "good"], "good"), (["whole"], "whole")])
def test_a_mirror_that_ignores_ranges_is_the_last_resort(site, tmp_path, mirrors, used):
    site.publish(*mirrors)
    (tmp_path / f"{NEW}.part").write_bytes(site.data[:100_000])
    site.get(tmp_path, NAME)
    assert (files_in(tmp_path), site.downloads[-1][0]) == ({NEW: site.data}, used)


@pytest.mark.parametrize("length", [100_000, 9_000_000])
def test_a_spoiled_start_is_fetched_again(site, tmp_path, length):
    site.publish("good")
    (tmp_path / f"{NEW}.part").write_bytes(bytes(length))
    site.get(tmp_path, NAME)
    assert files_in(tmp_path) == {NEW: site.data}


def test_free_space_is_checked_first(site, tmp_path):
    site.publish("good", size=10**18)
    assert "Free some space" in site.get(tmp_path, NAME).stderr
    assert site.downloads == []
    assert list(tmp_path.glob("*.part")) == []


def test_two_downloads_never_write_one_file(site, tmp_path):
    site.publish("good")
    with filelock.FileLock(tmp_path / f"{NEW}.part.lock"):
        assert "Another `get`" in site.get(tmp_path, NAME).stderr


def test_a_catalogs_file_name_never_leads_out_of_the_folder(site, tmp_path):
    site.publish("good", file_name="../outside.zim")
    assert site.get(tmp_path / "in", NAME, "escape").returncode == 0
    assert "drive" not in site.get(tmp_path / "in").stdout
    assert {file.relative_to(tmp_path) for file in tmp_path.rglob("*.zim")} == {Path("in", NEW), Path("in/escape.zim")}


def test_another_file_of_that_name_is_replaced_only_when_asked(site, tmp_path):
    site.publish("good")
    (tmp_path / NEW).write_bytes(b"mine")
    assert "--force" in site.get(tmp_path, NAME).stderr
    assert files_in(tmp_path) == {NEW: b"mine"}
    site.get(tmp_path, NAME, "--force")
    assert files_in(tmp_path) == {NEW: site.data}


@pytest.mark.parametrize("name", [OLD, "my rocks.zim"])
def test_an_update_adds_the_newer_edition_and_deletes_nothing(site, tmp_path, name):
    site.publish("good")
    site.get(tmp_path, OLD)
    (tmp_path / OLD).rename(tmp_path / name)
    write_archive(tmp_path / "notes.zim", [article("Note")])
    said = site.get(tmp_path, "--update").stdout
    assert ("notes is not in the catalog" in said, "is kept" in said) == (True, True)
    assert set(files_in(tmp_path)) == {name, NEW, "notes.zim"}
    assert "as of 2026-06-02" in run("ask", "basalt", archives_dir=tmp_path).stdout
    assert "is up to date" in site.get(tmp_path, "--update").stdout


def test_an_update_under_the_same_name_replaces_only_when_asked(site, tmp_path):
    older = write_archive(tmp_path / "escape.zim", [article("Note")], metadata={"Date": "2020-01-01"}).read_bytes()
    assert "--force" in site.get(tmp_path, "--update").stderr
    assert files_in(tmp_path) == {"escape.zim": older}
    said = site.get(tmp_path, "--update", "--force").stdout
    assert ("Saved" in said, "Delete it" in said) == (True, False)


@pytest.mark.parametrize("catalog", ["http://127.0.0.1:{port}", "{url}/absent", "nonsense", "http://["])
def test_a_catalog_that_cannot_be_had_is_one_line(site, catalog):
    done = run("get", "wikipedia", "--catalog", catalog.format(port=free_port(), url=site.url))
    assert (done.returncode, done.stderr.count("\n"), "--catalog" in done.stderr) == (1, 1, True)
