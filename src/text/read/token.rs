//! The one tokeniser. It drops spaces and quotes, and keeps everything else that gives text a shape.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Digits, or a whole number as NumPy writes it. One too large for any board is the largest.
    Number(u32),
    /// What programs print for a value that they lack: `NaN`, `null`, `-1` and the like.
    Unplaced,
    Word,
    /// Between cells. Two in a row have an empty cell between them.
    Border(Border),
    /// Ends a label: `:`, `=`, `>` or `->`.
    Colon,
    Open,
    Close,
    LineEnd,
}

/// Weakest first: beside a stronger one, a border is only padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Border {
    Tab,
    Comma,
    Bar,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
}

impl Token {
    pub(super) fn text(self, source: &str) -> &str {
        &source[self.start as usize..self.end as usize]
    }

    pub(super) fn number(self) -> Option<u32> {
        if let Kind::Number(number) = self.kind { Some(number) } else { None }
    }

    pub(super) fn is_between_values(self) -> bool {
        matches!(self.kind, Kind::Border(_) | Kind::LineEnd)
    }

    /// Whether it is content, and not punctuation.
    pub(super) fn is_field(self) -> bool {
        matches!(self.kind, Kind::Number(_) | Kind::Unplaced | Kind::Word)
    }
}

enum Class {
    Space,
    Punctuation(Kind),
    Content,
}

#[inline]
fn class(c: char) -> Class {
    Class::Punctuation(match c {
        '0'..='9' => return Class::Content,
        ' ' | '"' | '\'' | '\u{feff}' | '\u{1a}' => return Class::Space,
        '\t' => Kind::Border(Border::Tab),
        ',' | ';' => Kind::Border(Border::Comma),
        '|' | '│' | '┃' | '║' => Kind::Border(Border::Bar),
        ':' | '=' | '>' => Kind::Colon,
        '[' | '(' | '{' => Kind::Open,
        ']' | ')' | '}' => Kind::Close,
        '\n' => Kind::LineEnd,
        _ if c.is_whitespace() => return Class::Space,
        _ => return Class::Content,
    })
}

pub(super) fn is_content(c: char) -> bool {
    matches!(class(c), Class::Content)
}

pub(super) fn is_separator(c: char) -> bool {
    matches!(class(c), Class::Space | Class::Punctuation(Kind::Border(_) | Kind::LineEnd))
}

/// The length of the brackets at `at`, if they belong to the word before them: `q[3]`, `np.int64(3)`.
pub(super) fn subscript(bytes: &[u8], at: usize) -> Option<usize> {
    let before = &bytes[..at];
    let close = match bytes[at] {
        b'[' if before.last()?.is_ascii_alphabetic() => b']',
        b'(' if [b"int64", b"int32"]
            .iter()
            .any(|name| before.last_chunk::<5>().is_some_and(|end| end.eq_ignore_ascii_case(*name))) =>
        {
            b')'
        }
        _ => return None,
    };
    let digits = bytes[at + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0 && bytes.get(at + 1 + digits) == Some(&close)).then_some(digits + 2)
}

/// How much is left of a time of day such as `10:15:32,250`, if `at` is its first colon.
fn time_len(bytes: &[u8], at: usize) -> usize {
    let follows = |pattern: &[u8]| {
        let matches =
            |(wanted, byte): (&u8, &u8)| if *wanted == b'0' { byte.is_ascii_digit() } else { wanted == byte };
        bytes[at - 1..].len() >= pattern.len() && pattern.iter().zip(&bytes[at - 1..]).all(matches)
    };
    [&b"0:00:00,000"[..], b"0:00:00"]
        .into_iter()
        .find(|pattern| follows(pattern))
        .map_or(0, |pattern| pattern.len() - 1)
}

/// `text` must be shorter than 4 GiB.
pub(super) fn tokenise(text: &str) -> Vec<Token> {
    let (bytes, mut tokens, mut at) = (text.as_bytes(), Vec::with_capacity(16), 0);
    let char_at = |at: usize| match *bytes.get(at)? {
        byte @ ..128 => Some(char::from(byte)),
        _ => text[at..].chars().next(),
    };
    let is_arrow = |at: usize| bytes[at..].starts_with(b"->");
    while let Some(first) = char_at(at) {
        let start = at;
        // Large listings are nearly all small numbers with one separator after each.
        if let Some((number, len)) = small_number(&bytes[at..]) {
            tokens.push(Token { kind: Kind::Number(number), start: start as u32, end: (start + len) as u32 });
            at += len + usize::from(bytes.get(at + len) == Some(&b' '));
            continue;
        }
        at += first.len_utf8();
        let kind = match class(first) {
            Class::Space => continue,
            Class::Punctuation(kind) => kind,
            Class::Content if is_arrow(start) => continue,
            Class::Content => {
                while let Some(c) = char_at(at) {
                    at += match class(c) {
                        Class::Content if !is_arrow(at) => c.len_utf8(),
                        Class::Punctuation(Kind::Colon) if time_len(bytes, at) > 0 => time_len(bytes, at),
                        Class::Punctuation(Kind::Open) => match subscript(bytes, at) {
                            Some(len) => len,
                            None => break,
                        },
                        _ => break,
                    };
                }
                kind_of_field(&text[start..at])
            }
        };
        tokens.push(Token { kind, start: start as u32, end: at as u32 });
    }
    tokens
}

/// The value and length of one or two digits before a space, a comma or a line end.
#[inline]
pub(super) fn small_number(bytes: &[u8]) -> Option<(u32, usize)> {
    let [a, b, c] = bytes.first_chunk::<3>()?.map(|byte| u32::from(byte.wrapping_sub(b'0')));
    // Without a branch, which would be a coin toss.
    let has_two = b < 10;
    let (number, next) = std::hint::select_unpredictable(has_two, (10 * a + b, c), (a, b));
    let is_ended = matches!((next as u8).wrapping_add(b'0'), b' ' | b',' | b'\n');
    (a < 10 && is_ended).then_some((number, 1 + usize::from(has_two)))
}

fn kind_of_field(text: &str) -> Kind {
    const UNPLACED: [&str; 12] =
        ["nan", "null", "none", "nil", "na", "n/a", "#n/a", "undefined", "inf", "-inf", "?", "nothing"];
    let digit = |number: u32, byte: u8| {
        byte.is_ascii_digit().then(|| number.saturating_mul(10).saturating_add((byte - b'0').into()))
    };
    if let Some(number) = text.bytes().try_fold(0, digit) {
        return Kind::Number(number);
    }
    let wrapped = text.strip_suffix(')').and_then(|text| text.split_once('('));
    let text = wrapped.map_or(text, |(_, digits)| digits);
    let is_numeric = text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    match text.parse::<f64>() {
        Ok(number) if is_numeric && number < 0.0 => Kind::Unplaced,
        Ok(number) if is_numeric && number.fract() == 0.0 => Kind::Number(number as u32),
        _ if UNPLACED.iter().any(|word| text.eq_ignore_ascii_case(word)) => Kind::Unplaced,
        _ => Kind::Word,
    }
}
