"""Words as people type them, in every script, on an archive's own index and on ours."""

import hashlib

import pytest
from corpus import article
from openzim_fast.archives.writer import write_archive
from support import open_library

# The language, what a page has, what is typed, and what another page has that must not be found.
SPELLINGS = [
    ("zho", "他們在長城上種樹。", "长城", "城里很长。"),
    ("zho", "他剪了头发。", "頭髮", "他发现了石头。"),
    ("zho", "他剪了頭髮。", "头发", "猫在睡觉。"),
    ("jpn", "机の上に本がある。", "机", "機械が動く。"),
    ("jpn", "ＤＶＤを再生する。", "dvd", "猫が眠る。"),
    ("jpn", "DVDを再生する。", "ＤＶＤ", "猫が眠る。"),
    ("jpn", "ｶﾞｽｺﾝﾛを使う。", "ガスコンロ", "猫が眠る。"),
    ("jpn", "ガスコンロを使う。", "ｶﾞｽｺﾝﾛ", "猫が眠る。"),
    ("jpn", "ガラスを割る。", "ガラス", "カラスが鳴く。"),
    ("kor", "상처를 비누로 씻는다.", "비누는", "고양이가 잔다."),
    ("kor", "깨끗한 물이 필요하다.", "물을", "고양이가 잔다."),
    ("kor", "마을에 우물이 있다.", "마을", "마차가 간다."),
    ("fas", "کلید در کیف است.", "كليد", "گربه خوابید."),
    ("fas", "كليد در كيف است.", "کلید", "گربه خوابید."),
    ("fas", "درخت‌ها سبز هستند.", "درخت‌ها", "گربه خوابید."),
    ("fas", "درخت‌ها سبز هستند.", "درخت", "گربه خوابید."),
    ("fas", "در سال ۱۳۵۷ ساخته شد.", "1357", "در سال ۱۳۷۵ ساخته شد."),
    ("fas", "در سال 1357 ساخته شد.", "۱۳۵۷", "در سال 1375 ساخته شد."),
    ("fas", "جمعیت آن ۱۲٬۵۰۰ نفر است.", "12500", "۱۲ مرد و ۵۰۰ زن."),
    ("ara", "بني عام ١٩٥٢ تقريبا.", "1952", "بني عام ١٩٢٥."),
    ("ara", "يغسل الجرح بالصابون.", "صابون", "القطة نائمة."),
    ("ara", "الماء والصابون.", "الصابون", "القطة نائمة."),
    ("ara", "اشترى صابون زيت.", "والصابون", "القطة نائمة."),
    ("ara", "ذهب إلى المدرسة.", "مدرسه", "القطة نائمة."),
    ("ara", "قرأ في كتاب قديم.", "کتاب", "القطة نائمة."),
    ("ara", "زار علي المدينة.", "علي المدينة", "المدينة قرب النهر."),
    ("heb", "שוטפים במים ובסבון.", "סבון", "החתול ישן."),
    ("heb", "קנה סבון חדש.", "הסבון", "החתול ישן."),
    ("heb", "לחץ הדם גבוה.", "דם", "החתול ישן."),
    ("heb", "אפה לֶחֶם טרי.", "לחם", "היום חם."),
    ("tur", "Irmak denize akar.", "ırmak", "Kedi uyur."),
    ("tur", "Lambanın ışığı sarı.", "isigi", "Kedi uyur."),
    ("tur", "Eski kapıları boyadı.", "kapilari", "Kedi uyur."),
    ("tur", "Bu ışık sarı.", "IŞIK", "Kedi uyur."),
    ("tur", "İzmir bir limandır.", "izmir", "Kedi uyur."),
    ("eng", "It gives off CO<sub>2</sub> slowly.", "CO₂", "It gives off CO slowly."),
    ("eng", "It gives off CO₂ slowly.", "co2", "It gives off CO slowly."),
    ("eng", "About 10<sup>6</sup> cells.", "10⁶", "About 106 cells."),
    ("eng", "The town has 12,500 people.", "12500", "It has 12 mills and 500 cows."),
    ("eng", "The town has 12500 people.", "12,500", "It weighs 12.500 kg."),
    ("eng", "It cost 1,25,000 rupees.", "125000", "It cost 12,50 euros."),
    ("eng", "A ﬁlter cleans it.", "filter", "A cat sleeps."),
    ("eng", "He was born in Wrocław.", "wroclaw", "A cat sleeps."),
    ("eng", "An anti&shy;bi&shy;ot&shy;ic kills germs.", "antibiotic", "A cat sleeps."),
    ("deu", "Der Ort hat 12.500 Einwohner.", "12500", "Es wiegt 12,500 Kilo."),
    ("fra", "La ville a 12&nbsp;500 habitants.", "12500", "Il y a 12 moulins et 500 vaches."),
    ("fra", "La ville a 12500 habitants.", "12 500", "Il y a 12 moulins et 500 vaches."),
    ("fra", "Il boit de l’eau.", "eau", "Le chat dort."),
    ("fra", "Un œuf dur.", "oeuf", "Le chat dort."),
    ("deu", "Das Do&shy;nau&shy;dampf&shy;schiff fährt.", "Donaudampfschiff", "Dampf treibt ein Schiff auf der Donau."),
    ("deu", "Das Dampfschiff fährt.", "Dampf\xadschiff", "Die Katze schläft."),
    ("deu", "Der Schlüssel steckt.", "Schluessel", "Die Katze schläft."),
    ("deu", "Der Schluessel steckt.", "Schlüssel", "Die Katze schläft."),
    ("deu", "Die Größe stimmt.", "Groesse", "Die Katze schläft."),
    ("dan", "En lille båd.", "baad", "Katten sover."),
    ("pol", "Kupił masło i chleb.", "maslo", "Kot śpi."),
    ("pol", "Chleb z masłem.", "maslo", "Kot śpi."),
    ("vie", "Cây đu đủ ra quả.", "du", "Con mèo ngủ."),
    ("hrv", "Đak uči.", "dak", "Mačka spava."),
    ("ukr", "Свіже мʼясо на столі.", "м'ясо", "Кіт спить."),
    ("ukr", "Свіже м'ясо на столі.", "мʼясо", "Кіт спить."),
    ("uzb", "Bu oʻzbek taomi.", "o'zbek", "Mushuk uxlaydi."),
    ("uzb", "Bu o‘zbek taomi.", "oʻzbek", "Mushuk uxlaydi."),
    ("hin", "यह ज़मीन सूखी है।", "जमीन", "पानी कम है।"),
    ("hin", "चाँद निकला।", "चांद", "पानी कम है।"),
    ("heb", "סוכר בדם.", "דם", "החתול ישן."),
    ("heb", "וכשהילדים באו.", "ילדים", "החתול ישן."),
    ("kor", "고양이는 잔다.", "고양이", "고양시에 산다."),
    ("fra", "La Peugeot 205 130 chevaux.", "205", "Le chat dort."),
    ("fra", "La Peugeot 205 130 chevaux.", '"Peugeot 205"', "Le chat dort."),
    ("fra", "La Peugeot 205 130 chevaux.", '"130 chevaux"', "Le chat dort."),
    ("deu", "Der Porsche 911 hat 300 PS.", "Porsche 911 300 PS", "Die Katze schläft."),
    ("eng", "It binds Ca<sup>2+</sup> ions.", "Ca²⁺", "A cat sleeps."),
    ("eng", "She said‘hello.", "hello", "A cat sleeps."),
    ("hin", "यह काम कठिन है।", "काम", "पानी कम है।"),
    ("hin", "पानी कम है।", "कम", "यह काम कठिन है।"),
    ("ben", "চাল ধুয়ে নাও।", "চাল", "তার চুল লম্বা।"),
]
OWN_INDEX = {"index__auto_max_bytes": 0}


