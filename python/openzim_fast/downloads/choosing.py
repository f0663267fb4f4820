"""Which of a catalog's archives are to be listed, and which are newer editions of those at hand?"""

import locale
from collections.abc import Sequence

from openzim_fast.archives.archive import Archive
from openzim_fast.downloads.opds import Offer, newest
from openzim_fast.file_names import date_in, undated


def matching(words: Sequence[str], offers: Sequence[Offer]) -> list[Offer]:
    """Those in the user's language first, then those in English; of these, those named by the first word."""
    own = locale.getlocale()[0] or "en"
    start = words[0].casefold() if words else ""
    return sorted(
        newest(offer for offer in offers if offer.has_words(words)),
        key=lambda offer: (not offer.is_in(own), not offer.is_in("en"), not offer.name.startswith(start), offer.name),
    )


def edition_of(archive: Archive, offers: Sequence[Offer]) -> Offer | None:
    """The catalog's newest. A file that was renamed is known by its metadata."""
    metadata = archive.metadata_if_readable
    work = (metadata.get("Name", "").strip(), metadata.get("Flavour", "").strip("_ "))
    same = [offer for offer in offers if offer.name == undated(archive.file.stem)]
    same = same or [offer for offer in offers if offer.work and (offer.work, offer.flavour) == work]
    return max(same, key=lambda offer: offer.edition, default=None)


def is_newer(offer: Offer, archive: Archive) -> bool:
    """By the dates in both names, or else by the day on which each was made."""
    theirs, ours = date_in(offer.file_name.removesuffix(".zim")), date_in(archive.file.stem)
    if theirs and ours:
        return theirs > ours
    return (offer.date or theirs) > (archive.metadata_if_readable.get("Date", "").strip() or ours)
