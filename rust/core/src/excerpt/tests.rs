use super::*;
use crate::rank::tests::{PIECES, contender, spans};
use proptest::prelude::*;

/// More than a window holds.
const ASIDE: &str = "Nothing else in this long sentence is of any use to anyone, though it goes on and on, well past \
                     the point at which a reader would have stopped, and then on for a few more words than that, \
                     and for a few more again.";

fn best(question: &str, title: &str, html: &str, reach: Reach) -> String {
    Excerpt::new(&spans(question, &[contender(title, html)])[0], reach).text()
}

#[test]
fn a_row_brings_its_header() {
    let table = "<table><tr><th>Peak<th>Height<tr><td>Tor<td>950</table>";
    assert_eq!(best("tor", "T", table, Reach::Context), "| Peak | Height |\n|-|-|\n| Tor | 950 |");
}

#[test]
fn a_description_brings_its_term() {
    let html = format!("<dl><dt>-f<dt>--force<dd><p>{ASIDE}<p>It overwrites files.</dl>");
    assert_eq!(best("overwrite files", "T", &html, Reach::Context), "-f, --force\nIt overwrites files.");
}

#[test]
fn a_sentence_brings_the_one_that_says_what_its_paragraph_is_about() {
    let html = format!("<p>Her sister ship hit a mine. {ASIDE} Thirty people drowned.");
    let shown = best("people drowned on the Aurora", "Aurora", &html, Reach::Context);
    assert_eq!(shown, "Her sister ship hit a mine. … Thirty people drowned.");
}

#[test]
fn a_step_comes_with_its_whole_procedure_if_there_is_room() {
    let html = format!("<p>To mend it:<ol><li>Lift the lid.<li>{ASIDE}<li>Turn the valve. {ASIDE}<li>Close it.</ol>");
    let whole = best("turn the valve", "T", &html, Reach::Whole(2000));
    assert!(
        whole.starts_with("To mend it:") && whole.contains("1. Lift") && whole.ends_with("4. Close it."),
        "{whole}"
    );
    let cut = best("lift the lid", "T", &html, Reach::Whole(300));
    assert!(cut.ends_with("again.\n…") && !cut.contains("valve"), "{cut}");
}

#[test]
fn prose_comes_with_the_code_that_it_leads_into() {
    let html =
        format!("<p>Give the host a fixed address. {ASIDE}<pre>iface eth0\naddress 10.0.0.2</pre><h2>Next</h2><p>No.");
    let shown = best("host fixed", "T", &html, Reach::Whole(2000));
    assert!(shown.ends_with("```\niface eth0\naddress 10.0.0.2\n```"), "{shown}");
}

#[test]
fn a_definition_stops_before_its_members() {
    let html =
        format!("<dl><dt id=Oven>class Oven<dd><p>Bakes.<p>{ASIDE}<dl><dt id=Oven.heat>heat()<dd>Warms.</dl></dl>");
    let shown = best("oven bakes", "T", &html, Reach::Whole(2000));
    assert!(shown.ends_with("again.") && !shown.contains("heat"), "{shown}");
}

#[test]
fn spans_of_one_paragraph_become_one_excerpt() {
    let html = format!("<p>Ice floats. {ASIDE} {ASIDE} Ice melts.<h2>Use</h2><p>Ice cools drinks.");
    let found: Vec<_> = spans("ice", &[contender("T", &html)]).into_iter().map(|span| (span, Reach::Context)).collect();
    assert_eq!((found.len(), excerpts(&found, found.len()).len(), excerpts(&found, 0).len()), (3, 2, 3));
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn every_span_is_shown_and_every_fence_is_closed(pieces in prop::collection::vec(PIECES, 0..120), room in 0..900usize) {
        let found = spans("when is ice rock -S", &[contender("Ice", &pieces.join(" "))]);
        let reaches = std::iter::once(Reach::Whole(room)).chain(std::iter::repeat(Reach::Context));
        let found: Vec<_> = found.into_iter().zip(reaches).collect();
        let shown = excerpts(&found, found.len());
        prop_assert!(found.iter().all(|(span, _)| shown.iter().any(|(_, excerpt)| excerpt.holds(span))));
        for (_, excerpt) in shown {
            prop_assert_eq!(excerpt.text().matches("```").count() % 2, 0, "{}", excerpt.text());
        }
    }
}
