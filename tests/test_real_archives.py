"""Archives from real scrapers, where they are at hand."""

import io
import shutil
import subprocess

import libzim.reader
import pytest
from corpus import PNG, pdf
from support import SHARED, only_archive, open_library, program, shared

FILES = sorted(file.name for pattern in ("*.zim", "*.zimaa") for file in (SHARED / "archives/real").glob(pattern))


@pytest.fixture(params=FILES or ["any.zim"])
def file(request):
    return shared(f"archives/real/{request.param}")


def test_our_reader_agrees_with_libzim_on_every_entry(file):
    ours, theirs = only_archive(open_library(file)).zim, libzim.reader.Archive(file)
    for entry in ours.entries(0, theirs.entry_count):
        expected = theirs._get_entry_by_id(entry.id)
        assert (entry.path, entry.title, entry.is_redirect) == (expected.path, expected.title, expected.is_redirect)
        assert ours.find_all([entry.path])[0].path == expected.get_item().path
        assert entry.is_redirect or ours.read(entry.id, 1 << 30) == bytes(expected.get_item().content)


def test_it_lists_opens_browses_and_reads_throughout(file):
    library = open_library(file)
    assert library.archives()[0].problem is None
    assert library.main_page().match.mime_type == "text/html"
    assert library.verify()["is_valid"]
    offset, read = 0, 0
    while offset is not None:
        found = library.browse(limit=200, offset=offset)
        read += len([library.read(hit.path, links=True) for hit in found.items if hit.mime_type == "text/html"])
        offset = found.next_offset
    assert read


@pytest.mark.parametrize(
    ("archive", "question", "path", "words"),
    [
        (
            "meta.esperanto.stackexchange.com_eng_all",
            "how should I format mixed language posts",
            "A/question/26.html",
            "italic",
        ),
        ("wikipedia_en_ray_charles", "who wrote the song Come Back Baby", "A/Come_Back_Baby.html", "Walter Davis"),
        (None, "who wrote hit the road jack", "A/Hit_the_Road_Jack", "Percy Mayfield"),
    ],
)
def test_questions_are_answered(archive, question, path, words):
    best = open_library(shared("archives/real")).ask(question, archive).results[0].passages[0]
    assert best.path.startswith(path)
    assert words in best.text


def warc(pages):
    out = io.BytesIO()
    for number, (url, html) in enumerate(pages.items()):
        http = b"HTTP/1.1 200 OK\r\nContent-Type: %s\r\n\r\n%s" % (
            (b"image/png", html) if isinstance(html, bytes) else (b"text/html", html.encode())
        )
        head = (
            f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2026-01-01T00:00:00Z\r\n"
            f"WARC-Record-ID: <urn:uuid:00000000-0000-0000-0000-{number:012}>\r\n"
            f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(http)}\r\n\r\n"
        )
        out.write(head.encode() + http + b"\r\n\r\n")
    return out.getvalue()


@pytest.mark.skipif(not shutil.which("warc2zim"), reason="warc2zim is not installed")
def test_a_crawled_site_reads_cleanly(tmp_path):
    page = "<head><title>{0}</title></head><body><nav>Menu</nav><h1>{0}</h1>{1}<footer>Legal</footer></body>"
    pages = {
        "https://garden.example/": page.format("Garden", '<p>See <a href="/guide?plant=leek">leeks</a>.</p>'),
        # Without it, warc2zim would go looking for one.
        "https://garden.example/favicon.ico": PNG,
        "https://garden.example/guide?plant=leek": page.format("Leeks", "<p>Sow leeks in March.</p>"),
    }
    (tmp_path / "site.warc").write_bytes(warc(pages))
    command = ["warc2zim", "site.warc", "--name", "garden", "--output", "."]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    library = open_library(tmp_path)
    assert library.metadata().site == "crawled"
    [link] = library.links(library.main_page().match.path).items
    assert library.read(link.path).text == "Sow leeks in March."
    assert library.ask("when do I sow leeks").results[0].passages[0].path == "garden.example/guide?plant=leek"


def test_a_folder_packed_by_zimwriterfs_answers(tmp_path):
    """As docs/recipes.md has it."""
    (site := tmp_path / "my-site").mkdir()
    (site / "index.html").write_text("<title>Pump notes</title><p>Prime the pump with two litres of water.")
    (site / "icon.png").write_bytes(PNG)
    (site / "well.pdf").write_bytes(pdf([["Chlorinate the shaft after every flood."]]))
    flags = "--welcome index.html --illustration icon.png --language eng --name notes --title Notes --description Mine"
    command = [
        program("zimwriterfs"),
        *flags.split(),
        "--creator",
        "me",
        "--publisher",
        "me",
        site,
        tmp_path / "notes.zim",
    ]
    subprocess.run(command, check=True, capture_output=True)
    library = open_library(tmp_path / "notes.zim")
    assert "two litres" in library.ask("how much water primes the pump").text
    assert "after every flood" in library.ask("when should I chlorinate the shaft").text
