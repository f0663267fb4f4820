"""Every tuned number of retrieval, with how it was set. The scorer's own are in rust/core/src/rank.

"By trial" means that other values were tried on the tuning halves of `nq` and `xquad`. "By judgement" means
that none were. `Library` takes another `Parameters` for an ablation; see eval/ablate.py.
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
    weight_power: float = 2
    """The scorer's weights are the square roots of BM25's."""
    score_sharpness: float = 4
    """The power to which a page's score, from 0 to 1, is raised."""
    clusters_per_page: float = 2 / 3
    """Inflating clusters is half of a question's time. Where each page has its own, fewer pages give as many hits."""

    @property
    def bm25(self) -> tuple[float, float, float, float]:
        return self.k1, self.b, self.presence, self.shortest


class Parameters(Struct, frozen=True, forbid_unknown_fields=True):
    # Words and archives, by judgement.
    most_words: int = 48
    most_archives: int = 5
    least_archive_fit: float = 0.6
    """An archive takes part if it fits the question at least this well, relative to the best one."""
    word_presence_weight: float = 3
    """In an archive's fit, having a word at all counts this many times as much as having most of its uses."""

    # Retrievers.
    pages: int = 18
    """How many pages they aim for. By trial: 80 gave no clear gain."""
    pages_with_model: int = 30
    """By trial. A model can use a wider net, and next to its own time the reading costs little."""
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
    most_mentions: int = 2
    """Pages that the question names, on top of `pages`. By trial."""
    title_words: int = 8
    titles_per_word: int = 3
    """In an archive without an index, how many words are looked for, and in how many titles each. By judgement."""

    # Scoring and reranking.
    feature_weights: dict[str, float] = field(default_factory=dict)
    """In place of those in rust/core/src/rank/features.rs."""
    reranked_passages: int = 40
    """By trial, from 24 to 128."""
    reranked_hits: int = 20
    """A search's first hits, whatever its page, so that pages never overlap. By judgement."""
    hit_rank_penalty: float = 0.1
    """In logits, for each place down a search's list. By judgement."""
    lexical_weight: float = 1.0
    """How much of the lexical score stays beside a model's logit. By trial."""
    english_pools: tuple[int, int] = (40, 16)
    """How many texts TinyBERT scores, and then MiniLM. By trial; 0 leaves a model out."""
    multilingual_pool: int = 10
    own_model_pool: int = 16

    # Confidence, by trial.
    judged_passages: int = 3
    least_coverage: float = 0.2
    """The share of the question that one of the best passages must hold for any to be shown."""
    trusted_coverage: float = 0.67
    trusted_logit: float = -1.0

    def weight_of(self, retriever: str) -> float:
        return self.retriever_weights.get(retriever, 1.0)
