"""Replaces a word that no archive has with the title that it is a slip for, as "Tchaikovksy" is.

Unlike the rewrite rules, this needs the indexes and the resolver, so it runs only once passages or hits are wanted.
"""

from openzim_fast import _core
from openzim_fast.context import Context
from openzim_fast.errors import reading
from openzim_fast.indexes.words import TitleWords
from openzim_fast.notices import Corrected
from openzim_fast.resolve import steps
from openzim_fast.resolve.resolver import decide
from openzim_fast.retrieve.terms import language_of

# By judgement. A shorter word is one edit from too many titles.
_SHORTEST_WORD = 6
_MOST_WORDS = 4


def respelled(wording: _core.Rewrite, context: Context) -> _core.Rewrite:
    if (misspellings := context.services.misspellings) is None:
        return wording
    corrections = []
    with context.trace.timing("spelling"):
        for word in _unknown_words(wording.subject, context):
            best = None if misspellings.excludes(word) else decide(word, [steps.nearly_titled], context).best
            if best and best.named.title.isalpha() and _core.fold(best.named.title) != _core.fold(word):
                corrections.append((word, best.named.title))
                context.tell(Corrected(word, best.named.title))
    return wording.corrected(corrections) if corrections else wording


def _unknown_words(text: str, context: Context) -> list[str]:
    """The first few longer words that an index lacks and no archive is known to have."""
    words = language_of(text, context.archives).content_words(text)[: context.parameters.most_words]
    bare = (word.removesuffix("'s") for word in words)
    unknown = [word for word in bare if len(word) >= _SHORTEST_WORD and word.isalpha()]
    was_counted = False
    # The largest archive most likely knows them, and then the others need not be asked.
    for archive in sorted(context.archives, key=lambda archive: -archive.page_count):
        if not unknown:
            break
        with reading(archive.name):
            index = context.word_index(archive)
            if isinstance(index, TitleWords):
                unknown = [word for word in unknown if not index.titled_with(word, 1)]
            else:
                unknown = [word for word, count in zip(unknown, index.frequencies(unknown), strict=True) if not count]
                was_counted = True
    return unknown[:_MOST_WORDS] if was_counted else []
