"""Small manuals in the markup that documentation tools write. All their text is invented for the purpose."""

from corpus import article


def defined(anchor, term, *paragraphs):
    return f'<dl><dt id="{anchor}">{term}</dt><dd>{"".join(f"<p>{each}</p>" for each in paragraphs)}</dd></dl>'


def page(name, body, path):
    return article(f"{name} — Kettle 2.1 documentation", body, path)


LONG = (
    "This sentence is here only to take up room, so that what comes before it and what comes after it cannot both be "
    "in one window, however the windows happen to be cut, and it says nothing that anyone would ever ask about at all."
)
NAMES = [f"kettle.part_{number}" for number in range(30)]
KETTLE = [
    page(
        "kettle.paths",
        "<p>Tools for paths. Most programs only need kettle.paths.join, and never kettle.paths.split.</p>"
        + defined(
            "kettle.paths.join", "kettle.paths.join(first, *rest)", "Glue segments together.", LONG, "Drops blanks."
        )
        + defined("kettle.paths.split", "kettle.paths.split(path)", "Undo what join did."),
        "library/paths.html",
    ),
    page(
        "kettle.words",
        "<p>Tools for words.</p>"
        + defined("kettle.words.join", "kettle.words.join(words)", "Put spaces between words.")
        + defined("Spout.__on_pour__", "Spout.__on_pour__(self, cup)", "Called when water leaves."),
        "library/words.html",
    ),
    page(
        "Errors",
        defined("DryError", "exception DryError", "Raised when the kettle is heated with no water in it.")
        + defined("LidError", "exception LidError", "Raised when a file or module line is open."),
        "library/errors.html",
    ),
    page(
        "kettle log",
        "<p>Shows past brews. Both -s and -S may be given more than once.</p><h2>Options</h2><dl>"
        "<dt>-s</dt><dt>--silent</dt><dd><p>Print no summary.</p></dd>"
        "<dt>-S&lt;leaf&gt;</dt><dd><p>List only the brews that used this leaf.</p></dd></dl>",
        "commands/log.html",
    ),
    page(
        "Networks",
        f"<p>{LONG}</p><h2 id='fixed'>A fixed address</h2><p>To give the kettle a fixed address, edit its settings.</p>"
        f"<p>{LONG} They then read:</p><pre>mode = manual\nhost = 10.0.0.7</pre>"
        f"<h2 id='scale'>Descaling</h2><p>To descale the kettle:</p><ol><li>Fill it with vinegar. {LONG}</li>"
        f"<li>Wait for an hour. {LONG}</li><li>Rinse it twice.</li></ol>",
        "guide/care.html",
    ),
    page(
        "Index",
        "<ul>"
        + "".join(f'<li><a href="library/paths.html#{name}">{name}</a></li>' for name in NAMES)
        + '<li><a href="guide/care.html#scale">descale the kettle</a></li></ul>',
        "genindex.html",
    ),
    *(
        page(f"Release {number}", f"Release {number} mends small faults.", f"news/{number}.html")
        for number in range(20)
    ),
]
