//! Style sheets, and which of their rules win for an element.

use super::selector::{Lineage, Selector, SelectorMap};
use super::style::Style;
use crate::document::marker::Numbering;
use cssparser::{Delimiter, ParseError, Parser, Token};
use quick_cache::sync::Cache;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock};

/// Above any selector's specificity.
const IMPORTANT: u32 = 1 << 30;

type Parsed<T> = Result<T, ParseError<()>>;

static CONVENTIONS: LazyLock<Arc<Sheet>> =
    LazyLock::new(|| Arc::new(Sheet::parse(include_str!("../../../data/conventions.css"))));

/// A site repeats the same few `<style>` elements on all its pages.
static EMBEDDED: LazyLock<Cache<u64, Arc<Sheet>>> = LazyLock::new(|| Cache::new(256));

struct Rule {
    specificity: u32,
    order: usize,
    style: Style,
}

/// The rules of a style sheet that bear on its page's text. At-rules, such as `@media`, are left out.
#[derive(Default)]
pub struct Sheet {
    rules: SelectorMap<Rule>,
}

impl Sheet {
    /// The largest sheet that is read.
    pub const SIZE_LIMIT: u64 = 2 << 20;

    pub fn parse(css: &str) -> Self {
        let (mut sheet, mut parser) = (Sheet::default(), Parser::new(css.trim_start_matches('\u{FEFF}')));
        let mut order = 0;
        while !parser.is_exhausted() {
            let selectors = parser.parse_until_before(Delimiter::CurlyBracketBlock | Delimiter::Semicolon, selectors);
            if parser.next() != Ok(&Token::CurlyBracketBlock) {
                continue;
            }
            let Ok(selectors) = selectors else { continue };
            let Ok((normal, important)) = parser.parse_nested_block(declarations) else { continue };
            for text in selectors {
                sheet.add(text, normal, 0, order);
                sheet.add(text, important, IMPORTANT, order);
            }
            order += 1;
        }
        sheet
    }

    /// The sheet in a `<style>` element.
    pub fn embedded(css: &str) -> Arc<Self> {
        let key = FxBuildHasher.hash_one(css);
        EMBEDDED.get(&key).unwrap_or_else(|| {
            let sheet = Arc::new(Sheet::parse(&css[..css.floor_char_boundary(Self::SIZE_LIMIT as usize)]));
            EMBEDDED.insert(key, sheet.clone());
            sheet
        })
    }

    fn add(&mut self, selector: &str, mut style: Style, importance: u32, order: usize) {
        if style == Style::default() {
            return;
        }
        let Some(selector) = Selector::parse(selector) else { return };
        // A reset such as `ol { list-style: none }` is undone by rules that we may not understand.
        if selector.specificity < Selector::CLASS_SPECIFICITY && style.numbering == Some(Numbering::Bullet) {
            style.numbering = None;
        }
        let specificity = importance + selector.specificity;
        self.rules.insert(selector, Rule { specificity, order, style });
    }
}

fn rest<'i>(parser: &mut Parser<'i>) -> Parsed<&'i str> {
    parser.skip_whitespace();
    let start = parser.position();
    while parser.next().is_ok() {}
    Ok(parser.slice_from(start).trim_end())
}

/// Fails for an at-rule.
fn selectors<'i>(parser: &mut Parser<'i>) -> Parsed<Vec<&'i str>> {
    let found = parser.parse_comma_separated(rest)?;
    if found[0].starts_with('@') { Err(ParseError::custom(())) } else { Ok(found) }
}

/// The normal declarations, and those marked `!important`.
fn declarations(parser: &mut Parser) -> Parsed<(Style, Style)> {
    let (mut normal, mut important) = (Style::default(), Style::default());
    while !parser.is_exhausted() {
        let declaration = parser.parse_until_after(Delimiter::Semicolon, rest)?;
        let Some((property, value)) = declaration.split_once(':') else { continue };
        match value.split_once('!') {
            Some((value, _)) => important.set(property.trim(), value.trim()),
            None => normal.set(property.trim(), value.trim()),
        }
    }
    Ok((normal, important))
}

/// The sheets of one page, in order.
pub struct Cascade {
    sheets: Vec<Arc<Sheet>>,
    /// How many selectors have been tested. The builder sets a limit on it.
    pub work: usize,
}

impl Default for Cascade {
    fn default() -> Self {
        Cascade { sheets: vec![CONVENTIONS.clone()], work: 0 }
    }
}

impl Cascade {
    pub fn add(&mut self, sheet: Arc<Sheet>) {
        self.work += self.sheets.len();
        if !sheet.rules.is_empty() && !self.sheets.iter().any(|known| Arc::ptr_eq(known, &sheet)) {
            self.sheets.push(sheet);
        }
    }

    /// The style that the sheets give the current element.
    pub fn style(&mut self, lineage: &Lineage) -> Style {
        let mut matched = Vec::new();
        for (number, sheet) in self.sheets.iter().enumerate() {
            self.work += 1 + sheet.rules.each_match(lineage, |rule| matched.push((number, rule)));
        }
        matched.sort_unstable_by_key(|(number, rule)| (rule.specificity, *number, rule.order));
        matched.iter().fold(Style::default(), |weaker, (_, rule)| rule.style.over(weaker))
    }
}
