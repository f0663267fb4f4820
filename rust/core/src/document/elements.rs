//! What does an HTML element mean for the text?

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Inline,
    Block,
    Paragraph,
    Heading(u8),
    Quote,
    Caption,
    List {
        ordered: bool,
    },
    Item,
    Term,
    Description,
    Pre,
    Code,
    Anchor,
    Sup,
    Sub,
    Struck,
    Math,
    Script,
    Style,
    Button,
    /// Only its tabs are read.
    Menu,
    /// A block inside preformatted text.
    Line,
    Svg,
    /// Of the page, or of an SVG picture.
    Title,
    Table,
    Row,
    Cell {
        header: bool,
    },
    /// Never content, with all that it holds.
    Boilerplate,
    // The rest have no end tag.
    Break,
    Rule,
    Media,
    Meta,
    Link,
    Input,
    Void,
}

impl Element {
    pub fn named(name: &[u8]) -> Self {
        match name {
            b"a" => Self::Anchor,
            b"p" => Self::Paragraph,
            b"td" => Self::Cell { header: false },
            b"th" => Self::Cell { header: true },
            b"tr" => Self::Row,
            b"table" => Self::Table,
            b"li" => Self::Item,
            b"dt" => Self::Term,
            b"dd" => Self::Description,
            b"ul" | b"menu" => Self::List { ordered: false },
            b"ol" => Self::List { ordered: true },
            [b'h', level @ b'1'..=b'6'] => Self::Heading(level - b'0'),
            b"div" | b"section" | b"article" | b"main" | b"header" | b"footer" | b"aside" | b"details" | b"summary"
            | b"figure" | b"center" | b"address" | b"dl" | b"fieldset" | b"legend" | b"form" | b"hgroup" => Self::Block,
            b"blockquote" => Self::Quote,
            b"caption" | b"figcaption" => Self::Caption,
            b"pre" | b"xmp" | b"listing" => Self::Pre,
            b"code" | b"tt" | b"kbd" | b"samp" => Self::Code,
            b"sup" => Self::Sup,
            b"sub" => Self::Sub,
            b"s" | b"del" | b"strike" => Self::Struck,
            b"math" | b"m:math" | b"mml:math" => Self::Math,
            b"script" => Self::Script,
            b"style" => Self::Style,
            b"button" => Self::Button,
            b"nav" => Self::Menu,
            b"svg" => Self::Svg,
            b"title" => Self::Title,
            b"noscript" | b"template" | b"select" | b"textarea" | b"iframe" | b"dialog" | b"rp" | b"rt" => {
                Self::Boilerplate
            }
            b"br" => Self::Break,
            b"hr" => Self::Rule,
            b"img" | b"source" | b"embed" => Self::Media,
            b"meta" => Self::Meta,
            b"link" => Self::Link,
            b"input" => Self::Input,
            b"wbr" | b"area" | b"base" | b"col" | b"param" | b"track" => Self::Void,
            _ => Self::Inline,
        }
    }

    pub fn is_void(self) -> bool {
        matches!(self, Self::Break | Self::Rule | Self::Media | Self::Meta | Self::Link | Self::Input | Self::Void)
    }

    /// Whether what it holds is source code or the like, which must never pass for text.
    pub fn is_never_text(self) -> bool {
        matches!(self, Self::Script | Self::Style | Self::Title | Self::Boilerplate)
    }

    /// Whether the text before it and the text in it are separate blocks.
    pub fn is_block(self) -> bool {
        use Element::*;
        matches!(self, Block | Paragraph | Heading(_) | Quote | Caption | List { .. } | Item | Pre | Rule)
            || matches!(self, Term | Description)
            || self.is_tabular()
    }

    pub fn is_tabular(self) -> bool {
        matches!(self, Self::Table | Self::Row | Self::Cell { .. })
    }

    /// Whether opening this element ends `open`, whose end tag HTML lets a page leave out.
    /// `None` means that the search goes on outward.
    pub fn ends(self, open: Element) -> Option<bool> {
        use Element::*;
        match (self, open) {
            (Row, Row) | (Cell { .. }, Cell { .. }) | (Item, Item) | (Anchor, Anchor) => Some(true),
            (Term | Description, Term | Description) => Some(true),
            (Row | Cell { .. }, Table) | (Cell { .. }, Row) => Some(false),
            (Row | Cell { .. }, _) | (Item, Paragraph | Block) | (Term | Description, Paragraph) => None,
            (Heading(_), Heading(_)) => Some(true),
            (_, Paragraph) => Some(self.is_block()),
            _ => open.is_block().then_some(false),
        }
    }
}
