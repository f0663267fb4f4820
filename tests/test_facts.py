"""The text says what the page says: no digit is joined, dropped or renumbered."""

import zlib

import pytest
from corpus import EPUB, PDF, article, epub, pdf
from openzim_fast import _core
from openzim_fast.archives.writer import NewPage
from openzim_fast.content.sites import Presets
from support import open_library, shared

GENERIC = _core.Preset(Presets().site("", {}).selectors)
SPOKEN_PLUS, SPOKEN_BAR = '<span class="sr-only">+</span>', '<span class="sr-only">/</span>'
HALF = '<span class="num">1</span>{}<span class="den">2</span>'.format


def row(*cells):
    return "<table><tr><th>A<th>B<tr>" + "".join(f"<td>{cell}" for cell in cells) + "</table>"


def grid(*cells):
    return "| A | B |\n|-|-|\n| " + " | ".join(cells) + " |"


def cases(*pairs):
    return pytest.mark.parametrize(("html", "expected"), pairs, ids=range(len(pairs)))


def markdown(html):
    return _core.parse_html(html, GENERIC)


@cases(
    (f'<span class="frac">3{SPOKEN_PLUS}{HALF("<span>⁄</span>")}</span> lb', "3 1/2 lb"),
    (f'<span class="sfrac">3{SPOKEN_PLUS}<span class="tion">{HALF(SPOKEN_BAR)}</span></span>', "3 1/2"),
    ("5<sup>3</sup>/<sub>16</sub> in", "5 3/16 in"),
    ("<sup>a + b</sup>⁄<sub>2</sub>7", "(a + b)/2 7"),
    ('1<span class="sr-only">and a half</span>5', "1 5"),
)
def test_fractions(html, expected):
    assert markdown(html) == expected


@cases(
    ('10<span style="vertical-align: SUPER">6</span> H<i style="vertical-align:sub">2</i>O', "10⁶ H₂O"),
    ('10<span style="position:relative;top:-0.5em">6</span>', "10⁶"),
    ('10<span style="position:relative;bottom:1ex;font-size:80%">-6</span>', "10⁻⁶"),
    ('10<small style="vertical-align:top;font-size:smaller">6</small>', "10⁶"),
    ('10<span class="superscript">6</span>', "10⁶"),
    ('<style>p > .e, x:is(a, .f, b) {vertical-align:super}</style><p>10<b class="e">6</b> 1<b class=f>2</b>', "10⁶ 12"),
    ("<style>@media print {b {vertical-align:super}} i {vertical-align:sub}</style>1<b>2</b><i>3</i>", "12₃"),
    ("<style>.a {vertical-align:super} p .a {vertical-align:baseline}</style><p>1<b class=a>2</b>", "12"),
    ('1<span style="vertical-align:1px">2</span>', "12"),
    ('<p>x<span style="display:inline-block;vertical-align:-0.4em">235<br>92</span>U', "x²³⁵₉₂U"),
    ('<p>H<span style="display:inline-block;vertical-align:-0.4em"><br>2</span>O', "H₂O"),
    ('0.1<span style="text-decoration:overline">6</span>', "0.16\u0305"),
    ('20 <span style="font-family:Symbol">m</span>g <font face="Symbol">³</font> 5', "20 μg ≥ 5"),
    ("<pre>2<sup>31</sup> - 1</pre>", "```\n2³¹ - 1\n```"),
    ('<span style="text-decoration:line-through">20</span>15', "~~20~~15"),
)
def test_exponents(html, expected):
    assert markdown(html) == expected


@cases(
    ("<math><mn>3</mn><mo>×</mo><msup><mn>10</mn><mn>8</mn></msup></math>", "$3×10^{8}$"),
    ("<math><mn>2</mn> <mfrac> <mn>1</mn> <mn>4</mn> </mfrac></math>", "$2\\frac{1}{4}$"),
    ("<math><mroot><mn>27</mn><mn>3</mn></mroot><msqrt><mn>2</mn></msqrt></math>", "$\\sqrt[3]{27}\\sqrt{2}$"),
    ("<m:math><m:msubsup><m:mi>x</m:mi><m:mn>1</m:mn><m:mn>2</m:mn></m:msubsup></m:math>", "$x_{1}^{2}$"),
    ("<math><msup><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></msup></math>", "${a+1}^{2}$"),
    ("<math><mfenced><mn>1</mn><mn>2</mn></mfenced><mn>3</mn><mn>4</mn></math>", "$(1, 2)3 4$"),
    (
        "<math><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr></mtable></math>",
        "$\\begin{matrix}1 & 2\\end{matrix}$",
    ),
    ("<math><mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts></math>", "${}_{6}^{14}C$"),
    ("<math><mn>1</mn><p>Next", "$1$\n\nNext"),
    (
        '<span><math><mn>2</mn><annotation encoding="application/x-tex">2^5</annotation></math></span>'
        '<span aria-hidden="true"><span>2</span><span>5</span></span> ways',
        "$2^5$ ways",
    ),
    ('<span class="MathJax_Preview">25</span><script type="math/tex">2^5</script>', "$2^5$"),
)
def test_formulas(html, expected):
    assert markdown(html) == expected


