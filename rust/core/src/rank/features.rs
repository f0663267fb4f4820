//! The features of a span. A "share" is of the question's weight, from 0 to 1: of its subject weights
//! for a page, and of its focus weights for a window.
//!
//! To add one, give it a line here and a value in `scoring.rs` or `details.rs`, then run `eval/fit.py`.

use crate::fitted::features;

features! {
    /// What is cheap enough to work out for every window.
    Features {
        /// Of the span's own words (Robertson & Zaragoza 2009).
        bm25,
        /// The share that the span holds, with its term, its headings, its title and its site's name.
        coverage,
        /// As `coverage` and `opening_coverage`, where a related word will do.
        related_coverage,
        related_opening,
        /// As `coverage` and `bm25`, with the subject weights.
        subject_coverage,
        subject_bm25,
        /// The share in its first sentence and the title.
        opening_coverage,
        /// As `coverage`, with the rest of its paragraph.
        paragraph_coverage,
        /// The share in its words, each counting less the more often the page has it.
        rare_on_page,
        /// The share in words that follow one another as they do in the question.
        adjacent_words,
        /// The share in words that stand near another of the question's.
        nearby_words,
        /// The share in its headings or column names, and not in the title.
        heading,
        /// The share in the term that it defines.
        term,
        /// The share of the question's symbols that its term or its heading defines.
        defines_symbol,
        /// Whether it opens a page that the question names.
        lead,
        /// Falls with the amount of prose before it.
        earliness,
        /// Whether it opens a definition.
        opens_definition,
        in_definition,
        /// Whether it holds the date, number or name that is asked for.
        answer_kind,
        /// Whether it is a table's row or an infobox's.
        tabular,
        listed,
        code,
        /// Whether it is a caption, a note or a comment.
        aside,
        /// How much of its first block is the text of links.
        linked,
        /// How nearly it fills a window.
        length,
        /// The logarithm of how many times longer than a window it is.
        excess_length,

        // The rest are the same for a whole page.

        /// The share in the title.
        title_coverage,
        /// How much of the title the question has.
        title_asked,
        /// The share in the phrase by which the question names the page.
        named,
        /// The logarithm of how well its archive fits the question.
        archive_fit,
        /// How highly the retrievers ranked the page.
        page_prior,
        page_bm25,
        /// The share that the page holds at all.
        page_coverage,
        /// The logarithm of the page's length.
        page_length,
    }
}

features! {
    /// What is worked out only for the best windows. A "gap" is to the best of them, so it is 0 or less.
    Details {
        first_pass_gap,
        /// To the best window of its own page.
        gap_on_page,
        bm25_gap,
        page_bm25_gap,
        title_gap,
        /// The share of the question's pairs of neighbouring words that its page has, stop words too.
        page_pairs,
        /// The logarithm of the length of the longest run of words that it has in common with the question.
        phrase,
        /// As `coverage`, where a word also counts if another starts like it.
        loose_coverage,
        /// How many of the title's runs of three letters the question has, which forgives misspellings.
        title_letters,
        /// How many of those of the question's first sentence the title has.
        opening_letters,
        /// The logarithm of the number of the title's words that the question lacks.
        title_extra,
        /// How many of the letters of its term's or its heading's name are the starts of the question's words.
        name_asked,
        /// The share in words whose starts are in that name.
        name_coverage,
        /// The share of the question's symbols that it has as they were typed.
        has_symbol,
        /// How strongly other good windows agree with a name, date or number in it.
        agreement,
        /// The logarithm of the number of names in it that the question does not have.
        new_names,
        /// How strongly they agree with its page's title, which may be the answer.
        title_agreement,
        /// The logarithm of the number of links to its section or definition, in the pages that were read.
        links_to_place,
        /// Of those to any place on its page, in the other pages.
        links_to_page,
        /// Whether it has a name of several words, such as a person's, that the question lacks.
        full_name,
        /// Whether its heading has a relative of one of the question's words.
        related_heading,
        /// How near a word of the expected kind stands to the question's words.
        answer_nearness,
        /// The share of the question's condition that its definition or its paragraph lacks, even in related words.
        lacks_condition,
        opens_paragraph,
        opens_section,
        in_lead_section,
        /// Whether it starts with a word such as "it".
        refers_back,
        /// How much of its page is definitions, as most of a reference manual's is.
        reference_page,

        // The rest are the same for a whole question, and let the trees weigh the others by its kind.

        /// The logarithm of the number of its words.
        question_length,
        asks_fact,
        asks_name,
        asks_steps,
    }
}

/// Those of [`Features`], and then those of [`Details`].
pub fn feature_names() -> Vec<&'static str> {
    [Features::NAMES, Details::NAMES].concat()
}
