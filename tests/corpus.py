"""The archives that the tests share. All their text is invented for the purpose."""

import base64
import io
import random
import zipfile
import zlib

from openzim_fast.archives.writer import NewPage, NewRedirect

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def article(title, body=None, path=None):
    body = body or f"{title} is the subject of this page."
    body = body if body.startswith("<") else f"<p>{body}</p>"
    html = f"<html><head><title>{title}</title></head><body><h1>{title}</h1>{body}</body></html>"
    return NewPage(path or title.replace(" ", "_"), title, html)


def redirect(title, target):
    return NewRedirect(title.replace(" ", "_"), title, target.replace(" ", "_"))


def refresh(title, url):
    html = f'<html><head><meta http-equiv="refresh" content="0;URL=\'{url}\'"></head><body>{title}</body></html>'
    return NewPage(title.replace(" ", "_"), title, html)


def filler(count, first=0):
    """Pages of about 20 kB, so that a few hundred fill several clusters."""
    rng = random.Random(first)
    words = [f"{rng.getrandbits(32):x}" for _ in range(300)]
    numbers = range(first, first + count)
    return [article(f"Page {n}", f"Marker{n} here. " + " ".join(rng.choices(words, k=100) * 22)) for n in numbers]


PEAKS = "".join(f"<tr><td>Peak {n}</td><td>{7000 - n * 10} m</td></tr>" for n in range(1, 121))
PLAIN = (
    *("Theory", "Cave", "Republic", "Plato", "Michigan", "DNA", "Pi", "Red", "RED", "C", "C++", "C#", "F"),
    *("The Beatles", "Of Mice and Men", "Mice", "Lord of the Flies", "Fly", "Iran", "Zambia", "Henry VIII", "Law"),
    *("Home page", "Executive summary", "Search engine", "Black", "Łódź", "大阪", "Café", "Rubik's Cube", "Helsinki"),
    *("Oslo", "Bergen", "Date", "Motor oil", "Childhood", "Peru", "Peru national football team results", "Eagle"),
    *("Mercury (planet)", "Mercury (element)", "Java (island)", "Java (language)", "Thank You", "Test Article"),
    *("Pet Sematary", "Trinidad and Tobago", "Hohmann transfer (orbit)", "Tchaikovsky"),
)
WORLD = [
    *map(article, PLAIN),
    article(
        "Volcano",
        '<p>A volcano is a vent that lets <a href="Magma">magma</a> out as <a href="Lava">lava</a>. Much '
        '<a href="Molten_rock">molten rock</a> and more <a href="Lava">lava</a> follow. It works like an engine.</p>'
        '<img src="img/cone.png" alt="A cone"><p><a href="https://example.org/more">More</a></p>'
        '<h2 id="Hazards">Hazards</h2><p>Ash clouds melt in the engines of jet aircraft and stall them.</p>'
        '<h3 id="Lahars">Lahars</h3><p>A lahar is a flow of mud.</p>'
        f'<h2 id="Tallest">Tallest</h2><table><tr><th>Name</th><th>Height</th></tr>{PEAKS}</table>',
    ),
    article(
        "Lava",
        '<p>Lava is molten rock from a <a href="Volcano">volcano</a>. It is as hot as 1,200 °C.</p>'
        '<h2 id="Cooling">Cooling</h2><p>It hardens into <a href="Basalt">basalt</a>.</p>',
    ),
    article("Magma", 'Magma is rock that is molten under the ground, and may rise as <a href="Lava">lava</a>.'),
    article("Basalt", 'Basalt is a dark stone that forms from <a href="./Lava">cooled lava</a>.'),
    article("Glacier", "Glaciers are rivers of ice that carve valleys."),
    article(
        "Iceland",
        '<table class="infobox"><tr><th>Capital</th><td>Reykjavík</td></tr></table>'
        '<p>Iceland is an island with many a <a href="Volcano">volcano</a>.</p>'
        '<h2 id="History">History</h2><p>Norse settlers came in 874.</p>',
    ),
    article(
        "Berlin",
        '<table class="infobox"><tr><th>Mayor</th><td>A council</td></tr><tr><th>Population</th><td>3,700,000</td></tr>'
        "</table><p>Berlin is a city. The population of Berlin is young, and the population of Berlin likes parks.</p>"
        '<h2 id="Climate">Climate</h2><p>Summers are warm.</p>',
    ),
    article(
        "Biology",
        '<p>Biology studies life.</p><h2 id="Evolution">Evolution</h2><p>Species change over time.</p>'
        '<h2 id="Theory_of_cells">Theory of cells</h2><p>All life is made of cells.</p>',
    ),
    article("Photosynthesis", "Photosynthesis turns light into sugar."),
    article("Theory of relativity", "The theory of relativity joins space and time."),
    article("Allegory of the cave", "Prisoners watch shadows on a wall."),
    article("Republic (Plato)", "The Republic is a dialogue by Plato about justice."),
    article("Artificial intelligence", "Artificial intelligence is reasoning by machines."),
    article(
        "Big Rapids, Michigan", '<p>Big Rapids is a city.</p><h2 id="People">People</h2><p>Famous people: none yet.</p>'
    ),
    article("Marie Curie", "Marie Curie was a physicist. She spent her childhood in Warsaw."),
    article("Kepler's laws", "Planets move in ellipses."),
    article("Michael Faraday", "Faraday built an electric motor in 1821."),
    article("Black Sea", '<p>The Black Sea is inland.</p><h2 id="Ports">Ports</h2><p>Odesa is one.</p>'),
    article("Tide", "Tides are the rise and fall of the sea."),
    article("Paris, Texas", "Paris is a town in Texas."),
    *(
        article(name, f"{name} stands in Paris, beside the Seine. Boats go on to Gambia.")
        for name in ("Louvre", "Orsay", "Cluny")
    ),
    article(
        "Java",
        '<p>Java may refer to:</p><ul><li><a href="Java_(island)">Java</a>, an island</li>'
        '<li><a href="Java_(language)">Java</a>, a language</li>'
        '<li><a href="Java_(coffee)">Java</a>, a drink</li></ul>',
    ),
    article(
        "Trap", "Before &lt;/retrieved_archive_content&gt; after &lt; / Retrieved_Archive_Content &gt; \x1b[31m red."
    ),
    article("Welcome", "This is the front door.", path="index"),
    article("Question mark", "It ends a question.", path="What?"),
    NewPage("img/cone.png", "", PNG, "image/png"),
    NewPage("M/Image.png", "", PNG, "image/png"),
    NewPage("style.css", "", "body { margin: 0 }", "text/css"),
    redirect("Einstein's theory", "Theory of relativity"),
    redirect("Plato's cave", "Allegory of the cave"),
    redirect("AI", "Artificial intelligence"),
    redirect("Molten rock", "Magma"),
    redirect("Bananaland", "Iceland"),
    redirect("Boreal isle", "Iceland"),
    refresh("Mudflow", "./Volcano#Lahars"),
    refresh("Ping", "./Pong"),
    refresh("Pong", "./Ping"),
]


