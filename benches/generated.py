"""Large archives of invented words, whose frequencies follow Zipf's law as real ones do.

Run it to write them all ahead of time. They are kept in the folder that is given, for reuse.
"""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from openzim_fast.archives.writer import NewPage, NewRedirect, write_archive

ARTICLES = (50_000, 500_000)
TITLES = (500_000, 5_000_000)
VOCABULARY = 400_000
_FUNCTION_WORDS = ("the", "of", "and", "in", "to", "a", "was", "is", "for", "as", "on", "with", "by", "that", "it")


@cache
def vocabulary() -> NDArray[np.object_]:
    """Commonest first, and the common ones are short."""
    rng = np.random.default_rng(0)
    onsets = [*"bcdfghjklmnprstvwz", "br", "ch", "cl", "gr", "pl", "sh", "st", "th", "tr", ""]
    syllables = [onset + vowel + end for onset in onsets for vowel in "aeiou" for end in ("", "", "n", "r", "l", "k")]
    words = dict.fromkeys(_FUNCTION_WORDS)
    while len(words) < VOCABULARY:
        count = 2 + (len(words) > 3000) * int(rng.integers(2)) + (len(words) > 100_000) * int(rng.integers(2))
        words["".join(syllables[at] for at in rng.integers(len(syllables), size=count))] = None
    return np.array(list(words), object)


def draw(rng: np.random.Generator, count: int, commonest: int = 0) -> list[str]:
    """Log-uniform ranks give each word a frequency of about 1/rank."""
    return list(vocabulary()[np.exp(rng.uniform(np.log(commonest + 1), np.log(VOCABULARY), count)).astype(int) - 1])


def titles(count: int) -> Iterator[str]:
    rng, seen = np.random.default_rng(1), set()
    while len(seen) < count:
        words = iter(draw(rng, 30_000, 15))
        for length in rng.choice([1, 2, 2, 2, 3, 3, 4], 7000):
            title = " ".join(next(words) for _ in range(length)).title()
            if title not in seen and len(seen) < count:
                seen.add(title)
                yield title


def _article(rng: np.random.Generator, title: str) -> NewPage:
    # About 300 words. A page keeps returning to its own subject.
    length = int(min(rng.lognormal(5.4, 0.8), 5000)) + 20
    subject = title.lower().split() + draw(rng, 4, 200)
    words = draw(rng, length)
    words[::12] = (subject * length)[: len(words[::12])]
    sentences = [" ".join(words[at : at + 15]).capitalize() + "." for at in range(0, length, 15)]
    body = "".join(f"<p>{' '.join(sentences[at : at + 5])}</p>" for at in range(0, len(sentences), 5))
    return NewPage(title.replace(" ", "_"), title, f"<html><body><h1>{title}</h1>{body}</body></html>")


def pages(count: int) -> Iterator[NewPage]:
    rng = np.random.default_rng(2)
    return (_article(rng, title) for title in titles(count))


def articles_archive(folder: Path, count: int) -> Path:
    file = folder / f"articles_{count}.zim"
    return file if file.exists() else write_archive(file, pages(count))


def titles_archive(folder: Path, count: int) -> Path:
    """Two in five are pages and the rest redirect to them, about as on English Wikipedia."""

    def entries() -> Iterator[NewPage | NewRedirect]:
        rng, pages = np.random.default_rng(3), []
        for number, title in enumerate(titles(count)):
            if number % 5 < 2:
                pages.append(title.replace(" ", "_"))
                yield NewPage(pages[-1], title, "<p>A page.")
            else:
                yield NewRedirect(title.replace(" ", "_"), title, pages[int(len(pages) * rng.random() ** 3)])

    file = folder / f"titles_{count}.zim"
    return file if file.exists() else write_archive(file, entries(), indexed=False)


if __name__ == "__main__":
    (target := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    for articles, names in zip(ARTICLES, TITLES, strict=True):
        print(articles_archive(target, articles), titles_archive(target, names))
