//! The piece of text that the grammars read, and the ways in which they compare text.

use std::ops::Range;

/// A line, or as much of one as ends with an innermost bracket. That bracket may run over several lines.
///
/// ```text
/// {"found": 2, "boards": [[1, 3, 0, 2], [2, 0, 3, 1]]}
/// ╰───────────────────────────────────╯╰────────────╯╰╯
/// ```
#[derive(Clone, Default)]
pub(super) struct Phrase {
    /// The line that it begins on, from 1.
    pub line: u64,
    pub text: String,
    /// What the bracket holds.
    pub inside: Option<Range<usize>>,
    /// Where the text after the last outer bracket begins.
    pub label_start: usize,
    pub begins_line: bool,
    /// Whether the input ends before its line or its bracket does.
    pub is_cut: bool,
    /// The numbers of a list that is too long to keep as text. They follow `text`.
    pub long_list: Vec<u32>,
}

impl Phrase {
    pub(super) fn is_blank(&self) -> bool {
        self.text.trim().is_empty() && self.long_list.is_empty()
    }

    /// What its bracket holds, or else all of it.
    pub(super) fn body(&self) -> &str {
        self.inside.clone().map_or(&self.text, |inside| &self.text[inside])
    }

    /// Whether it is a comment of a SAT solver.
    pub(super) fn is_comment(&self) -> bool {
        self.begins_line && (self.text == "c" || self.text.starts_with("c "))
    }
}

/// Whether no grammar takes notice of the character.
pub(super) fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\'' | '\u{feff}' | '\u{1a}' | '\u{fe0f}' | '\u{fe0e}')
}

/// The characters of an [`outline`], each with the range of the text that it stands for.
pub(super) fn outlined(text: &str) -> impl Iterator<Item = (char, Range<usize>)> + '_ {
    let mut chars = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, c) = chars.find(|&(_, c)| !is_padding(c))?;
        if !c.is_ascii_digit() {
            return Some((c.to_lowercase().next().unwrap_or(c), start..start + c.len_utf8()));
        }
        let digits = std::iter::from_fn(|| chars.next_if(|(_, c)| c.is_ascii_digit())).count();
        Some(('0', start..start + 1 + digits))
    })
}

/// What all the labels of a listing share: the text in lower case, without padding, and with 0 for each number.
pub(super) fn outline(text: &str) -> String {
    outlined(text).map(|(c, _)| c).collect()
}

/// Whether a label or a prompt ends with this character.
pub(super) fn ends_label(c: char) -> bool {
    matches!(c, ':' | '=' | '?' | '>' | '：')
}

/// Where `part` begins in `text`, of which it is a slice.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Whether the text is what programs print for a value that they lack.
pub(super) fn is_lacking(text: &str) -> bool {
    ["nan", "null", "none", "nil", "undefined", "-1"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub(super) fn is_boolean(text: &str) -> bool {
    text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")
}

/// Whether the text has a word of some language, which a slip of one letter is not.
pub(super) fn has_word(text: &str) -> bool {
    // One Chinese character is a word, and takes three bytes.
    let is_word = |letters: &str| letters.len() > 1 && !is_lacking(letters);
    text.split(|c: char| !c.is_alphabetic()).any(is_word)
}
