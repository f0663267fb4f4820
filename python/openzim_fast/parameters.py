"""Every tuned number of retrieval, with how it was set. The scorer's own are in rust/core/src/rank.

"By trial" means that other values were tried on the question sets. "By judgement" means that none were.
 `Library` takes another `Parameters` for an ablation; see eval/ablate.py.
"""

from msgspec import Struct, field


class Postings(Struct, frozen=True, forbid_unknown_fields=True):
    """BM25 over an archive's own index. All by trial, also on `big_nq`."""

    k1: float = 2.0
    b: float = 0.9
    """High, as a long page holds every word somewhere."""
    presence: float = 0.3
    """The share of a word's weight that a page gets for having it at all."""
    shortest: float = 400
    """In words. A shorter page counts as this long, or as average if that is less, so that stubs do not win."""
    weight_power: float = 1
    """Of the words' fitted weights."""
    score_sharpness: float = 4
    """The power to which a page's score, from 0 to 1, is raised."""
    site_credit: float = 0.5
    """How much of its weight a word in the archive's own name adds to every page. By judgement."""
    option_words_weight: float = 0.2
    """For each of the words that a question about an option implies. By judgement."""
    clusters_per_page: float = 2 / 3
    """Inflating clusters is half of a question's time. Where each page has its own, fewer pages give as many hits."""

    @property
    def bm25(self) -> tuple[float, float, float, float]:
        return self.k1, self.b, self.presence, self.shortest


class ArchiveFit(Struct, frozen=True, forbid_unknown_fields=True):
    """Which archives a question is for. All by trial, with every shared archive loaded."""

    smoothing: float = 0.1
    subject_weight: float = 1.05
    """For the likelihood of the words that carry meaning."""
    phrasing_smoothing: float = 0.3
    phrasing_weight: float = 1.2
    """For that of the stop words."""
    held_weight: float = 3.0
    """For the share of the words that an archive has at all."""
    size_weight: float = 2.3
    ample_pages: int = 3000
    """More pages than this add little to an archive's chance, so that Wikipedia does not drown a manual."""
    name_weight: float = 4.0
    """For a question that has a word of an archive's name."""
    most: int = 5
    least: float = 0.01
    """An archive takes part if it fits at least this well, relative to the best one."""
    power: float = 0.5
    """Pages are chosen by their scores times this power of their archives' fits."""
    levelling: float = 1.0
    """And over this power of their archives' best scores, as a large archive has some page for any words."""


class Models(Struct, frozen=True, forbid_unknown_fields=True):
    """For a question, with the `reranker` extra. All by trial."""

    pages: int = 24
    """A model can use a wider net, and next to its own time the reading costs little."""
    settled_confidence: float = 0.97
    """From this lexical confidence on, no model runs."""
    same_page_before: float = 0.2
    same_page_after: float = 0.35
    """In place of `same_page_penalty`: in choosing what the models read, and in ordering what they have read."""
    quick_spans: int = 44
    reach: float = 5.0
    """A span that is this far behind in the mix is not read."""
    longest_for_prose: int = 10
    """In words that carry meaning."""
    manual_share: float = 0.1
    """A page with so much of it in definitions is a manual's."""
    promising_logit: float = 0.0
    """If the quick cross-encoder's best is lower, the embedder runs in place of the careful one."""
    careful_spans: int = 15
    careful_alone: int = 10
    """For a cross-encoder that no quick one goes before, and that is larger."""
    embedded_spans: int = 28
    embedded_after_quick: int = 10
    embedded_leads: int = 6
    nearest_chunks: int = 40
    nearest_pages: int = 12
    """What the vectors are asked for, and how many of their pages are read beside those that words find."""
    proposed_chunks: int = 20
    trusted_for_facts: float = 0.49
    """In place of the one below. The models make wrong passages look better too."""


class Parameters(Struct, frozen=True, forbid_unknown_fields=True):
    # Words and archives, by judgement.
    most_counted_words: int = 120
    most_words: int = 32
    """The heaviest of those are looked for."""
    archive_fit: ArchiveFit = ArchiveFit()

    # Retrievers.
    pages: int = 18
    """How many pages they aim for. By trial: 80 gave no clear gain."""
    title_only_pages: int = 6
    """Further places for archives that have no index, beside those that do. By judgement."""
    retriever_weights: dict[str, float] = field(
        default_factory=lambda: {
            # These three by trial, with both kinds of archive loaded.
            "postings": 12.0,
            "passage_index": 6.0,
            "rarest_words": 6.0,
            # By trial.
            "mentions": 2.0,
            # More than any other retriever, feature or model can add up to.
            "exact_title": 50.0,
        }
    )
    """What a retriever's scores are multiplied by in fusion. The default is 1, and 0 turns it off."""
    postings: Postings = Postings()
    passages_per_page: int = 3
    """The passage index is asked for this many passages for each page that is wanted. By trial."""
    whole_page_weight: float = 0.3
    """In the passage index, what a whole page's score counts against its best passage's. By trial."""
    score_sharpness: float = 3
    """The power to which its scores are raised, as shares of the best. By trial."""
    most_mentions: int = 3
    """Pages that the question names, on top of `pages`. By trial."""
    title_words: int = 8
    titles_per_word: int = 3
    """In an archive without an index, how many words are looked for, and in how many titles each. By judgement."""

    # Scoring and reranking.
    fitted_folder: str | None = None
    """In place of the models in openzim_fast/fitted, as for cross-validation."""
    same_page_penalty: float = 0.5
    """For each better span of the same page, so that one page does not fill the reply. By trial."""
    length_penalty: float = 1.0
    """For the logarithm of how many times longer than a window a span is. By trial."""
    reranked_hits: int = 20
    """A search's first hits, whatever its page, so that pages never overlap. By judgement."""
    hit_rank_penalty: float = 0.1
    """In logits, for each place down a search's list. By judgement."""
    careful_hits: int = 16
    """How many of those the careful cross-encoder reads. By judgement."""
    models: Models = Models()

    # What is shown. All by trial.
    trusted_confidence: float = 0.175
    """Under this, an answer is weak."""
    trusted_for_facts: float = 0.41
    """In its place where a date, a number or a name is asked for, as a wrong one looks just like a right one."""
    least_confidence: float = 0.01
    """Under this, the words that were not found stand in place of the passages."""
    stated_confidence: float = 0.9
    """Where a page that the question names has a row or a section for what is asked. By judgement."""
    good_margin: float = 9.0
    """A span that scores this much less than the best is left out."""
    margin_step: float = 0.4
    """The margin narrows by this for each span before it, as a reader's patience does."""
    most_good_spans: int = 14
    weak_passages: int = 7

    def weight_of(self, retriever: str) -> float:
        return self.retriever_weights.get(retriever, 1.0)
