//! Which parts of a site's pages are content, and which are menus and other boilerplate?

use super::css::{Lineage, Selector, SelectorMap};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Read this though it is hidden, as collapsed text is.
    Keep,
    Skip,
    /// If a page has such an element, nothing outside it is read. The lowest rank wins.
    Content(u8),
    Infobox,
    Aside,
    Sources,
    /// An image whose `alt` is TeX.
    Formula,
    /// Text for screen readers. It is read where it is all that says something, as beside an icon.
    Spoken,
    /// The mark that refers to a footnote.
    Note,
    /// The number of a line or a printed page. It is left out if a number is all that it holds.
    Margin,
    Tab,
    /// What a tab shows. It is read though hidden, under its tab's name.
    Panel,
    /// An icon that means yes.
    Tick,
    /// An icon that means no.
    Cross,
    Disambiguation,
    /// One of several versions of a text. The lowest rank is read.
    Translation(u8),
    /// A list whose items are numbered, whatever its style.
    Steps,
    /// A list whose items are only the lines of the step around it.
    StepLines,
    /// Text that the site marks as a warning with a picture or a colour.
    Warning,
    /// Its id leads to the post inside it.
    PostAnchor,
    /// The first post on a page is its question, and the rest are answers.
    Post,
    Score,
    Accepted,
    Tags,
}

impl Role {
    fn named(name: &str, rank: usize) -> Option<Self> {
        Some(match name {
            "keep" => Self::Keep,
            "skip" => Self::Skip,
            "content" => Self::Content(rank.min(254) as u8),
            "infobox" => Self::Infobox,
            "aside" => Self::Aside,
            "sources" => Self::Sources,
            "formula" => Self::Formula,
            "spoken" => Self::Spoken,
            "note" => Self::Note,
            "margin" => Self::Margin,
            "tab" => Self::Tab,
            "panel" => Self::Panel,
            "tick" => Self::Tick,
            "cross" => Self::Cross,
            "disambiguation" => Self::Disambiguation,
            "translation" => Self::Translation(rank.min(254) as u8),
            "steps" => Self::Steps,
            "step_lines" => Self::StepLines,
            "warning" => Self::Warning,
            "post_anchor" => Self::PostAnchor,
            "post" => Self::Post,
            "score" => Self::Score,
            "accepted" => Self::Accepted,
            "tags" => Self::Tags,
            _ => return None,
        })
    }
}

struct Rule {
    role: Role,
    order: usize,
}

#[derive(Default)]
pub struct Preset {
    rules: SelectorMap<Rule>,
}

impl Preset {
    /// Takes each role's name with its selectors. Where several match, the earliest wins.
    pub fn new(roles: &[(String, Vec<String>)]) -> Result<Self> {
        let mut preset = Preset::default();
        let mut order = 0;
        for (name, selectors) in roles {
            for (rank, text) in selectors.iter().enumerate() {
                let role = Role::named(name, rank).ok_or_else(|| Error::Invalid(format!("\"{name}\" is no role")))?;
                let selector = Selector::parse(text).ok_or_else(|| {
                    let forms = "tag, .class, #id and [role=name], joined by spaces or >";
                    Error::Invalid(format!("the selector \"{text}\" is not made of {forms}"))
                })?;
                preset.rules.insert(selector, Rule { role, order });
                order += 1;
            }
        }
        Ok(preset)
    }

    /// The role of the current element.
    pub(super) fn role(&self, lineage: &Lineage) -> Option<Role> {
        let mut best: Option<&Rule> = None;
        self.rules.each_match(lineage, |rule| {
            if best.is_none_or(|best| rule.order < best.order) {
                best = Some(rule);
            }
        });
        best.map(|rule| rule.role)
    }
}