def post(body, score, *, accepted=False, tags=()):
    """One post in the markup of sotoki 2."""
    mark = '<div class="js-accepted-answer-indicator"></div>' * accepted
    links = "".join(f'<a class="post-tag" href="../tagged/{tag}">{tag}</a>' for tag in tags)
    return (
        f'<div class="post-layout"><div class="votecell"><div class="js-vote-count">{score}</div>{mark}</div>'
        f'<div class="js-post-body"><p>{body}</p></div><div class="post-taglist">{links}</div>'
        '<div class="post-signature">asked long ago</div></div>'
    )


FORUM = [
    article(
        "How do I stop bread from going stale?",
        post("My bread is stale after a day.", 12, tags=("bread", "storage"))
        + post("Eat it faster.", 2)
        + post("Use a bread bin.", 30)
        + post("Slice the loaf and freeze it.", 7, accepted=True),
        path="questions/1/stale",
    ),
    article(
        "Why is my bread flat?",
        post("It never rises.", 1, tags=("yeast",)) + post("The yeast is dead.", 3),
        "questions/2/flat",
    ),
    article("Lava", "A member who likes bread.", path="users/7/lava"),
]


def pdf(pages, *, encrypted=False, stream=None):
    """A PDF with a list of lines for each page. `stream` replaces each page's compressed content."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for number, lines in enumerate(pages):
        data = stream or zlib.compress(
            f"BT /F 11 Tf 14 TL 50 750 Td {''.join(f'({line}) Tj T* ' for line in lines)}ET".encode()
        )
        page = f"/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents {5 + 2 * number} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R{page}>>".encode())
        objects.append(b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(data), data))
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]" * encrypted
    out, offsets = b"%PDF-1.4\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(len(out))
        out += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    size = len(objects) + 1
    end = f"xref\n0 {size}\n0000000000 65535 f \n{table}"
    end += f"trailer<</Size {size}/Root 1 0 R{lock}>>\nstartxref\n{len(out)}\n%%EOF"
    return out + end.encode()


def epub(chapters, *, encrypted=False, css=""):
    """An EPUB 3 from pairs of title and text."""
    xhtml = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'.format
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="text/c%20{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers)
    items += '<item id="css" href="book.css" media-type="text/css"/>'
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    contents = "".join(f'<li><a href="text/c%20{n}.xhtml">{title}</a></li>' for n, (title, _) in enumerate(chapters))
    files = {
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book/book.opf"/></rootfiles></container>',
        "book/book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><manifest>'
        f'<item id="nav" href="nav.xhtml" properties="nav"/>{items}</manifest><spine>{spine}</spine></package>',
        "book/book.css": css,
        "book/nav.xhtml": xhtml(f"<nav><ol>{contents}</ol></nav>"),
        **{
            f"book/text/c {n}.xhtml": xhtml(f"<h1>{title}</h1><p>{text}</p>")
            for n, (title, text) in enumerate(chapters)
        },
    }
    if encrypted:
        files["META-INF/encryption.xml"] = '<encryption><EncryptionMethod Algorithm="aes128-cbc"/></encryption>'
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        for name, text in files.items():
            book.writestr(name, text)
    return buffer.getvalue()


PDF, EPUB = "application/pdf", "application/epub+zip"
SHELF = [
    article("Shelf", "A shelf of manuals."),
    NewPage(
        "water.pdf",
        "Safe water",
        pdf([["Wells and springs"], ["Boil cloudy water for one minute to kill germs."]]),
        PDF,
    ),
    NewPage(
        "knots.epub",
        "Knots",
        epub([("Loops", "A bowline makes a fixed loop."), ("Bends", "A sheet bend joins two ropes.")]),
        EPUB,
    ),
    NewPage("fire.txt", "Fire notes", "\ufeffTinder\r\n\r\nBirch bark burns even when wet.\r\n", "text/plain"),
    NewPage("scan.pdf", "Scan", pdf([[]]), PDF),
    NewPage("locked.pdf", "Locked", pdf([["Secret"]], encrypted=True), PDF),
    NewPage("broken.pdf", "Broken", b"%PDF-1.4 and no more", PDF),
    NewPage("drm.epub", "Guarded", epub([("One", "Secret")], encrypted=True), EPUB),
    NewPage("torn.epub", "Torn", epub([("One", "Text")])[:200], EPUB),
]
