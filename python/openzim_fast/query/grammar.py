"""Which command does an English sentence spell, if any?

Every pattern is anchored, and no two unbounded parts compete, so matching takes linear time.
"""

import re
from typing import Literal, NamedTuple

Intent = Literal[
    "list_files", "metadata", "main_page", "list_namespaces", "browse", "walk_namespace", "search",
    "filtered_search", "search_all", "find_by_title", "suggestions", "tell_me_about", "get_article",
    "get_zim_entries", "summary", "toc", "structure", "get_section", "links", "inbound_links", "related",
    "binary", "help",
]  # fmt: skip
SEARCHES = ("search", "filtered_search", "search_all")
_WITHOUT_SUBJECT = ("help", "list_files", "metadata", "main_page", "list_namespaces", "browse", "walk_namespace")


class Request(NamedTuple):
    intent: Intent
    text: str
    """The sentence, without politeness."""
    subject: str = ""
    section: str = ""
    joint: str = ""
    """The word between the section and the subject."""
    link_kind: str = "internal"
    namespace: str = ""
    content_type: str = ""
    archive: str = ""
    asks_if: tuple[str, ...] = ()
    """The codes of the errors after which the words are taken for a question, as "get rid of fleas" is."""
    reads_as_words: bool = False
    """Whether it is a question unless its whole subject is a title, as "links in the food chain" is."""

    @property
    def may_be_words(self) -> bool:
        return bool(self.asks_if) and self.intent not in (*SEARCHES, *_WITHOUT_SUBJECT)

    @property
    def is_complete(self) -> bool:
        return bool(self.subject) or self.intent in _WITHOUT_SUBJECT


_SHOW = r"(?:(?:show|list|get|give|display|fetch|find|extract|read|open|view)(?: me)? |what(?: is| are|'s) (?=the ))?(?:all )?(?:the )?"
_PAGE = r"(?:article|page|entry)"
_PAGES = r"(?:articles|pages|entries)"
_ARCHIVE = r"(?:zim files?|zim archives?|zims?|archives?|files?)"
_SUBJECT = rf"(?: (?:the {_PAGE} |{_PAGE} )?(?P<subject>.+))?"
_SEARCH = r"(?:search(?: for)?|look for|look up|find|query)"
_EVERYWHERE = rf"(?:(?:in |across )?(?:all|every)(?: the)? {_ARCHIVE}|everywhere|everything)"
_NAMESPACE = r"(?:namespace(?: (?P<namespace>\S{1,20}))?|(?P<namespace_2>\S) namespace)"
_IN_NAMESPACE = r" (?:in|within) (?:the )?namespace (?P<namespace>\S{1,20})"
_OF_TYPE = r" (?:in|within|with|of|and) (?:content[ _-])?type (?P<content_type>[\w.+-]{1,40}/[\w.+*-]{1,60})"
_IN_ARCHIVE = r"(?: (?:in|of|for|from) (?:this |the )?(?:" + _ARCHIVE + r"|(?P<archive>\S{1,200})))?"