@cases(
    ('500<sup><a href="#fn2">2</a></sup> mg', "500[2] mg"),
    ('500<a href="notes.html#n2"><sup>2</sup></a> mg', "500[2] mg"),
    ('500<sup><a href="#a">2</a>,<a href="#b">3</a></sup>', "500[2,3]"),
    ('500<a epub:type="noteref" href="#n">2</a>', "500[2]"),
    ('43<span class="Footnote-Reference"><a href="c.xhtml#f1">1</a></span> kg', "43[1] kg"),
    ('40<a href="#_ftn1"><span class=MsoFootnoteReference>3</span></a>, see <a href="#s">4</a>', "40[3], see 4"),
    ('1990<sup class="reference">[1]</sup>2000', "1990 2000"),
    ('<a href="#x">10<sup>2</sup></a> 10<sup><a href="Googol">100</a></sup> x<sup>[k]</sup>', "10² 10¹⁰⁰ x^([k])"),
)
def test_a_footnote_is_no_power(html, expected):
    assert markdown(html) == expected


@cases(
    ('carried <span class="pagenum">[Pg 17]</span>40 men', "carried 40 men"),
    ('in 19<span role="doc-pagebreak">17</span> or', "in 19 or"),
    ('on line <span class="lineno">42</span> of <span class="pagenum">17</span>40', "on line [42] of [17]40"),
    ('<table><tr><th>A<th>B<tr><td>f<td class="lineno">42</table>', grid("f", "42")),
    (
        '<span class="versenum">16</span>7 men, 2<span class="badge">3</span>, 3<small>1/2</small>',
        "16 7 men, 2 3, 3 1/2",
    ),
    ('<div style="display:flex"><span>2019</span><span>4<b>5</b></span></div>', "2019 45"),
    ('<pre><span style="padding-right:5px">1</span>20 + x\n<a href="#2">2</a>60</pre>', "```\n20 + x\n60\n```"),
    (
        '<pre><table><tr><td class="hljs-ln-numbers">1</td><td>if a:</td></tr><tr><td class="hljs-ln-numbers">2</td>'
        "<td>  b</td></tr></table></pre>",
        "```\nif a:\n  b\n```",
    ),
    ('<pre><div><div class="ln">1</div><div>a</div></div><div><div>5</div></div></pre>', "```\na\n5\n```"),
    ("Ann<br>&#8203;<br>Bea", "Ann\nBea"),
    ('see <span class="page-number">the next 3</span>', "see the next 3"),
    ('<span style="position:absolute">17</span>40 men; <span style="float:left">T</span>he', "17 40 men; The"),
    (
        '<span style="margin-right:1em">17</span>40 and 299<span style="margin-left:.25em">792</span>',
        "17 40 and 299792",
    ),
    (
        '<pre><span class="linenos">1</span>x = 5\n<span class="lineno"> 2 </span>10 + x</pre>',
        "```\nx = 5\n10 + x\n```",
    ),
    ('<pre><span style="user-select:none">9</span>5 + x</pre>', "```\n5 + x\n```"),
    ('<pre class="line-numbers">x = <b>5</b></pre>', "```\nx = 5\n```"),
    ('<table><tr><td class="linenos"><pre>1\n2</pre><td><pre>a\nb</pre></table>', "```\na\nb\n```"),
    (
        "<style>.l{display:block}</style><pre><span class=l>a = 1</span><span class=l>2</span></pre>",
        "```\na = 1\n2\n```",
    ),
    (
        row('<span style="visibility:hidden">1,</span>950', '<span style="color:transparent">0</span>7'),
        grid("950", "7"),
    ),
    ('<table><tr><th>A<th>B<tr><td style="visibility:hidden">1<td>2</table>', grid("", "2")),
    ("<style>.key{display:none}</style><span class=key>007</span>7", "7"),
)
def test_numbers_in_the_margin_and_padding_stay_out(html, expected):
    assert markdown(html) == expected


