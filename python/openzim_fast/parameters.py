"""Every tuned number of retrieval, with how it was set. The scorer's own are in rust/core/src/rank.

"By trial" means that other values were tried on the tuning halves of `nq` and `xquad`. "By judgement" means
that none were. `Library` takes another `Parameters` for an ablation; see eval/ablate.py.
"""

from msgspec import Struct, field


class Subsets(Struct, frozen=True, forbid_unknown_fields=True):
    """For the retriever that imitates an OR query with libzim's AND queries. All by trial."""

    words: int = 8
    """It uses this many of the question's rarest words: all of them, and all but one."""
    paired_words: int = 4
    """Every pair of this many is a query too."""
    tripled_words: int = 6
    single_words: int = 2
    """So is each of this many alone, and each rare word."""
    rare_share: float = 0.02
    """A word is rare on up to this share of the pages, or up to `rare_pages` of them."""
    rare_pages: int = 50
    common_pages: int = 100_000
    """A query whose rarest word is on more pages is skipped: ranking them takes 10 ms, and says little."""
    depth: int = 40
    long_query_words: int = 4
    """A query of this many words is ranked twice as deep."""
    # Reciprocal rank fusion (Cormack et al. 2009): a page at rank r of a query gains `gain / (r + damping)`.
    single_word_gain: float = 20
    single_word_damping: int = 60
    several_words_gain: float = 8
    several_words_damping: int = 3
    short_page_share: float = 1 / 3
    """Of the places. The index favours long pages, which hold every word somewhere."""
    size_penalty: float = 0.25
    """What a short page's coverage loses for each unit of the logarithm of its size."""
    most_sized: int = 300
    most_clusters: int = 64
    """Reading a page's size costs one disk read and decompressing its cluster's header."""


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
            # Its best page scores 1, and that of `subsets` about 6. By trial, with both kinds of archive loaded.
            "passage_index": 6.0,
            # By trial.
            "mentions": 2.0,
            # More than any other retriever, feature or model can add up to.
            "exact_title": 50.0,
        }
    )
    """What a retriever's scores are multiplied by in fusion. The default is 1, and 0 turns it off."""
    subsets: Subsets = Subsets()
    passages_per_page: int = 3
    """The passage index is asked for this many passages for each page that is wanted. By trial."""
    whole_page_weight: float = 0.3
    """In the passage index, what a whole page's score counts against its best passage's. By trial."""
    score_sharpness: float = 3
    """The power to which its scores are raised, as shares of the best. By trial."""
    most_mentions: int = 3
    """Pages that the question names, on top of `pages`. By judgement."""
    titles_per_word: int = 3
    """In an archive without an index. By judgement."""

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
