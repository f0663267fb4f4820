//! Markdown as HTML, for the one HTML parser.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, html};

const OPTIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

/// Without its front matter, and without the sections that have one of the `hidden` headings.
pub fn to_html(markdown: &str, hidden: &[String]) -> String {
    let mut events = Parser::new_ext(markdown.trim_start_matches('\u{FEFF}'), OPTIONS).peekable();
    let (mut shown, mut hidden_level) = (Vec::new(), None::<HeadingLevel>);
    while let Some(event) = events.next() {
        if let Event::Start(Tag::Heading { level, .. }) = event {
            hidden_level = hidden_level.filter(|&outer| outer < level);
            if let Some(Event::Text(title)) = events.peek_mut() {
                if hidden_level.is_none() && hidden.iter().any(|heading| **heading == **title) {
                    hidden_level = Some(level);
                }
                // freeCodeCamp marks its sections as "--description--".
                if let Some(name) = title.strip_prefix("--").and_then(|rest| rest.strip_suffix("--")) {
                    *title = name.to_string().into();
                }
            }
        }
        if hidden_level.is_none() {
            shown.push(event);
        }
    }
    let mut out = String::new();
    html::push_html(&mut out, shown.into_iter());
    out
}
