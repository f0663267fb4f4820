use super::*;
use crate::text::Language;
use proptest::prelude::*;

fn scorer(question: &str) -> Scorer {
    let english = Language::get("en");
    let words = english.content_words(question).into_iter().map(|word| (word, 1.0)).collect();
    Scorer { words, expects: english.expects(question), weights: WEIGHTS }
}

fn contender(title: &str, html: &str, attribute: Option<&str>) -> Contender {
    Contender { page: Page::of_html(title, html), prior: 1.0, attribute: attribute.map(String::from) }
}

fn texts(question: &str, contenders: &[Contender]) -> Vec<String> {
    scorer(question).best_spans(contenders, 10).iter().map(Span::text).collect()
}

fn best_features(question: &str, title: &str, html: &str) -> Features {
    scorer(question).spans_of(&Page::of_html(title, html), 0.0, 1)[0].features
}

#[test]
fn coverage_counts_the_title_and_the_heading() {
    let features = best_features("lava cooling speed colour", "Lava", "<h2>Cooling</h2><p>Its speed varies.");
    assert_eq!((features.coverage, features.title_coverage, features.heading), (0.75, 0.25, 0.25));
}

#[test]
fn words_in_the_order_asked_are_adjacent_and_others_only_nearby() {
    let [ordered, reversed] =
        ["<p>Molten rock flows.", "<p>Rock is molten."].map(|html| best_features("molten rock", "T", html));
    assert_eq!((ordered.adjacent_words, ordered.nearby_words), (1.0, 1.0));
    assert_eq!((reversed.adjacent_words, reversed.nearby_words), (0.0, 1.0));
}

#[test]
fn a_question_of_when_prefers_a_date() {
    let pages =
        [contender("A", "<p>The bridge opened at last.", None), contender("B", "<p>The bridge opened in 1890.", None)];
    assert!(texts("when did the bridge open", &pages)[0].contains("1890"));
}

#[test]
fn a_row_brings_its_header() {
    let table = "<table><tr><th>Peak<th>Height<tr><td>Tor<td>950</table>";
    assert_eq!(texts("tor", &[contender("T", table, None)]), ["| Peak | Height |\n|-|-|\n| Tor | 950 |"]);
}

#[test]
fn a_copy_on_another_page_is_dropped() {
    let html = "<p>Glaciers carve deep valleys out of mountains.";
    assert_eq!(texts("glaciers", &[contender("A", html, None), contender("B", html, None)]).len(), 1);
}

#[test]
fn the_stated_attribute_outscores_any_prose() {
    let html = "<table class=infobox><tr><th colspan=2>Population<tr><th>City<td>3: 7<tr><th colspan=2>Area</table>\
                <p>The population of Berlin, its population, is young.<h2>Climate</h2><p>Warm.";
    let best = |attribute| texts("population of berlin", &[contender("Berlin", html, Some(attribute))]).remove(0);
    assert_eq!(best("population"), "- **Population**\n- City: 3: 7");
    assert_eq!(best("climate"), "Warm.");
    assert!(best("").starts_with("The population"));
}

#[test]
fn an_answer_takes_its_questions_place() {
    let html = "<div class=post><div class=score>1</div><p>Why is bread stale?</div><div class=post><p>Starch.</div>";
    assert_eq!(texts("stale bread", &[contender("Q", html, None)]), ["Starch.", "Why is bread stale?"]);
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn spans_are_sorted_apart_and_scored_by_their_features_alone(
        pieces in prop::collection::vec("ice|rock|is|1890|[a-z]{3,60}|\\. A|:|<p>|<li>|<h2>|</h2>|<pre>|</pre>", 0..120)
    ) {
        let spans = scorer("when is ice rock").best_spans(&[contender("Ice", &pieces.join(" "), None)], 50);
        for (number, span) in spans.iter().enumerate() {
            prop_assert_eq!(span.score, span.features.dot(&WEIGHTS));
            prop_assert!((0.0..=1.0).contains(&span.features.coverage));
            prop_assert!(spans[..number].iter().all(|better| better.score >= span.score && !better.overlaps(&span.sentences)));
        }
    }
}