@cases(
    ('<ol><li>a<li value="7">b<li>c</ol>', "1. a\n7. b\n8. c"),
    ('<ol type="a" start="26"><li>x<li>y</ol>', "z. x\naa. y"),
    ('<ol type="I" start="3"><li>x<li>y<li type="a">z</ol>', "III. x\nIV. y\ne. z"),
    ("<ol reversed><li>x<ol><li>in</ol><li>y<li>z</ol>", "3. x\n  1. in\n2. y\n1. z"),
    ('<ol reversed start="1"><li>x<li>y<li>z</ol>', "1. x\n0. y\n-1. z"),
    ('<ol style="list-style-type: lower-roman"><li>x<li>y</ol>', "i. x\nii. y"),
    ("<style>ol ol {list-style:upper-alpha}</style><ol><li>x<ol><li>y</ol></ol>", "1. x\n  A. y"),
    ('<style>.n {list-style:lower-alpha}</style><div class=n><ol style="list-style:inherit"><li>x</ol></div>', "a. x"),
    ('<div style="list-style-type:lower-alpha"><ol><li>x</ol></div>', "1. x"),
    ('<ol class="loweralpha"><li>x</ol>', "a. x"),
    ('<ol style="list-style:none"><li>(7) x</ol>', "- (7) x"),
    ("<style>ol {list-style:none}</style><ol><li>x</ol>", "1. x"),
    ("<ol><li><div></div>x<li><li>z</ol>", "1. x\n2.\n3. z"),
    ("<ol><li><pre>make</pre><li><ul><li>y</ul></ol>", "1.\n\n```\nmake\n```\n\n2.\n  - y"),
    ("<p>Do:<ol start=4><li><h3>Rinse</h3></ol>", "Do:\n\n### 4. Rinse"),
    (row("<ol start=3><li>x<li>y</ol>", "z"), grid("3. x; 4. y", "z")),
)
def test_lists_keep_their_numbers(html, expected):
    assert markdown(html) == expected


@cases(
    (row('<img src=y alt="Yes">', '<img src=n title="No">'), grid("Yes", "No")),
    (row('<i class="fa fa-check"></i>', '<span aria-label="Partly"></span>'), grid("✓", "Partly")),
    (row("<svg><title>Yes</title><text>9</text></svg>", '<svg aria-label="No"></svg>'), grid("Yes", "No")),
    (row('<i></i><span class="sr-only">Yes</span>', '<input type="checkbox">'), grid("Yes", "☐")),
    (row('<img src=d alt="Decrease"> 5%', '<img src=f alt="Peru"> Peru'), grid("(Decrease) 5%", "Peru")),
    (row('<img src=n alt="No">Note 2', '<img src=p width=300 alt="A dog">x'), grid("(No) Note 2", "x")),
    ('Add 2<img src=h alt="½"> cups', "Add 2½ cups"),
)
def test_icons_say_what_they_mean(html, expected):
    assert markdown(html) == expected


@cases(
    (
        '<div><button role="tab" id="l">Linux</button><button role="tab" id="w">Windows</button></div>'
        '<div role="tabpanel" aria-labelledby="w" hidden>exe</div><div role="tabpanel" aria-labelledby="l">sh</div>',
        "Linux\n\nWindows\n\nWindows:\n\nexe\n\nLinux:\n\nsh",
    ),
    (
        '<ul><li role="tab">A<li role="tab">B</ul><p role="tabpanel">x<p role="tabpanel" style="display:none">y',
        "- A\n- B\n\nA:\n\nx\n\nB:\n\ny",
    ),
    (
        '<p>x<h2><button aria-controls="a">Dose</button></h2><p>y<div id="a" hidden>5 mg</div>',
        "x\n\n## Dose\n\ny\n\n5 mg",
    ),
    ('<p>x</p><button><h3>Dose</h3> +</button><div style="display:none">5 mg</div>', "x\n\n### Dose\n\n5 mg"),
    ('<div class="accordion"><button>Dose</button><div hidden>5 mg</div></div>', "Dose\n\n5 mg"),
    ('<div hidden="until-found">5 mg</div><details><summary>Max</summary>9 mg</details>', "5 mg\n\nMax\n\n9 mg"),
    ("<p>Press <button>Save</button> now.<pre>ls<button>Copy</button></pre>", "Press Save now.\n\n```\nls\n```"),
    ('<p>Now 5<div hidden>Was 9</div><div style="display:none">Was 8</div>', "Now 5"),
    ('<button>Order</button><div hidden>Thanks</div><button aria-controls="menu">x</button><p id=menu hidden>In', ""),
    (
        '<nav>Home<button role="tab" data-bs-target="#a">Adults</button></nav><div role="tabpanel" id="b">9</div>'
        '<div role="tabpanel" id="a">500</div>',
        "Adults\n\n9\n\nAdults:\n\n500",
    ),
    ('<body style="display:none"><p>Shown by a script', "Shown by a script"),
)
def test_what_a_reader_can_unfold_is_read(html, expected):
    assert markdown(html) == expected


