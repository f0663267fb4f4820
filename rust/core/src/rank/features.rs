//! The features of a span, and their weights.
//!
//! To add one, give it a line here and a value in `scoring.rs`, then run `eval/fit.py` for the weights.

/// Makes the struct and the weights from one list, so that a name cannot part from its weight.
macro_rules! features {
    ($($(#[$doc:meta])* $name:ident: $weight:expr,)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct Features {
            $($(#[$doc])* pub $name: f32,)*
        }

        pub const WEIGHTS: Features = Features { $($name: $weight,)* };

        impl Features {
            pub fn dot(&self, weights: &Features) -> f32 {
                0.0 $(+ self.$name * weights.$name)*
            }

            pub fn named(&self) -> Vec<(&'static str, f32)> {
                vec![$((stringify!($name), self.$name),)*]
            }

            pub fn get_mut(&mut self, name: &str) -> Option<&mut f32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

// A "share" is of the question's weight, from 0 to 1. `eval/fit.py` fitted these weights on the tuning sets.
features! {
    /// Of the span's own words (Robertson & Zaragoza 2009).
    bm25: 2.25,
    /// The share that the span, its headings or its title holds.
    coverage: 2.08,
    /// The share in its best sentence and the title.
    sentence_coverage: 0.97,
    /// The share in its first sentence and the title.
    opening_coverage: 0.71,
    /// As `coverage`, with the rest of its paragraph.
    paragraph_coverage: 4.40,
    /// The share in its words, each counting less the more often the page has it.
    rare_on_page: 2.24,
    /// The share in words that follow one another as they do in the question.
    adjacent_words: 0.74,
    /// The share in words that stand near another of the question's.
    nearby_words: 0.33,
    /// The share in its headings or column names, and not in the title.
    heading: 0.70,
    /// The share in the title.
    title_coverage: 0.51,
    /// How much of the title the question has.
    title_asked: 1.20,
    /// How highly the retrievers ranked the page.
    page_prior: 0.80,
    page_bm25: 2.00,
    /// The logarithm of the page's length.
    page_length: -1.50,
    /// Whether it opens a page that the question names.
    lead: 0.50,
    /// Falls with the amount of prose before it.
    earliness: 1.70,
    /// Whether it holds the date, number or name that is asked for.
    answer_kind: 1.64,
    /// Whether it is a table's row or an infobox's.
    tabular: -0.43,
    /// Whether it is a list item or a caption.
    listed: 0.00,
    /// How nearly it fills a window.
    length: 0.48,

    // The rest depend on the other spans or on the retrievers. They are not fitted.

    /// How many better spans its page has, so that one page does not fill the reply. Set by trial.
    better_on_page: -0.3,
    /// Whether it is the question of a Q&A page, whose answer has taken its place. Set by judgement.
    restates_question: -0.6,
    /// Whether it is where the page that the question names states the attribute asked for.
    /// The weight is more than all other features and a model's score can add up to.
    stated: 50.0,
}
