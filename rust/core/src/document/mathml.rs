//! MathML as one line of TeX-like text, so that an exponent or a fraction keeps its meaning.

use super::tag::{Attribute, Tag};

/// Deeper elements lose their markup and keep their text.
const DEEPEST: usize = 100;

#[derive(Default)]
struct Node {
    name: Vec<u8>,
    /// Each child element or run of text, already written out.
    children: Vec<String>,
    /// What stands before and after the children.
    brackets: Option<(String, String)>,
    is_tex: bool,
}

/// Collects one `<math>` element.
pub struct Formula {
    /// The open elements, with `<math>` itself first.
    stack: Vec<Node>,
    /// The author's own TeX, which is better than ours.
    tex: Option<String>,
}

/// EPUBs write `<m:msup>` or `<mml:msup>`.
pub fn local_name(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b':').next().unwrap_or(name)
}

impl Formula {
    pub fn new() -> Self {
        Formula { stack: vec![Node::default()], tex: None }
    }

    pub fn open(&mut self, tag: &Tag) {
        if self.stack.len() >= DEEPEST {
            return self.text(" ");
        }
        let name = local_name(&tag.name);
        let bracket = |attribute, default: &str| if tag.has(attribute) { tag.get(attribute) } else { default }.into();
        let brackets = match name {
            b"mfenced" => Some((bracket(Attribute::Open, "("), bracket(Attribute::Close, ")"))),
            // Without its bar it is the inside of a binomial coefficient.
            b"mfrac" if tag.number(Attribute::LineThickness) == Some(0.0) => Some(("{".into(), "}".into())),
            _ => None,
        };
        let is_tex = name == b"annotation" && tag.get(Attribute::Sort).to_ascii_lowercase().ends_with("tex");
        self.stack.push(Node { name: name.into(), children: Vec::new(), brackets, is_tex });
        if tag.self_closing {
            self.close_innermost();
        }
    }

    pub fn text(&mut self, text: &str) {
        let Some(node) = self.stack.last_mut() else { return };
        // Function application and invisible times show nothing. Invisible plus joins 2 to ½.
        let text = text.replace(['\u{2061}', '\u{2062}', '\u{2063}'], " ").replace('\u{2064}', "+");
        let is_token = matches!(&node.name[..], b"mi" | b"mn" | b"mo" | b"mtext" | b"ms");
        if is_token || !text.trim().is_empty() {
            node.children.push(text);
        }
    }

    /// Whether `name` closed an element inside the formula.
    pub fn close(&mut self, name: &[u8]) -> bool {
        let Some(depth) = self.stack.iter().rposition(|node| node.name == local_name(name)) else { return false };
        while self.stack.len() > depth.max(1) {
            self.close_innermost();
        }
        true
    }

    fn close_innermost(&mut self) {
        let Some(node) = self.stack.pop() else { return };
        if node.is_tex {
            self.tex = Some(node.children.concat());
        }
        if let Some(parent) = self.stack.last_mut() {
            parent.children.push(node.write());
        }
    }

    pub fn finish(mut self) -> String {
        while self.stack.len() > 1 {
            self.close_innermost();
        }
        self.tex.unwrap_or_else(|| in_a_row(&self.stack[0].children))
    }
}

impl Node {
    fn write(&self) -> String {
        let children: Vec<&str> = self.children.iter().map(|child| child.trim()).collect();
        match (&self.name[..], &children[..], &self.brackets) {
            (b"mfrac", _, Some((open, close))) => format!("{open}{}{close}", children.join(" \\atop ")),
            (_, _, Some((open, close))) => format!("{open}{}{close}", children.join(", ")),
            (b"msup" | b"mover", [base, above], _) => format!("{}^{{{above}}}", as_base(base)),
            (b"msub" | b"munder", [base, below], _) => format!("{}_{{{below}}}", as_base(base)),
            (b"msubsup" | b"munderover", [base, below, above], _) => {
                format!("{}_{{{below}}}^{{{above}}}", as_base(base))
            }
            (b"mmultiscripts", [base, scripts @ ..], _) => with_scripts(base, scripts),
            (b"mfrac", [above, below], _) => format!("\\frac{{{above}}}{{{below}}}"),
            (b"mroot", [base, degree], _) => format!("\\sqrt[{degree}]{{{base}}}"),
            (b"msqrt", ..) => format!("\\sqrt{{{}}}", in_a_row(&self.children)),
            (b"mtable", ..) => format!("\\begin{{matrix}}{}\\end{{matrix}}", children.join(" \\\\ ")),
            (b"mtr" | b"mlabeledtr", ..) => children.join(" & "),
            (b"mprescripts", ..) => PRESCRIPTS.into(),
            (b"mspace", ..) => " ".into(),
            (b"annotation" | b"annotation-xml" | b"mphantom", ..) => String::new(),
            (b"mi" | b"mn" | b"mo" | b"mtext" | b"ms", ..) => self.children.concat(),
            _ => in_a_row(&self.children),
        }
    }
}

/// Stands for `<mprescripts/>` among the children of `<mmultiscripts>`.
const PRESCRIPTS: &str = "\u{1}";

/// The scripts are pairs of lower and upper: those after the base, then those before it.
fn with_scripts(base: &str, scripts: &[&str]) -> String {
    let write = |scripts: &[&str]| -> String {
        let signed = scripts.iter().zip(["_", "^"].iter().cycle());
        signed.filter(|(script, _)| !script.is_empty()).map(|(script, sign)| format!("{sign}{{{script}}}")).collect()
    };
    match scripts.iter().position(|script| *script == PRESCRIPTS) {
        Some(at) => format!("{{}}{}{}{}", write(&scripts[at + 1..]), as_base(base), write(&scripts[..at])),
        None => as_base(base) + &write(scripts),
    }
}

/// In braces, unless it is one symbol, one number or already in brackets.
fn as_base(base: &str) -> String {
    let is_atom = base.chars().count() == 1 || base.chars().all(|c| c.is_alphanumeric() || c == '.');
    if is_atom || base.ends_with([')', ']']) { base.into() } else { format!("{{{base}}}") }
}

/// Two numbers side by side stay two numbers.
fn in_a_row(children: &[String]) -> String {
    let mut row = String::new();
    for child in children {
        if row.ends_with(char::is_numeric) && child.starts_with(char::is_numeric) {
            row.push(' ');
        }
        row.push_str(child);
    }
    row
}