def paths(listing):
    return [hit.path for hit in listing.items]


@pytest.mark.parametrize("indexed", [True, False], ids=["own index", "passage index"])
@pytest.mark.parametrize(("language", "text", "typed", "other"), SPELLINGS)
def test_a_word_is_found_however_it_is_typed(make, language, text, typed, other, indexed):
    pages = [article("Wanted", text), article("Other", other)]
    library = make(pages, metadata={"Language": language}, indexed=indexed, **(OWN_INDEX if indexed else {}))
    found = library.search(typed)
    assert (paths(found), found.total, found.notes) == (["Wanted"], 1, [])
    assert library.passages(typed).passages[0].path == "Wanted"


@pytest.mark.parametrize(("language", "text", "other"), [("eng", "shell", "she'll"), ("heb", "שלום", "כלום")])
def test_a_word_that_the_index_has_is_not_taken_for_another(make, language, text, other):
    library = make([article("Wanted", text), article("Other", other)], metadata={"Language": language})
    assert paths(library.search(text)) == ["Wanted"]


@pytest.mark.parametrize("indexed", [True, False])
@pytest.mark.parametrize(
    ("language", "text", "typed"), [("dan", "Aarhus", "aar*"), ("ara", "الصابون", "الصا*"), ("pol", "masłem", "masl*")]
)
def test_a_prefix_is_folded_as_its_word_is(make, language, text, typed, indexed):
    library = make([article("Wanted", text), article("Other", "xyz")], metadata={"Language": language}, indexed=indexed)
    assert paths(library.search(typed)) == ["Wanted"]


