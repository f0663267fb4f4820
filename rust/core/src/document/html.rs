//! Which tags and text does the HTML hold? Adapts html5gum's tokenizer without allocating per token.

use super::builder::Builder;
use super::tag::{Attribute, Tag};
use html5gum::{Emitter, State, Tokenizer, naive_next_state};
use std::convert::Infallible;

/// Only short comments mean anything to us.
const LONGEST_COMMENT: usize = 20;

pub fn feed(html: &str, builder: &mut Builder) {
    let sink = Sink {
        builder,
        tag: Tag::default(),
        closing: false,
        last_opened: Vec::new(),
        attribute_name: Vec::new(),
        attribute: None,
        text: Vec::new(),
        comment: Vec::new(),
    };
    let Ok(()) = Tokenizer::new_with_emitter(html.trim_start_matches('\u{FEFF}'), sink).finish();
}

struct Sink<'a, 'b> {
    builder: &'a mut Builder<'b>,
    tag: Tag,
    closing: bool,
    last_opened: Vec<u8>,
    attribute_name: Vec<u8>,
    /// Where the current attribute's value goes, if it is one that matters.
    attribute: Option<Attribute>,
    /// The tokenizer may split a character across calls, so text waits here for the next tag.
    text: Vec<u8>,
    comment: Vec<u8>,
}

impl Sink<'_, '_> {
    fn flush_text(&mut self) {
        if !self.text.is_empty() {
            self.builder.text(str::from_utf8(&self.text).unwrap_or(""));
            self.text.clear();
        }
    }

    fn begin_tag(&mut self, closing: bool) {
        self.tag.clear();
        self.closing = closing;
    }

    /// Called once an attribute's name is complete.
    fn settle_attribute(&mut self) {
        if self.attribute_name.is_empty() {
            return;
        }
        self.attribute = self.tag.begin_attribute(&self.attribute_name);
        self.attribute_name.clear();
    }
}

impl Emitter for Sink<'_, '_> {
    type Token = Infallible;

    fn emit_string(&mut self, text: &[u8]) {
        if !self.builder.is_skipping() {
            self.text.extend_from_slice(text);
        }
    }

    fn emit_eof(&mut self) {
        self.flush_text();
    }

    fn init_start_tag(&mut self) {
        self.begin_tag(false);
    }

    fn init_end_tag(&mut self) {
        self.begin_tag(true);
    }

    fn push_tag_name(&mut self, name: &[u8]) {
        self.tag.name.extend_from_slice(name);
    }

    fn set_self_closing(&mut self) {
        self.tag.self_closing = true;
    }

    fn init_attribute(&mut self) {
        self.settle_attribute();
        self.attribute = None;
    }

    fn push_attribute_name(&mut self, name: &[u8]) {
        if !self.builder.is_skipping() {
            self.attribute_name.extend_from_slice(name);
        }
    }

    fn push_attribute_value(&mut self, value: &[u8]) {
        self.settle_attribute();
        if let Some(attribute) = self.attribute {
            self.tag.extend_value(attribute, value);
        }
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.init_attribute();
        self.flush_text();
        if self.closing {
            self.builder.close(&self.tag.name);
            return None;
        }
        self.builder.open(&self.tag);
        // EPUB chapters are XHTML, where `<title/>` and `<script/>` are complete.
        let state = naive_next_state(&self.tag.name).filter(|_| !self.tag.self_closing)?;
        self.last_opened.clone_from(&self.tag.name);
        Some(state)
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.closing && self.tag.name == self.last_opened
    }

    fn init_comment(&mut self) {
        self.comment.clear();
    }

    fn push_comment(&mut self, text: &[u8]) {
        self.comment.extend(text.iter().take(LONGEST_COMMENT.saturating_sub(self.comment.len())));
    }

    /// mwoffliner wraps its licence footer in these, and libzim's own indexer honours them.
    fn emit_current_comment(&mut self) {
        if self.comment.ends_with(b"htdig_noindex") {
            self.flush_text();
            self.builder.muted = self.comment[0] != b'/';
        }
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn pop_token(&mut self) -> Option<Infallible> {
        None
    }

    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn emit_error(&mut self, _: html5gum::Error) {}
    fn init_doctype(&mut self) {}
    fn set_force_quirks(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn emit_current_doctype(&mut self) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}
