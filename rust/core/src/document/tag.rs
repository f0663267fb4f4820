//! A start tag, with the attributes that bear on the text.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Class,
    Id,
    Href,
    Src,
    Alt,
    Style,
    /// ARIA's `role`, or `epub:type`.
    Role,
    Hidden,
    Colspan,
    Rowspan,
    Start,
    Value,
    Reversed,
    Checked,
    Width,
    Face,
    Content,
    Media,
    /// `http-equiv`, `property`, `encoding` or `type`: what sort of meta, annotation, script or list this is.
    Sort,
    Rel,
    Name,
    /// `aria-label` or `title`.
    Label,
    LabelledBy,
    AriaHidden,
    /// The id of what a tab or a toggle shows.
    Controls,
    /// Any sign that this element opens and closes another.
    Toggles,
    /// The brackets of `<mfenced>`, and the bar of `<mfrac>`.
    Open,
    Close,
    LineThickness,
    Language,
}

const ATTRIBUTES: usize = Attribute::Language as usize + 1;

impl Attribute {
    fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"class" => Self::Class,
            b"id" => Self::Id,
            b"href" => Self::Href,
            b"src" => Self::Src,
            b"alt" | b"alttext" => Self::Alt,
            b"style" => Self::Style,
            b"role" | b"epub:type" => Self::Role,
            b"hidden" => Self::Hidden,
            b"colspan" => Self::Colspan,
            b"rowspan" => Self::Rowspan,
            b"start" => Self::Start,
            b"value" => Self::Value,
            b"reversed" => Self::Reversed,
            b"checked" => Self::Checked,
            b"face" => Self::Face,
            b"width" => Self::Width,
            b"content" => Self::Content,
            b"media" => Self::Media,
            b"http-equiv" | b"property" | b"encoding" | b"type" => Self::Sort,
            b"rel" => Self::Rel,
            b"name" => Self::Name,
            b"aria-label" | b"title" => Self::Label,
            b"aria-labelledby" => Self::LabelledBy,
            b"aria-hidden" => Self::AriaHidden,
            b"aria-controls" | b"data-target" | b"data-bs-target" => Self::Controls,
            b"aria-expanded" | b"data-toggle" | b"data-bs-toggle" => Self::Toggles,
            b"open" => Self::Open,
            b"close" => Self::Close,
            b"linethickness" => Self::LineThickness,
            b"data-language" => Self::Language,
            _ => return None,
        })
    }
}

/// One is reused for a whole page, so that no tag allocates.
#[derive(Default)]
pub struct Tag {
    pub name: Vec<u8>,
    pub self_closing: bool,
    present: u32,
    values: [Vec<u8>; ATTRIBUTES],
}

impl Tag {
    pub fn clear(&mut self) {
        self.name.clear();
        self.present = 0;
        self.self_closing = false;
    }

    /// Starts the attribute `name`, unless it is a repeat or does not matter.
    pub fn begin_attribute(&mut self, name: &[u8]) -> Option<Attribute> {
        let attribute = Attribute::named(name).filter(|&known| !self.has(known))?;
        // Most tags are links, and copying these two for each would cost time for nothing.
        if self.name == b"a" && matches!(attribute, Attribute::Label | Attribute::Rel) {
            return None;
        }
        self.present |= 1 << attribute as u32;
        self.values[attribute as usize].clear();
        Some(attribute)
    }

    pub fn extend_value(&mut self, attribute: Attribute, bytes: &[u8]) {
        self.values[attribute as usize].extend_from_slice(bytes);
    }

    pub fn has(&self, attribute: Attribute) -> bool {
        self.present & (1 << attribute as u32) != 0
    }

    pub fn bytes(&self, attribute: Attribute) -> &[u8] {
        if self.has(attribute) { &self.values[attribute as usize] } else { &[] }
    }

    pub fn get(&self, attribute: Attribute) -> &str {
        str::from_utf8(self.bytes(attribute)).unwrap_or("")
    }

    /// As a browser reads it, so that "2;" and "20px" are numbers.
    pub fn number<T: std::str::FromStr>(&self, attribute: Attribute) -> Option<T> {
        self.get(attribute).trim().trim_end_matches(|c: char| !c.is_ascii_digit()).parse().ok()
    }
}