# In order of precedence.
_COMMANDS: tuple[tuple[Intent, str], ...] = (
    ("help", r"help|try again|again|retry|continue|more|go on|next(?: page)?|ok(?:ay)?|yes|no|hi|hello|thanks|thank you|what can you do"),
    ("list_files", rf"{_SHOW}(?:available |loaded )?(?:zim files|zim archives|zims|archives|files)(?: available| loaded)?"),
    ("list_files", rf"(?:what|which) {_ARCHIVE} (?:are there|are available|are loaded|do you have|exist)"),
    ("metadata", rf"{_SHOW}(?:archive |zim )?metadata(?: (?:for|of|about|from|on) (?:(?:this|the) {_ARCHIVE}|(?P<archive>.+)))?"),
    ("metadata", rf"{_SHOW}(?:details|info|information) (?:about|on|of|for) (?:(?:this|the) {_ARCHIVE}|(?P<archive>\S{{1,200}}\.zim))"),
    ("main_page", rf"(?:go to (?:the )?|{_SHOW})(?:main|home|start|front|landing) ?page{_IN_ARCHIVE}"),
    ("list_namespaces", rf"(?:{_SHOW}|what |which )namespaces(?: exist| are there| are available)?{_IN_ARCHIVE}"),
    ("walk_namespace", rf"(?:walk|enumerate|iterate)(?: through| over)? (?:the )?{_NAMESPACE}{_IN_ARCHIVE}"),
    ("browse", rf"(?:browse|explore|list|show)(?: (?:all )?{_PAGES} in)? (?:the )?{_NAMESPACE}{_IN_ARCHIVE}"),
    ("browse", rf"(?:browse|(?:browse|list) (?:all )?(?:the )?{_PAGES}){_IN_ARCHIVE}"),
    ("suggestions", r"(?:autocomplete|(?:show |get )?suggestions? for|suggest titles for|(?:titles|articles|pages) starting with)(?: (?P<subject>.+))?"),
    ("find_by_title", rf"(?:find|locate|look up) (?:an? |the )?{_PAGE} (?:named|titled|called)(?: (?P<subject>.+))?"),
    ("find_by_title", r"(?:what(?:'s| is) the path for|path for|find by title)(?: (?P<subject>.+))?"),
    ("inbound_links", rf"{_SHOW}(?:backlinks|(?:inbound|incoming) links) (?:to|for|of){_SUBJECT}"),
    ("inbound_links", rf"(?:{_SHOW}|what |which )(?:{_PAGES} (?:that )?)?link(?:s|ing)? (?:to|here:?){_SUBJECT}"),
    ("related", rf"(?:{_SHOW}(?:{_PAGES} )?related(?: {_PAGES})? (?:to|for)|what links from){_SUBJECT}"),
    ("links", rf"{_SHOW}(?:outbound |outgoing )?(?:(?P<link_kind>internal|external|media) )?links (?:from|in|of|on|for){_SUBJECT}"),
    ("links", rf"{_SHOW}references (?:in|from|of){_SUBJECT}"),
    ("get_section", rf"{_SHOW}section (?P<section>.{{1,200}}?) (?P<joint>of|in|from){_SUBJECT}"),
    ("get_section", rf"{_SHOW}(?P<section>.{{1,100}}?) section (?:of|in|from){_SUBJECT}"),
    ("toc", rf"{_SHOW}(?:toc|table of contents)(?: (?:of|for|in))?{_SUBJECT}"),
    ("toc", rf"{_SHOW}contents (?:of|for){_SUBJECT}"),
    ("structure", r"(?:what|which) sections (?:does|do) (?P<subject>.{1,300}) have"),
    ("structure", rf"(?!what\S* (?:is )?the structure){_SHOW}(?:outline|structure|headings|sections) (?:of|for|in){_SUBJECT}"),
    ("summary", rf"(?:summari[sz]e|{_SHOW}(?:an? )?(?:brief |short )?(?:summary|overview) (?:of|for)){_SUBJECT}"),
    ("binary", r"(?:(?:get|fetch|show|download|extract)(?: me)? )?(?:the )?(?:raw data|binary(?: data| content)?) (?:of|for|from)(?: (?P<subject>.+))?"),
    ("binary", r"(?:get|fetch|show|download|extract)(?: me)? (?:the )?(?:image|picture|photo|binary|file|pdf|audio|video) (?P<subject>.{1,500}\.\w{2,5})"),
    ("get_zim_entries", rf"(?:get|fetch|read|open|show) (?:the )?{_PAGES}:?(?! (?:about|on|with|that) )(?: (?P<subject>.+))?"),
    ("get_article", rf"(?:get|fetch|read|open|show|display|view)(?: me)? (?:the )?(?:full )?{_PAGE}(?: (?:about|on|for|named|titled|called))?(?: (?P<subject>.+))?"),
    ("search_all", rf"{_SEARCH} {_EVERYWHERE} for(?: (?P<subject>.+))?"),
    ("search_all", rf"{_SEARCH} (?P<subject>.{{1,300}}?) {_EVERYWHERE}"),
    ("filtered_search", rf"{_SEARCH} (?P<subject>.{{1,300}}?){_IN_NAMESPACE}(?:{_OF_TYPE})?"),
    ("filtered_search", rf"{_SEARCH} (?P<subject>.{{1,300}}?){_OF_TYPE}(?:{_IN_NAMESPACE})?"),
    ("search", rf"(?:(?:{_SEARCH}|get|show|list)(?: me)? {_PAGES} (?:about|on|with)|{_SEARCH}(?! out ))(?: (?P<subject>.+))?"),
    ("get_article", r"(?:get|fetch|read|open) (?P<subject>.+)"),
)  # fmt: skip
# Compiling them all takes longer than answering, so a sentence must first hold one of their words.
_CUES = frozenset(
    """help try again retry continue more go next ok okay yes no hi hello thanks thank you zim zims archive archives
    file files metadata details info information page homepage mainpage namespace namespaces browse list autocomplete
    suggestion suggestions suggest starting find locate look path backlinks link links linking related references section
    toc contents outline structure headings sections summarize summarise summary overview raw binary get fetch show
    download extract read open display view search query""".split()  # noqa: SIM905
)
# Nobody words a question in these ways, so a name that leads nowhere gets advice.
_ONLY_A_COMMAND = re.compile(
    rf"{_SHOW}(?:(?:full )?articles?|toc|backlinks|autocomplete|titles starting|namespaces$"
    r"|(?:(?:in|out)(?:bound|going|coming) |internal |external |media )links|links from)\b"
    rf"|(?:browse|walk|enumerate|iterate|explore|locate)\b.*(?:namespace|{_PAGE})|(?:what|which) (?:{_PAGES}|links|sections)"
    rf"|.*(?:\.\w{{3,4}}|\bthe {_PAGE} .+|\b{_PAGE} (?:named|titled|called) .+)$",
    re.IGNORECASE,
)
# These are about a thing, not about its page. "the" in lowercase belongs to the sentence.
_PLAIN_ENGLISH = re.compile(
    r"(?i:(?:what (?:is|are) )?(?:the )?(?:links (?:in|of|on)|(?:references|contents|structure|sections) \w+)) (?:the|an?) (?!article|page|entry)"
)
# "find ash clouds" lists pages, and "find the last word of a line" asks how. "get" and "read" are alike.
_TASK = re.compile(
    rf"(?:find|query|get|read|open|fetch) (?!(?:me |the |an? |all )?(?:{_PAGES}|{_PAGE})\b|.* OR |.*\w:\S)"
    r"(?=(?:\S+ ){3})(?:.* )?(?:the|an?|all|of|in|from|to|into|with|without|that|which|if|by|and|for) ",
    re.IGNORECASE,
)
_NAMES_A_SECTION = re.compile(rf"{_SHOW}section |(?:show|get|give|read|open|fetch|display|view)\b", re.IGNORECASE)
_FRAME = re.compile(
    r"(?:tell me(?: (?:more|all|something|everything))? about|(?:what|who)(?: is| are| was| were|'s)|explain|describe|define"
    r"|(?:give me |show me |get |find )?(?:info|information|facts|details) (?:on|about)|(?:know|learn|find out)(?: more)? about"
    r"|what do you know about|about|compare|show me)(?: (?P<subject>.+))?",
    re.IGNORECASE,
)


