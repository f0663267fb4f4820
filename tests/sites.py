"""Small archives in the shapes that Kiwix's scrapers write. All their text is invented for the purpose."""

import json

from corpus import PNG, article, pdf
from openzim_fast.archives.writer import NewPage

APP = NewPage("index.html", "Home", '<html><head><script src="app.js"></script></head><body><div id="app"></div>')


def file(path, content, mime_type):
    return NewPage(path, "", content, mime_type)


def record(path, **values):
    return file(path, json.dumps(values), "application/json")


def stub(path, title, route, body="", index_text=None):
    url = "../" * path.count("/") + f"index.html#{route}"
    head = f'<title>{title}</title><meta http-equiv="refresh" content="0;URL=\'{url}\'" />'
    return NewPage(path, title, f"<html><head>{head}</head><body>{body}</body></html>", index_text=index_text)


def subtitles(path, *cues):
    timed = (f"00:00:{second:02}.000 --> 00:00:{second + 1:02}.000\n{cue}\n\n" for second, cue in enumerate(cues))
    return file(path, "WEBVTT\nKind: captions\n\n" + "".join(timed), "text/vtt")


_BUFFERS = (
    "<p>A buffer resists a change in pH.</p><h2>Capacity</h2><p>Its capacity is greatest when the pH equals the "
    'pK<sub>a</sub>. See <a href="#/Chemistry/1.02%3A_Titration">titration</a>.'
    '<img src="content/curve.png" alt="Curve">'
)
MINDTOUCH = [
    APP,
    stub("index/page_7", "1.1: Buffers", "/Chemistry/1.01%3A_Buffers", index_text=_BUFFERS),
    record("content/page_content_7.json", htmlBody=_BUFFERS),
    stub("index/page_8", "1.2: Titration", "/Chemistry/1.02%3A_Titration", index_text="Titration adds drops."),
    record("content/page_content_8.json", htmlBody="<p>Titration adds a base drop by drop.</p>"),
    file("content/curve.png", PNG, "image/png"),
]

YOUTUBE = [
    APP,
    stub("index/bowline-Ab12", "Tie a bowline", "/watch/bowline-Ab12?list=knots-9", index_text="A loop that holds."),
    record("videos/bowline-Ab12.json", description="A loop that holds.\n\nUse rope <8 mm.", subtitlePath="videos/Ab12"),
    subtitles("videos/Ab12/chapters.vtt", "Opening credits"),
    subtitles("videos/Ab12/video.de.vtt", "Lege eine Schlaufe."),
    subtitles(
        "videos/Ab12/video.en-GB.vtt",
        " \nmake<00:00:00.500><c> a</c> small loop",
        "make a small loop\n ",
        "make a small loop\nthen pass the tail behind the standing part",
    ),
    stub("index/hitch-Cd34", "A hitch", "/watch/hitch-Cd34", index_text="It grips a post."),
    record("videos/hitch-Cd34.json", description="It grips a post.", subtitlePath=None),
    stub("index/knots-9", "Knots", "/playlist/knots-9", index_text="Ten knots for sailors."),
    record("playlists/knots-9.json", description="Ten knots for sailors."),
]

_LESSON = """---
id: 5f2
title: Trim a String
---

# --description--

The `trim` method removes white space from both ends of a string.

```js
" a ".trim();
```

# --hints--

Your code should pass the zebra test.

# --seed--

## --seed-contents--

let unfinished;

# --solutions--

```js
name.trim();
```
"""
FREECODECAMP = [
    APP,
    stub("index/javascript/basics/trim.html", "Trim a String", "javascript/basics/trim"),
    file("content/curriculum/javascript/basics/trim.md", _LESSON, "text/markdown"),
]


def _talk(slug, title, texts):
    titles = "".join(f'<p class="title lang-{code}">{title} ({code})</p>' for code in texts)
    descriptions = "".join(f'<p class="description lang-{code}">{text}</p>' for code, text in texts.items())
    tracks = "".join(
        f'<track kind="subtitles" src="videos/{slug}/subs/subs_{code}.vtt" srclang="{code}" />' for code in texts
    )
    body = f'<p id="speaker">A beekeeper</p>{titles}<video>{tracks}</video><div id="descriptions">{descriptions}</div>'
    return NewPage(slug, title, f"<html><head><title>{title}</title></head><body><div id=content>{body}</div>")


