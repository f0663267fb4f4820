"""What text does a PDF or an EPUB hold? Each becomes HTML parts for the one HTML parser."""

import io
import os
import posixpath
import sys
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

import msgspec

from openzim_fast.system import limit_behind

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element
    from zipfile import ZipFile

Part = tuple[str, str, str]
"""An anchor, a title and HTML."""

MIME_TYPES = ("application/pdf", "application/epub+zip")
INFLATE_LIMIT = 32 << 20
PDF_SECONDS = 60
_FONT_OBFUSCATION = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")


class BookError(Exception):
    """The core passes the message on as the reason why the entry cannot be read."""


def convert(mime_type: str, data: bytes) -> list[Part]:
    return _pdf(data) if mime_type == "application/pdf" else _epub(data)


def _pdf(data: bytes) -> list[Part]:
    import subprocess

    # A process for each file, because PDFium is not thread-safe, and so that one which crashes,
    # hangs or inflates without end costs only itself.
    command = [
        sys.executable,
        "-P",
        str(Path(__file__).with_name("pdf_worker.py")),
        *map(str, (INFLATE_LIMIT, PDF_SECONDS, os.getpid())),
    ]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=PDF_SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise BookError(f"the PDF took over {PDF_SECONDS} s to read, which is the limit") from error
    except OSError as error:
        raise BookError(limit_behind(error) or f"the PDF reader did not start ({error.strerror})") from error
    if done.returncode:
        raise BookError("the PDF is broken, or needs over 1 GiB of memory, which is the limit")
    result = msgspec.json.decode(done.stdout, type=list[Part] | str)
    if isinstance(result, str):
        raise BookError(result)
    return result


def _epub(data: bytes) -> list[Part]:
    import zlib
    from xml.etree.ElementTree import ParseError
    from zipfile import BadZipFile, ZipFile

    # The libraries' messages quote names from the book, and the book's words stay out of ours.
    try:
        with ZipFile(io.BytesIO(data)) as file:
            return _Epub(file).chapters()
    except RuntimeError as error:
        raise BookError("the EPUB is encrypted or packed in an unknown way") from error
    except UnicodeDecodeError as error:
        raise BookError("the EPUB is not in UTF-8") from error
    except KeyError as error:
        raise BookError("the EPUB is broken: it lacks a file that it lists") from error
    except (ParseError, LookupError) as error:
        raise BookError("the EPUB is broken: its list of files is not valid XML") from error
    except (BadZipFile, zlib.error, EOFError, ValueError, OSError) as error:
        raise BookError("the EPUB is broken: it does not unpack") from error


class _Epub:
    def __init__(self, file: "ZipFile") -> None:
        self._file = file
        self._budget = INFLATE_LIMIT

    def _read(self, name: str) -> bytes:
        # The declared size can lie, so the limit is on what comes out.
        with self._file.open(name) as member:
            data = member.read(self._budget + 1)
        self._budget -= len(data)
        if self._budget < 0:
            raise BookError(f"the EPUB inflates to over {INFLATE_LIMIT} bytes of text, which is the limit")
        return data

    def _xml(self, name: str) -> "Element":
        from xml.etree.ElementTree import fromstring

        return fromstring(self._read(name))

    def chapters(self) -> list[Part]:
        if "META-INF/encryption.xml" in self._file.namelist():
            methods = self._xml("META-INF/encryption.xml").iterfind(".//{*}EncryptionMethod")
            if any(method.get("Algorithm") not in _FONT_OBFUSCATION for method in methods):
                raise BookError("the EPUB is encrypted")
        root = self._xml("META-INF/container.xml").find(".//{*}rootfile")
        package_name = "" if root is None else root.get("full-path", "")
        package = self._xml(package_name)
        items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
        titles = self._titles(package_name, list(items.values()))
        parts: list[Part] = []
        for reference in package.iterfind("{*}spine/{*}itemref"):
            item = items[reference.get("idref")]
            if "html" in item.get("media-type", "html"):
                name, number = _beside(package_name, item.get("href", "")), len(parts) + 1
                html = self._read(name).decode()
                parts.append((f"chapter-{number}", titles.get(name) or f"Chapter {number}", html))
        if not parts:
            raise BookError("the EPUB has no chapters of text")
        anchor, title, html = parts[0]
        return [(anchor, title, self._styles(package_name, list(items.values())) + html), *parts[1:]]

    def _styles(self, package_name: str, items: "list[Element]") -> str:
        """The book's style sheets as `<style>` elements. They may be all that marks an exponent."""
        names = [_beside(package_name, item.get("href", "")) for item in items if item.get("media-type") == "text/css"]
        present = set(self._file.namelist())
        sheets = (self._read(name).decode(errors="replace") for name in names if name in present)
        return "".join(f"<style>{sheet.replace('</', '< /')}</style>" for sheet in sheets)

    def _titles(self, package_name: str, items: "list[Element]") -> dict[str, str]:
        """Each chapter's name in the table of contents, in the form of EPUB 3 or of EPUB 2."""
        from xml.etree.ElementTree import ParseError

        titles: dict[str, str] = {}
        for item in items:
            is_ncx = item.get("media-type") == "application/x-dtbncx+xml"
            if not is_ncx and "nav" not in item.get("properties", "").split():
                continue
            name = _beside(package_name, item.get("href", ""))
            try:
                contents = self._xml(name)
            except (KeyError, ParseError):
                # The chapters are still readable, under their numbers.
                continue
            for point in contents.iterfind(".//{*}navPoint"):
                if (target := point.find("{*}content")) is not None:
                    titles.setdefault(_beside(name, target.get("src", "")), point.findtext("{*}navLabel/{*}text", ""))
            for link in contents.iterfind(".//{*}nav//{*}a"):
                titles.setdefault(_beside(name, link.get("href", "")), "".join(link.itertext()))
        return titles


def _beside(name: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(href.partition("#")[0])))