def _trim(text: str | None) -> str:
    text = (text or "").strip()
    is_wrapped = len(text) > 2 and text[0] + text[-1] in ('""', "''", "“”", "``") and text[0] not in text[1:-1]
    return text[1:-1] if is_wrapped else text


def is_question(text: str) -> bool:
    return text.lower().startswith(("what is", "what are", "what's the"))


def is_task(text: str) -> bool:
    return bool(_TASK.match(text))


def _asks_if(intent: Intent, text: str) -> tuple[str, ...]:
    missing = ("entry_not_found", "unknown_archive", "invalid_argument")
    if is_question(text):
        return (*missing, "section_not_found")
    if _ONLY_A_COMMAND.match(text):
        return ()
    # "section Orbit of Moon" wants to hear what sections there are. "cross section of Earth" does not.
    return missing if intent != "get_section" or _NAMES_A_SECTION.match(text) else (*missing, "section_not_found")


def command(text: str) -> Request | None:
    if _CUES.isdisjoint(text.lower().split()):
        return None
    for intent, pattern in _COMMANDS:
        if found := re.fullmatch(pattern, text, re.IGNORECASE):
            groups = found.groupdict("")
            subject = groups.get("subject", "")
            return Request(
                intent,
                text,
                # In a search, quotes ask for a phrase.
                subject=subject if intent in SEARCHES else _trim(subject),
                section=_trim(groups.get("section", "").strip("[]")),
                joint=groups.get("joint", ""),
                link_kind=groups.get("link_kind", "").lower() or "internal",
                namespace=_trim(groups.get("namespace") or groups.get("namespace_2")),
                content_type=groups.get("content_type", ""),
                archive=_trim(groups.get("archive")),
                asks_if=_asks_if(intent, text),
                reads_as_words=bool(_PLAIN_ENGLISH.match(text) or (intent == "search" and is_task(text))),
            )
    return None


def framed(text: str) -> str | None:
    """The X of "tell me about X" and "what is X". Empty if X is missing."""
    found = _FRAME.fullmatch(text)
    return _trim(found["subject"]) if found else None
