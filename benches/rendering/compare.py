"""Compares every number that Chromium shows on real pages with the numbers in our text of them.

    python benches/rendering/compare.py [--pages N] [--only ARCHIVE]

It needs `chromium` on the PATH. It prints each difference that has no known reason, then a count for each reason.
"""

import argparse
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote

from browser import Tab, chromium, serving
from openzim_fast import Library, ZimError
from openzim_fast.archives.archive import Archive
from openzim_fast.archives.writer import NewPage, write_archive
from seen import FOLDED, LEFT_OUT, LOWERED, RAISED, Rendering, numbers_in

SHARED = Path(__file__).resolve().parents[3] / "shared"
FOLDERS = [SHARED / "archives" / name for name in ("markup", "real", "sites", "python", "commands")]
UNEXPLAINED = "unexplained"
PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
# Of these, a number that we give and Chromium does not paint is no fault.
UNSEEN_REASONS = (
    "the text of an icon or a formula",
    "a formula, given as TeX",
    FOLDED,
    "a fraction",
    "small print in a `<sup>`",
)


def groups(archive: Archive) -> dict[str, list[str]]:
    """Selectors for what the product means to leave out or to write in another way. A later one wins."""
    roles = dict(archive.site.selectors)
    return {
        FOLDED: [
            *roles["keep"],
            *roles["panel"],
            ".collapsed",
            ".mw-collapsed",
            ".collapsible",
            ".pcs-collapse-table-container",
        ],
        "a fraction": [".frac", ".sfrac"],
        "a formula, given as TeX": ["math", ".mwe-math-element"],
        "a footnote mark": roles["note"],
        "a line or page number": roles["margin"],
        "a Q&A page's votes and tags": [*roles["score"], *roles["tags"]],
        "boilerplate": [*roles["skip"], "nav", "select", "textarea", "button", "svg", "rt"],
    }


def our_numbers(text: str) -> Counter[str]:
    def shifted(found: re.Match[str]) -> str:
        return f" {found[2].translate(RAISED if found[1] == '^' else LOWERED)} " if found[1] else found[0]

    # Code is passed over whole, as ^( and _( mean nothing of ours there.
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`|([\^_])\(((?:[^()]|\([^()]*\))*)\)", shifted, text)
    return Counter(found[0] for found in numbers_in(text))


def differences(rendering: Rendering, title: str, text: str) -> Iterator[tuple[str, str]]:
    """The reason for each number that only one side has, and a description. "equal" is a number that both have."""
    ours, seen = our_numbers(text), rendering.numbers()
    left = ours + our_numbers(title)
    for number in sorted(seen, key=lambda number: bool(number.why)):
        if left[number.text] > 0 and number.why not in LEFT_OUT:
            left[number.text] -= 1
            yield "equal", ""
        else:
            yield number.why or UNEXPLAINED, f"only Chromium has {number.text} in {number.context!r}"
    # A spanning cell is repeated, so here only a number that Chromium has nowhere counts.
    unseen = rendering.unseen_numbers()
    for extra in ours.keys() - {number.text for number in seen}:
        why = unseen.get(extra.translate(PLAIN), UNEXPLAINED)
        if re.search(rf"^## Answer {extra}\b", text, re.MULTILINE):
            why = "a Q&A page's votes and tags"
        elif why not in UNSEEN_REASONS:
            why = UNEXPLAINED
        place = re.search(rf"(?s).{{0,40}}(?<!\d){re.escape(extra)}(?!\d).{{0,25}}", text)
        yield why, f"only we have {extra} in {place and place[0]!r}"


def fetch(archive: Archive, path: str) -> tuple[str, bytes] | None:
    entries = archive.zim.find_all([path, path.partition("?")[0]])
    entry = next(filter(None, entries), None)
    return (entry.mime_type, archive.zim.read(entry.id, 1 << 30)) if entry else None


def compare(tab: Tab, library: Library, archive: Archive, count: int) -> Counter[str]:
    entries = [entry for entry in archive.zim.entries(0, archive.zim.entry_count) if entry.mime_type == "text/html"]
    entries = [entry for entry in entries if entry.is_document and not archive.reader.page(entry.id).is_redirect]
    reasons: Counter[str] = Counter()
    with serving(partial(fetch, archive)) as url:
        for entry in random.Random(0).sample(entries, min(count, len(entries))):
            try:
                text = library.read(entry.path, archive.name).text
            except ZimError as error:
                print(error)
                continue
            tab.load(f"{url}/{quote(entry.path)}")
            rendering = Rendering(tab, groups(archive), dict(archive.site.selectors)["content"])
            reasons["pages"] += 1
            for why, description in differences(rendering, entry.title, text):
                reasons[why] += 1
                if why == UNEXPLAINED:
                    print(f"{archive.name}/{entry.path}: {description}")
    return reasons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=40, help="of each archive; five times as many of markup")
    parser.add_argument("--only", default="", help="a part of an archive's name")
    options = parser.parse_args()
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, chromium() as tab:
        loose = [NewPage(file.name, file.stem, file.read_bytes()) for file in sorted((SHARED / "html").glob("*.html"))]
        write_archive(Path(folder, "wikipedia_loose_pages.zim"), loose, indexed=False)
        library = Library([folder, *FOLDERS])
        for info in library.archives():
            if options.only in info.name:
                count = options.pages * (5 if "markup" in info.name else 1)
                totals += compare(tab, library, library.services.catalog.snapshot().one(info.name), count)
    for why, count in totals.most_common():
        print(f"{count:9,} {why}")


if __name__ == "__main__":
    main()
