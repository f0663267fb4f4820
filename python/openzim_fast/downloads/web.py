"""The HTTP client, and the XML documents that it fetches."""

from xml.etree.ElementTree import Element, ParseError, fromstring

import httpx2

from openzim_fast import _core
from openzim_fast.errors import ZimError

_PATIENCE_SECONDS = 30
_LONGEST_DOCUMENT = 64 << 20
FAILURES = (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError)


class DownloadError(ZimError):
    code = "download_failed"


def client() -> httpx2.Client:
    headers = {"User-Agent": f"openzim-fast/{_core.VERSION}"}
    return httpx2.Client(headers=headers, follow_redirects=True, timeout=_PATIENCE_SECONDS)


def reason_of(error: Exception) -> str:
    if isinstance(error, httpx2.HTTPStatusError):
        return f"it answered {error.response.status_code}"
    return str(error).rstrip(".") or type(error).__name__


def fetch_xml(http: httpx2.Client, url: str, advice: str) -> tuple[Element, str]:
    """With the address that it came from in the end, which its links are relative to."""
    data = bytearray()
    try:
        with http.stream("GET", url) as response:
            for chunk in response.raise_for_status().iter_bytes():
                data += chunk
                if len(data) > _LONGEST_DOCUMENT:
                    raise DownloadError(f"{url} has over {_LONGEST_DOCUMENT} bytes, which is the limit. {advice}")
        return fromstring(data), str(response.url)
    except FAILURES as error:
        raise DownloadError(f"{url} cannot be fetched: {reason_of(error)}. {advice}") from error
    except (ParseError, LookupError, ValueError) as error:
        raise DownloadError(f"{url} does not give XML. {advice}") from error


def number_in(text: str | None) -> int | None:
    return int(text) if text and text.strip().isdecimal() and len(text) < 30 else None
