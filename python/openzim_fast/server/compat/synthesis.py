"""The JSON of `synthesize=true`."""

from openzim_fast.render import fence, lines, markdown
from openzim_fast.results import Answer, Passage
from openzim_fast.server.compat.encoding import Fenced, Payload, optional, scored

_MOST_CONSIDERED = 3


def _quoted(passage: Passage) -> str:
    link = f"({passage.url})" if passage.url else ""
    return f"{passage.text}\n[cite: {passage.cite_id}]{link}"


def _citation(passage: Passage) -> Payload:
    return {
        "cite_id": passage.cite_id,
        "archive": passage.archive,
        "entry_path": passage.path,
        "title": passage.title,
        "section_id": passage.section_id or None,
        "section_title": passage.section_title or None,
    }


def _method(answer: Answer) -> str:
    """In openzim-mcp's words."""
    if answer.reranked:
        return "reranker"
    return "rrf_fusion" if len(answer.archives_searched) > 1 else "xapian_score"


def synthesis(answer: Answer, budget: int, *, compact: bool) -> Payload:
    """When `compact`, the passages are only in the text, and their scores move to the citations."""
    warning = markdown.warning(answer)
    quotes = markdown.fit(list(map(_quoted, answer.passages)), budget - len(warning) - fence.OVERHEAD - 1, "\n\n")
    text = Fenced(fence.Framed(warning, "\n\n".join(quotes)).text() if quotes else fence.inert(warning))
    shown, left_out = answer.passages[: len(quotes)], answer.passages[len(quotes) :]
    passages, citations = [], dict[str, Payload]()
    for rank, passage in enumerate(shown, 1):
        scores = {"rank": rank, "score": passage.score, **scored(passage.rerank_score)}
        passages.append({"cite_id": passage.cite_id, "text_markdown": passage.text, **scores})
        citations.setdefault(passage.cite_id, _citation(passage) | (scores if compact else {}))
    cited = {(passage.archive, passage.path) for passage in shown}
    uncited = [page for page in answer.considered if (page.archive, page.path) not in cited]
    return {
        "query": answer.query,
        "answer_markdown": text,
        "weak": answer.weak,
        "confidence": answer.confidence,
        "passages": [] if compact else passages,
        "citations": list(citations.values()),
        "archives_searched": answer.archives_searched,
        "fallback_used": _method(answer),
        "total_chars": len(text),
        "total_words": len(text.split()),
        "considered_articles": [
            {"archive": page.archive, "entry_path": page.path, "title": page.title}
            for page in uncited[:_MOST_CONSIDERED]
        ],
        "considered_sections": [
            {"section_id": passage.section_id, "title": lines.citation(passage)}
            for passage in left_out[:_MOST_CONSIDERED]
            if passage.section_id
        ],
        **optional(notes=answer.notes),
        "_meta": {"truncated": True, "hint": "Raise compact_budget for more."} if left_out else {},
    }
