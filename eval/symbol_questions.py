"""Questions about one identifier or one option, made by rule from the `python` and `commands` archives.

The definitions are found in the raw HTML, so that the labels do not depend on our own parser.
"""

import html
import random
import re
from collections.abc import Iterator
from pathlib import Path

from judging import Question
from libzim.reader import Archive

ANSWERABLE, UNANSWERABLE = 120, 30
_FORMS = ("{}", "what does {} do", "how do I use {}?", "explain {}", "{} example", "I don't understand {}, please help")
_IDENTIFIER = re.compile(r'<dt class="sig sig-object py" id="([\w.]+\.\w+)">')
_OPTION = re.compile(r"<dt\b[^>]*>(.*?)</dt>\s*<dd>(.*?)</p>", re.DOTALL)
_FLAG = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*")
_COMMAND = re.compile(r"git/git-[\w-]+\.html|postgresql/.*")
_OPENING_WORDS = 6


def _pages(folder: Path) -> Iterator[tuple[str, str, str]]:
    archive = Archive(next(folder.glob("*.zim")))
    for entry in map(archive._get_entry_by_id, range(archive.entry_count)):
        if not entry.is_redirect:
            yield entry.path, entry.title, bytes(entry.get_item().content).decode()


def _text(markup: str) -> str:
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def _asked(named: list[Question], absent: list[str], rng: random.Random) -> list[Question]:
    chosen = [*rng.sample(named, ANSWERABLE), *map(Question, rng.sample(absent, UNANSWERABLE))]
    return [each._replace(text=rng.choice(_FORMS).format(each.text)) for each in chosen]


def identifier_questions(folder: Path) -> list[Question]:
    rng, pages = random.Random(0), list(_pages(folder))
    defined = [(path, name) for path, _, markup in pages for name in _IDENTIFIER.findall(markup)]
    # People leave the module off a method, but not its class.
    named = [
        Question(".".join(name.split(".")[-rng.choice((2, 3)) :]), (), (f"{path}#{name}",)) for path, name in defined
    ]
    ends = [(name.split(".")[0], name.split(".")[-1]) for _, name in defined]
    mixed = {(module, rng.choice(ends)[1]) for module, _ in ends} - set(ends)
    return _asked(named, [f"{module}.{name}" for module, name in sorted(mixed)], rng)


def option_questions(folder: Path) -> list[Question]:
    rng, named, texts = random.Random(0), [], {}
    for path, title, markup in _pages(folder):
        if _COMMAND.fullmatch(path):
            command = title.removesuffix("(1)").replace("git-", "git ")
            texts[command] = _text(markup)
            for term, description in _OPTION.findall(markup):
                if _text(term).startswith("-") and (flags := _FLAG.findall(_text(term.replace("<br", " <br")))):
                    opening = " ".join(_text(description).split()[:_OPENING_WORDS])
                    named.append(Question(f"{command} {rng.choice(flags)}", (opening,), (path,)))
    flags = [each.text.split()[-1] for each in named]
    mixed = ((command, rng.choice(flags)) for command in texts)
    return _asked(
        named, [f"{command} {flag}" for command, flag in mixed if flag.lstrip("-") not in texts[command]], rng
    )
