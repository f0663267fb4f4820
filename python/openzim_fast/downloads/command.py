"""What `openzim-fast get` does and says."""

import difflib
import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import httpx2

from openzim_fast import _core
from openzim_fast.downloads import choosing, opds
from openzim_fast.downloads.metalink import source_of
from openzim_fast.downloads.opds import Offer
from openzim_fast.downloads.transfer import Transfer, is_whole
from openzim_fast.downloads.web import DownloadError
from openzim_fast.library import Library
from openzim_fast.render.fence import inert
from openzim_fast.render.lines import size
from openzim_fast.settings import Settings
from openzim_fast.system import expanded
from openzim_fast.text import shorten

# At a terminal. A pipe gets them all.
_MOST_LISTED = 40
_LONGEST_LANGUAGES = 12
_LONGEST_TITLE = 40
_FLAVOURS = {"maxi": "maxi has everything", "nopic": "nopic has no pictures", "mini": "mini has only introductions"}


def _say(text: str) -> None:
    print(inert(text), flush=True)


def _table(offers: Sequence[Offer]) -> str:
    rows = [("NAME", "LANGUAGE", "FLAVOUR", "DATE", "SIZE", "TITLE")]
    for offer in offers:
        languages, title = shorten(",".join(offer.languages), _LONGEST_LANGUAGES), shorten(offer.title, _LONGEST_TITLE)
        rows.append((offer.name, languages, offer.flavour, offer.date, size(offer.size), title))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _nothing_for(words: Sequence[str], offers: Sequence[Offer]) -> str:
    known = {spelling for offer in offers for spelling in (offer.name, *offer.name.split("_"))}
    close = [match for word in words if word not in known for match in difflib.get_close_matches(word, known, 1, 0.75)]
    advice = f'Did you mean "{close[0]}"?' if close else "Try other or fewer words, or none to list all."
    return f'The catalog has nothing for "{" ".join(words)}". {advice}'


class Get:
    def __init__(self, given: Namespace, settings: Settings, http: httpx2.Client) -> None:
        self._given, self._settings, self._http = given, settings, http
        self._folder = (expanded(given.to) if given.to else settings.archives_folder).absolute()

    def run(self) -> int:
        words, offers = self._given.words, opds.offers(self._http, self._given.catalog)
        if not offers:
            raise DownloadError(f"{self._given.catalog} has nothing to download. Name another catalog with --catalog.")
        if self._given.update:
            return self._update(offers)
        offers = [offer for offer in offers if not self._given.lang or offer.is_in(self._given.lang)]
        if not offers:
            raise DownloadError(f'No archive has the language "{self._given.lang}". Give its code, such as fr or fra.')
        wanted = [opds.named(word, offers) for word in words]
        if not words or not all(wanted):
            if not (matching := choosing.matching(words, offers)):
                raise DownloadError(
                    _nothing_for([word for word, offer in zip(words, wanted, strict=True) if not offer], offers)
                )
            return self._list(matching)
        for offer in filter(None, wanted):
            self._download(offer)
        where = (
            "" if self._folder == self._settings.archives_folder.absolute() else f"{shlex.quote(str(self._folder))} "
        )
        _say(f'Try it: openzim-fast ask {where}"YOUR QUESTION"')
        return 0

    def _list(self, offers: Sequence[Offer]) -> int:
        shown = offers[:_MOST_LISTED] if sys.stdout.isatty() else offers
        _say(_table(shown) + "\n")
        if len(shown) < len(offers):
            _say(f"{len(offers) - len(shown)} more are not shown. Add a word, or a language such as --lang fr.")
        if flavours := [text for name, text in _FLAVOURS.items() if any(offer.flavour == name for offer in shown)]:
            _say(f"Flavours: {', '.join(flavours)}.")
        _say("To download one, run this again with its NAME in place of the words.")
        return 0

    def _download(self, offer: Offer, older: Path | None = None) -> None:
        source, target = source_of(self._http, offer), self._folder / offer.file_name
        if target != older and target.is_file() and is_whole(target, source):
            return _say(f"{target} is already there, and is whole.")
        if target.exists() and not self._given.force:
            raise DownloadError(f"{target} is there, and is another edition or is damaged. Add --force to replace it.")
        transfer = Transfer(self._http, source, target)
        rest = f", going on from {size(transfer.received)}" if transfer.received else ""
        _say(f"Downloading {offer.file_name} ({size(source.size or offer.size)}){rest}.")
        try:
            transfer.run()
        except KeyboardInterrupt:
            _say(f"Stopped at {size(transfer.received)}. Run the same command to go on from there.")
            raise
        return _say(f"Saved {target}, and its checksum is right.")

    def _update(self, offers: Sequence[Offer]) -> int:
        """One that fails does not stop the others."""
        with Library([self._folder] if self._given.to else [], self._settings) as library:
            archives = library.services.catalog.snapshot().select(None).archives
        words = [word.casefold() for word in self._given.words]
        archives = [each for each in archives if not words or any(word in each.name.casefold() for word in words)]
        if language := self._given.lang:
            archives = [each for each in archives if each.language.code == _core.Language(language).code]
        if not archives:
            raise DownloadError(
                f"No archive in {self._folder} has that name or language. "
                "`openzim-fast list` shows them, and --to names another folder."
            )
        status = 0
        for archive in archives:
            if (offer := choosing.edition_of(archive, offers)) is None:
                _say(f"{archive.name} is not in the catalog.")
            elif not choosing.is_newer(offer, archive):
                _say(f"{archive.name} is up to date.")
            else:
                try:
                    self._download(offer, archive.file)
                    # With --force, an edition whose name has no date has taken the older one's place.
                    if archive.file != self._folder / offer.file_name:
                        _say(f"The older {archive.file} is kept. Delete it when you no longer want it.")
                except DownloadError as error:
                    print(f"openzim-fast: {inert(str(error))}", file=sys.stderr)
                    status = 1
        return status