def test_every_spelling_counts_in_a_large_index(make):
    """The plain spelling is there too, and common words fill lists of several chunks."""
    texts = ["nhà đường", "nhà duong", "nhà khác"]
    pages = [article(f"P{number}", texts[number % 3]) for number in range(6000)]
    found = make(pages, metadata={"Language": "vie"}, **OWN_INDEX).search("nha duong", limit=100)
    assert found.total == 4000
    assert {int(path[1:]) % 3 for path in paths(found)} == {0, 1}


@pytest.mark.parametrize(
    ("language", "title", "typed"),
    [
        ("zho", "萬里長城", "万里长城"),
        ("zho", "万里长城", "萬里長城"),
        ("fas", "کرمانشاه", "كرمانشاه"),
        ("ara", "موسى", "موسی"),
        ("deu", "München", "Muenchen"),
        ("eng", "Kurt Gödel", "kurt goedel"),
        ("fas", "۱۳۵۷", "1357"),
        ("zho", "猫", "貓"),
        ("eng", "20,000 Leagues", "20000 leagues"),
        ("fra", "10 000 mètres", "10000 mètres"),
        ("eng", "10000 BC", "10,000 BC"),
    ],
)
def test_a_title_opens_however_it_is_typed(make, language, title, typed):
    match = make([article(title, "Text.")], metadata={"Language": language}).resolve(typed)
    assert (match.title, match.confidence) == (title, 0.95)


@pytest.mark.parametrize(
    ("language", "title", "typed"),
    [("zho", "發", "髮"), ("zho", "面", "麵"), ("eng", "Jö", "Joe"), ("jpn", "機", "机")],
)
def test_a_character_of_another_meaning_opens_nothing(make, language, title, typed):
    [result] = make([article(title, "Text.")], metadata={"Language": language}).about(typed)
    assert result.weak


def test_a_title_as_typed_comes_before_one_with_an_umlaut(make):
    library = make([article("Müller"), article("Mueller")], metadata={"Language": "deu"})
    assert library.resolve("mueller").title == "Mueller"
    assert make([article("Bär"), article("Baers (band)"), article("Bärs")]).resolve("Baers").title == "Baers (band)"


@pytest.mark.parametrize(
    ("language", "text", "typed"),
    [
        ("eng", "The Schrödinger equation.", ["Schrödinger", "schrodinger"]),
        ("spa", "Más información del átomo.", ["información", "informacion", "atomo", "átomos"]),
        ("fra", "La sécurité des élèves.", ["sécurité", "securite", "eleve"]),
        ("rus", "Красный йод.", ["йод", "красный"]),
        ("hin", "किताब पढ़ो।", ["किताब"]),
        ("vie", "Nước sạch.", ["nước", "nuoc"]),
    ],
)
def test_index_text_from_a_scraper_keeps_its_accents(make, language, text, typed):
    pages = [article("Wanted", text)._replace(index_text=text), article("Other", "xyz")]
    library = make(pages, metadata={"Language": language}, **OWN_INDEX)
    for word in typed:
        assert paths(library.search(word)) == ["Wanted"], word


def test_an_accented_ending_does_not_lead_to_another_word_in_an_index_without_accents(make):
    pages = [article("Wanted", "Es una manía."), article("Other", "La mano.")]
    library = make(pages, metadata={"Language": "spa"}, **OWN_INDEX)
    assert paths(library.search("manía")) == paths(library.search("mania")) == ["Wanted"]


@pytest.fixture
def old_chinese(tmp_path):
    """libzim no longer writes a run of characters as one term, so each takes the place of a Latin word of its size."""
    runs = sorted(["古代修建了長城", "米是一种谷物"], key=str.encode)
    stand_ins = [f"zz{number}".ljust(len(run.encode()), "q") for number, run in enumerate(runs)]
    pages = [article(f"P{n}", f"{run}。")._replace(index_text=stand_ins[n]) for n, run in enumerate(runs)]
    file = write_archive(tmp_path / "old.zim", pages, metadata={"Language": "zho"})
    data = file.read_bytes()[:-16]
    for stand_in, run in zip(stand_ins, runs, strict=True):
        data = data.replace(stand_in.encode(), run.encode())
    file.write_bytes(data + hashlib.md5(data).digest())
    return file


def test_a_chinese_index_without_ngrams_is_searched_inside_its_terms(old_chinese):
    found = open_library(old_chinese, **OWN_INDEX).search("长城")
    assert paths(found) == ["P0"]
    assert "part of its text is not indexed" in found.notes[0]


def test_a_small_archive_with_such_an_index_gets_one_of_ours(old_chinese):
    found = open_library(old_chinese).search("谷物")
    assert (paths(found), found.notes) == (["P1"], [])
