use super::*;
use proptest::prelude::*;

fn parse(html: &str) -> Document {
    let preset = Preset::new(&[("infobox".into(), vec![".infobox".into()]), ("skip".into(), vec!["ul > .ad".into()])]);
    Document::from_html(html, "", &preset.unwrap()).unwrap()
}

#[test]
fn a_fact_keeps_its_label_and_value_apart() {
    let document = parse(
        "<table class=infobox><tr><th colspan=2>Area<tr><th>• Land: dry<td>5<td>6<tr><td>Motto: Onward<tr><td>A map</table>",
    );
    let facts: Vec<_> = document.facts.iter().map(|fact| (document.label(fact), document.value(fact))).collect();
    assert_eq!(facts, [("Area", ""), ("Area, Land: dry", "5; 6"), ("Motto", "Onward")]);
}

#[test]
fn markdown_says_where_its_tables_rows_are() {
    let document = parse("<p>Été <a href=x>là</a><table><tr><th>A<th>B<tr><td>é<td>2<tr><td>3<td>4</table><p>End");
    let markdown = document.markdown(&document.blocks, Some("page"));
    let [table] = &markdown.tables[..] else { panic!("there is one table") };
    let rows: String = markdown.text.chars().take(table.range.end).skip(table.range.start).collect();
    assert_eq!((&*table.header, &*rows), ("| A | B |\n|-|-|", "| é | 2 |\n| 3 | 4 |"));
}

#[test]
fn sections_form_a_tree_with_distinct_ids() {
    let document = parse("<p>x<h2>A</h2><h4>B</h4><h3>A</h3><h2 id=c>C</h2>");
    let tree: Vec<_> = document.sections.iter().skip(1).map(|section| (&*section.id, section.parent)).collect();
    assert_eq!(tree, [("A", 0), ("B", 1), ("A_2", 1), ("c", 0)]);
}

#[test]
fn a_child_selector_asks_for_the_parent_itself() {
    assert_eq!(parse("<ul><li class=ad>a<li><b class=ad>b</b></ul>").text, "- b");
}

const TAGS: &str = "</?(p|b|a href=x|sup|sub|s|code|pre|ol reversed|li|h2|br|img src=i alt=é|table|table class=infobox\
                    |tr|td rowspan=2|th|math|mfrac|nav|button|span hidden|div role=tabpanel)>|[é1/ \\[\\]]{1,3}";

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn every_view_of_any_tag_soup_is_consistent(pieces in prop::collection::vec(TAGS, 0..60)) {
        let document = parse(&pieces.concat());
        prop_assert!(document.blocks.windows(2).all(|pair| pair[0].range.end < pair[1].range.start));
        prop_assert_eq!(&document.markdown(&document.blocks, None).text, &document.text);
        prop_assert!(document.markdown(&document.blocks, Some("page")).text.len() >= document.text.len());
        for fact in &document.facts {
            let row = document.block_text(&document.blocks[fact.block as usize]);
            prop_assert!(row.contains(document.label(fact)) && row.contains(document.value(fact)));
        }
    }
}
