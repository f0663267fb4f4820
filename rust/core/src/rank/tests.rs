use super::*;
use crate::text::Language;
use proptest::prelude::*;

/// Plain weights, so that these tests do not change with each fitting.
fn models() -> Arc<Models> {
    let weights = [("coverage", 4.0), ("bm25", 1.0), ("answer_kind", 1.0), ("defines_symbol", 4.0), ("earliness", 0.1)];
    let weights = weights.map(|(name, weight)| (name.to_string(), weight));
    let model = |names: &[&str]| Model::new(names, &weights, Vec::new()).unwrap();
    Arc::new(Models { first_pass: model(Features::NAMES), ranker: model(&feature_names()) })
}

fn scorer(question: &str) -> Scorer {
    let question = Question::new(question, &Language::get("en"));
    let words = question.words.iter().map(|(word, _)| (word.clone(), 1.0, 1.0)).collect();
    Scorer::new(Arc::new(question), words, models())
}

pub fn contender(title: &str, html: &str) -> Contender {
    Contender::alone(Page::of_html(title, html))
}

pub fn spans(question: &str, contenders: &[Contender]) -> Vec<Span> {
    scorer(question).best_spans(contenders, Penalties::default(), 50)
}

fn texts(question: &str, contenders: &[Contender]) -> Vec<String> {
    spans(question, contenders).iter().map(|span| span.own_text().to_string()).collect()
}

fn best(question: &str, title: &str, html: &str) -> Span {
    spans(question, &[contender(title, html)]).remove(0)
}

#[test]
fn coverage_counts_the_title_and_the_heading() {
    let features = best("lava cooling speed colour", "Lava", "<h2>Cooling</h2><p>Its speed varies.").features;
    assert_eq!((features.coverage, features.title_coverage, features.heading), (0.75, 0.25, 0.25));
}

#[test]
fn a_related_word_counts_apart_from_the_word_itself() {
    let features = best("sailors died", "T", "<p>Ten sailors perished.").features;
    assert_eq!((features.coverage, features.related_coverage), (0.5, 1.0));
}

#[test]
fn words_in_the_order_asked_are_adjacent_and_others_only_nearby() {
    let [ordered, reversed] =
        ["<p>Molten rock flows.", "<p>Rock is molten."].map(|html| best("molten rock", "T", html).features);
    assert_eq!((ordered.adjacent_words, ordered.nearby_words), (1.0, 1.0));
    assert_eq!((reversed.adjacent_words, reversed.nearby_words), (0.0, 1.0));
}

#[test]
fn a_question_of_when_prefers_a_date() {
    let pages = [contender("A", "<p>The bridge opened at last."), contender("B", "<p>The bridge opened in 1890.")];
    assert!(texts("when did the bridge open", &pages)[0].contains("1890"));
}

#[test]
fn a_date_that_other_pages_give_too_has_their_agreement() {
    let pages = [
        contender("A", "<p>The bridge opened in 1890."),
        contender("B", "<p>Crowds came in 1890 to see it open, a fine bridge of iron."),
        contender("C", "<p>Another bridge was opened by the mayor in 1702."),
    ];
    for span in spans("when did the bridge open", &pages) {
        assert_eq!(span.details.agreement > 0.0, span.own_text().contains("1890"));
    }
}

#[test]
fn an_option_leads_to_its_definition_and_not_to_a_mention() {
    let html = "<p>Use -S or -s with care.<dl><dt>-s<dd>Be silent.<dt>-S<dd>Look for a string.</dl>";
    assert_eq!(texts("log -S", &[contender("log", html)])[0], "Look for a string.");
}

#[test]
fn a_span_that_ignores_the_condition_falls_behind() {
    let html =
        "<dl><dt>Wipe<dd>This will undo the last brew for good.<dt>Pour back<dd>An undo that retains the tea.</dl>";
    let best = |question| texts(question, &[contender("T", html)]).remove(0);
    assert!(best("undo the last brew").contains("for good"));
    assert!(best("undo the last brew but keep the tea").contains("retains"));
}

#[test]
fn a_copy_on_another_page_is_dropped() {
    let html = "<p>Glaciers carve deep valleys out of mountains.";
    assert_eq!(texts("glaciers", &[contender("A", html), contender("B", html)]).len(), 1);
}

#[test]
fn a_comparison_has_each_thing_before_more_of_one() {
    let named = |title, html| Contender { named: 0.5, ..contender(title, html) };
    let fast = "<p>A cheetah is fast.<h2>Hunt</h2><p>A fast cheetah trips its prey, unlike the slow ones.";
    let found =
        spans("compare how fast a cheetah and a lion are", &[named("Cheetah", fast), named("Lion", "<p>It roars.")]);
    assert_eq!(found.iter().map(|span| span.contender).collect::<Vec<_>>(), [0, 1, 0]);
}

#[test]
fn the_stated_attribute_outscores_any_prose() {
    let html = "<table class=infobox><tr><th colspan=2>Population<tr><th>City<td>3: 7<tr><th colspan=2>Area</table>\
                <p>The population of Berlin, its population, is young.<h2>Climate</h2><p>Warm.";
    let best = |attribute: &str| {
        let asked = Contender { attribute: Some(attribute.into()), ..contender("Berlin", html) };
        texts("population of berlin", &[asked]).remove(0)
    };
    assert_eq!(best("population"), "- **Population**\n- City: 3: 7");
    assert_eq!(best("climate"), "Warm.");
    assert!(best("").starts_with("The population"));
}

#[test]
fn an_answer_takes_its_questions_place() {
    let html = "<div class=post><div class=score>1</div><p>Why is bread stale?</div><div class=post><p>Starch.</div>";
    assert_eq!(texts("stale bread", &[contender("Q", html)]), ["Starch.", "Why is bread stale?"]);
}

pub const PIECES: &str = "ice|rock|is|1890|-S|[a-z]{3,60}|\\. A|:|<p>|<ol><li>|<li>|</ol>|<h2>|</h2>|<pre>|</pre>|<dl><dt>|<dt>|<dd>|</dl>|<table><tr><th>|<tr><td>|</table>";

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn spans_are_sorted_apart_and_scored_by_their_features_alone(pieces in prop::collection::vec(PIECES, 0..120)) {
        let found = spans("when is ice rock -S", &[contender("Ice", &pieces.join(" "))]);
        for (number, span) in found.iter().enumerate() {
            prop_assert_eq!(span.score, models().ranker.score(&span.values()));
            prop_assert!(span.values().iter().all(|value| value.is_finite()));
            prop_assert!(found[..number].iter().all(|better| better.score >= span.score && !better.overlaps(span)));
        }
    }
}
