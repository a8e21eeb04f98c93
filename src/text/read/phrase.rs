//! A phrase: the inside of a pair of brackets, or a stretch of a line that has none.

use super::token::{Kind, Token, tokenise};

#[derive(Debug, Default)]
pub(crate) struct Phrase {
    pub line: u64,
    pub text: String,
    pub tokens: Vec<Token>,
    /// In place of the text, a list of numbers that is too long to keep as text.
    pub long_list: Vec<u32>,
    /// Whether brackets hold it and nothing else.
    pub bracketed: bool,
    /// Whether a bracket follows it on its line.
    pub leads_on: bool,
    /// How many brackets are open around it, and the fewest that were since the last phrase.
    pub depth: usize,
    pub lowest_depth: usize,
    /// If it is bracketed, the [outline](Self::outline) of the last text before it on its line.
    pub caption: String,
    /// The name that its round brackets follow, in lower case: `queen` in `queen(1,2)`.
    pub functor: String,
    /// Whether the input ends with it, and with no line end.
    pub is_cut: bool,
}

impl Phrase {
    pub(super) fn new(line: u64, text: String) -> Self {
        Self { line, tokens: tokenise(&text), text, ..Self::default() }
    }

    pub(super) fn spelling(&self, token: Token) -> &str {
        token.text(&self.text)
    }

    /// The text from the first field at or after token `first`.
    pub(super) fn text_from(&self, first: usize) -> &str {
        self.fields(first).next().map_or("", |token| &self.text[token.start as usize..])
    }

    /// The fields from token `first` on.
    pub(super) fn fields(&self, first: usize) -> impl Iterator<Item = Token> + Clone {
        self.tokens[first..].iter().copied().filter(|token| token.is_field())
    }

    pub(super) fn is_blank(&self) -> bool {
        self.long_list.is_empty() && self.fields(0).next().is_none()
    }

    /// Whether it is one word that leads to a bracket, as in `q(1,3)`.
    pub(super) fn is_name(&self) -> bool {
        self.leads_on && self.text_from(0).trim_start_matches('.').trim().chars().all(char::is_alphabetic)
    }

    /// The number of tokens in a label such as `Solution 3:` or `3.`, or 0.
    pub(super) fn label_len(&self) -> usize {
        let ends_in_stop = |token: &Token| self.spelling(*token).ends_with('.');
        match (self.tokens.iter().rposition(|token| token.kind == Kind::Colon), &self.tokens[..]) {
            (Some(colon), _) => colon + 1,
            (_, [first, rest @ ..]) if first.number().is_some() && ends_in_stop(first) => {
                usize::from(rest.first().is_some_and(|next| next.is_field() && !ends_in_stop(next)))
            }
            _ => 0,
        }
    }

    /// The number in `N = 8` or `"n": 8`, if the phrase begins so.
    pub(super) fn stated_size(&self) -> Option<usize> {
        let mut tokens = self.tokens.iter().copied().filter(|token| !token.is_between_values());
        let (name, colon) = (tokens.next()?, tokens.next()?);
        let is_size = self.spelling(name).eq_ignore_ascii_case("n") && colon.kind == Kind::Colon;
        Some(tokens.next()?.number()? as usize).filter(|_| is_size)
    }

    /// The first `len` tokens in lower case, with 0 for each number: what the labels of one listing share.
    pub(super) fn outline(&self, len: usize) -> String {
        let mut outline = String::new();
        self.tokens[..len].iter().for_each(|&token| self.extend_outline(&mut outline, token));
        outline
    }

    /// The number of tokens that the phrase begins with and that have this outline, if there are any.
    pub(super) fn begins_as(&self, wanted: &str) -> Option<usize> {
        let mut outline = String::new();
        let is_reached = |&token: &Token| {
            self.extend_outline(&mut outline, token);
            outline.len() >= wanted.len()
        };
        let last = (!wanted.is_empty()).then(|| self.tokens.iter().position(is_reached))??;
        (outline == wanted).then_some(last + 1)
    }

    fn extend_outline(&self, outline: &mut String, token: Token) {
        if token.is_field() || token.kind == Kind::Colon {
            for c in self.spelling(token).chars() {
                if !c.is_ascii_digit() {
                    outline.extend(c.to_lowercase());
                } else if !outline.ends_with('0') {
                    outline.push('0');
                }
            }
            outline.push(' ');
        }
    }

    /// Whether it only names columns, as `1 2 3`, `a b c` and `q1,q2,q3` do.
    pub(super) fn names_columns(&self) -> bool {
        let numbered = |text: &str| {
            let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
            match (text[stem.len()..].parse::<u32>(), text.to_ascii_lowercase().as_bytes()) {
                (Ok(number), _) => Some((stem.to_owned(), number)),
                (_, [letter @ b'a'..=b'z']) => Some((String::new(), (letter % 32).into())),
                (_, [first @ b'a'..=b'z', second @ b'a'..=b'z']) => {
                    Some((String::new(), 26 * u32::from(first % 32) + u32::from(second % 32)))
                }
                _ => None,
            }
        };
        if self.label_len() > 2 {
            return false;
        }
        // The corner of a table may have a word of its own.
        let names = self.fields(0).map(|token| numbered(self.spelling(token)));
        let is_corner = |token: Token| self.spelling(token).chars().all(|c| c.is_alphabetic() || c == '#');
        let corner = self.fields(0).next().is_some_and(is_corner)
            && names.clone().next().is_some_and(|name| name.is_none_or(|(_, number)| number > 26));
        let mut names = names.skip(usize::from(corner));
        let Some(Some((stem, first @ (0 | 1)))) = names.next() else { return false };
        let counts_up = |len: u32, name| (name == Some((stem.clone(), first + len))).then_some(len + 1);
        names.try_fold(1, counts_up).is_some_and(|len| len > 1)
    }
}