TED = [
    _talk(
        "bees",
        "Why bees dance",
        {"de": "Wie Bienen reden.", "fr": "Le langage.", "en": "How bees talk.", "default": "How bees talk."},
    ),
    subtitles("videos/bees/subs/subs_de.vtt", "Der Tanz zeigt die Richtung."),
    subtitles("videos/bees/subs/subs_en.vtt", "The angle of the waggle", "points to the flowers."),
    subtitles("videos/bees/subs/subs_fr.vtt", "La danse montre les fleurs."),
]

_BOOK = '<div id="gutenberg-infobox">Download</div><h2>Chapter 1</h2><p>The ferryman counted his coins at dusk.'
GUTENBERG = [
    APP,
    article("The Ferry", "<p>Author: unknown</p>", path="The Ferry_cover.12"),
    article("The Ferry", _BOOK, path="The Ferry.12"),
    stub("index/book_12", "The Ferry", "/book/12", body="A tale of a river crossing."),
    article("The Ferry", "<p>Formats</p>", path="noscript/book_12.html"),
]


def _node(slug, title, body):
    html = f"<html><body><nav>Home</nav><h1>{title}</h1><p>For farmers.</p>{body}<footer>About this content</footer>"
    return NewPage(f"files/{slug}/", title, html)


KOLIBRI = [
    _node(
        "compost",
        "Making compost",
        '<iframe src="../assets/pdfjs/web/viewer.html?file=../../../files/0a1b.pdf"></iframe>',
    ),
    file("files/0a1b.pdf", pdf([["Choose a shady place."], ["Turn the heap every ten days."]]), "application/pdf"),
    _node("seeds", "Saving seeds", '<video><track kind="subtitles" src="9f.vtt" srclang="en" /></video>'),
    subtitles("9f.vtt", "Dry the seeds on paper for a week."),
    _node("quiz", "Soil quiz", '<iframe src="app.html"></iframe>'),
    file("files/quiz/app.html", "<p>Loam drains better than clay.", "text/html"),
]

_RECORDS = [
    {"_id": "00000", "ti": "A well's upkeep", "dsc": "", "aut": "Water board", "fp": ["w 1.pdf"]},
    {
        "_id": "00001",
        "ti": "Pump repair",
        "dsc": "A film on replacing the leather washer.",
        "aut": "",
        "fp": ["p.webm"],
    },
]
NAUTILUS = [
    NewPage("home", "", '<html><body><script src="database.js"></script><p>Loading…</p>'),
    file("database.js", "var DATABASE = [\n" + "".join(f"{each},\n" for each in _RECORDS) + "];\n", "text/javascript"),
    file("files/w 1.pdf", pdf([["Chlorinate the shaft after every flood."]]), "application/pdf"),
    file("files/p.webm", b"film", "video/webm"),
]


def _repair_step(number, *lines):
    items = "".join(f'<li class="level-0 {kind}"><div class="bullet"></div><p>{text}</p></li>' for kind, text in lines)
    return (
        f'<li id="s{number}" class="step"><h2 class="step-title"><strong>Step {number}</strong></h2>'
        f'<ul class="step-lines">{items}</ul><div class="js-comment-container"><p>Just pull harder!</p></div></li>'
    )


IFIXIT = [
    article(
        "Kettle Switch Replacement",
        "<h2>Introduction</h2><p>Use this guide to replace a worn switch.</p><h3>Tools</h3><ul><li>Spudger</li></ul>"
        '<ol class="steps-container" style="list-style: none"><section>'
        + _repair_step(1, ("bullet-line-icon-caution", "Unplug the kettle."), ("", "Let it cool."))
        + _repair_step(2, ("", "Remove the three screws under the base."))
        + _repair_step(3, ("", "Lift the switch out, and press the new one in."))
        + "</section></ol>",
    )
]


def _method(number, name, *steps):
    items = "".join(
        f'<li><div class="mwimg">License: free</div><div class="step_num">{place}</div>'
        f'<div class="step"><b class="whb">{step}</b> {detail}</div></li>'
        for place, (step, detail) in enumerate(steps, 1)
    )
    heading = f'<h3><div class="altblock">Method {number}</div><span class="mw-headline" id="{name}">{name}</span></h3>'
    return f'<div class="section steps">{heading}<ol class="steps_list_2">{items}</ol></div>'


WIKIHOW = [
    article(
        "How to Patch a Tube",
        "<style>ol, li { list-style: none }</style><p>A puncture is quick to mend.</p>"
        + _method(
            1,
            "Glue",
            ("Find the hole.", "Listen for air."),
            ("Sand it.", "Be gentle."),
            ("Press the patch on.", "Wait."),
        )
        + _method(2, "Tape", ("Dry the tube.", "Use a cloth.")),
    )
]