@cases(
    (row("x", "<pre>if a:\n    b()</pre>"), grid("x", "(code below)") + "\n\n```\nif a:\n    b()\n```"),
    (row("x", "<code>if a:<br>&nbsp;&nbsp;b()</code>"), grid("x", "(code below)") + "\n\n```\nif a:\n  b()\n```"),
    (row("x", "<pre>ls -l</pre>"), grid("x", "`ls -l`")),
    (
        "<table><tr><th>A<th>B<tr><td><pre>a\nb</pre><td><pre>c\nd</pre><tr><td>1<td>2</table>",
        grid("(code below)", "(code below)") + "\n\nA:\n\n```\na\nb\n```\n\nB:\n\n```\nc\nd\n```\n\n" + grid("1", "2"),
    ),
)
def test_code_in_a_cell_keeps_its_lines(html, expected):
    assert markdown(html) == expected


def test_a_wikis_names_for_boilerplate_mean_nothing_elsewhere():
    html = '<p>Use part <span class="reference">AB-12</span><span class="metadata"> of 2019</span>.'
    assert markdown(html) == "Use part AB-12 of 2019."
    assert markdown(f'<div class="mw-parser-output">{html}</div>') == "Use part ."


def test_linked_style_sheets_count(make):
    css = ".c5 { vertical-align: super }"
    text = 'Up to 10<span class="c5">4</span> cells.'
    page = article("Web", f'<link rel="stylesheet" href="../site.css?v=2"><p>{text}</p>', "pages/web")
    book = NewPage("book.epub", "Book", epub([("One", "Start."), ("Two", text)], css=css), EPUB)
    library = make([page, book, NewPage("site.css", "", css, "text/css")])
    assert library.read("Web").text == library.read("Book", section="Two").text == "Up to 10⁴ cells."


@pytest.mark.parametrize(
    ("drawing", "expected"),
    [
        ("(10) Tj /F 7 Tf 4 Ts (-5) Tj /F 11 Tf 0 Ts ( cells) Tj", "10⁻⁵ cells"),
        ("(10) Tj /F 7 Tf 12.3 4 Td (5) Tj /F 11 Tf 7 -4 Td (cells) Tj", "10⁵ cells"),
        ("(10) Tj 4 Ts (5) Tj 0 Ts ( cells) Tj", "10⁵ cells"),
        ("(log) Tj /F 7 Tf -2 Ts (2) Tj /F 11 Tf 0 Ts (8) Tj", "log₂8"),
        ("0 1 -1 0 300 300 Tm (10) Tj /F 7 Tf 4 Ts (6) Tj", "10⁶"),
        ("/F 7 Tf (17) Tj /F 11 Tf (40 men) Tj", "17 40 men"),
        ("(Add 2) Tj /F 7 Tf 4 Ts (1) Tj /F 11 Tf 0 Ts (/) Tj /F 7 Tf (16) Tj /F 11 Tf ( in) Tj", "Add 2 1/16 in"),
        ("(Give 10-) Tj T* (20 mg) Tj", "Give 10-20 mg"),
        ("(For COVID-) Tj T* (19 only) Tj", "For COVID-19 only"),
        ("(A treat-) Tj T* (ment) Tj", "A treatment"),
        ("(From 10-) Tj 0 -600 Td (20) Tj", "From 10-\n\n20"),
    ],
)
def test_a_pdf_reads_as_it_is_printed(make, drawing, expected):
    stream = zlib.compress(f"BT /F 11 Tf 14 TL 50 750 Td {drawing} ET".encode())
    library = make([NewPage("a.pdf", "Leaflet", pdf([[]], stream=stream), PDF)])
    assert library.read("a.pdf", section="page-1").text == expected


def test_the_largest_bat_weighs_three_and_a_half_pounds():
    library = open_library(shared("archives/real/wikipedia_en_100_mini_2022-10.zim"))
    assert "(3 1/2 lb)" in library.ask("how much does the largest bat weigh").text
