//! Cuts text that is no board into words, numbers and signs.

use super::phrase::is_padding;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    /// `None` for digits of another script.
    Number(Option<u128>),
    /// A date, a time of day or a fraction. `14.200` has the value that it may have in German.
    Stamp(Option<u128>),
    Sign(char),
}

/// A number with points in it, if it is one of the kinds that prose has.
fn compound(text: &str) -> Option<Token<'static>> {
    let parts: Vec<_> = text.split(|c: char| !c.is_ascii_digit()).collect();
    let points: String = text.matches(|c: char| !c.is_ascii_digit()).collect();
    let is_grouped = !text.starts_with('0') && parts[1..].iter().all(|part| part.len() == 3);
    let grouped = parts.concat().parse().ok().filter(|_| is_grouped);
    let is_date = parts.len() == 3 && (parts[0].len() == 4 || parts[2].len() == 4);
    let is_clock = [":", "::", "::.", "::,"].contains(&&points[..]) && parts[1].len() == 2;
    match &points[..] {
        "" => Some(Token::Number(text.parse().ok())),
        "." if parts[1] == "0" => Some(Token::Stamp(parts[0].parse().ok())),
        "." | ".." => Some(Token::Stamp(grouped)),
        _ if is_date || is_clock || (text.starts_with("0,") && parts.len() == 2 && parts[1].len() > 1) => {
            Some(Token::Stamp(None))
        }
        _ => grouped.filter(|_| !points.contains([':', '-', '/'])).map(|number| Token::Number(Some(number))),
    }
}

/// The tokens of a text in lower case.
pub(super) fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let run = |holds: fn(char) -> bool| &text[..text.len() - text.trim_start_matches(holds).len()];
        let mut len = first.len_utf8();
        if first.is_numeric() {
            let number = run(|c| c.is_numeric() || ".,:/'_-\u{a0}\u{202f}".contains(c));
            let number =
                number.split("..").next().unwrap_or(number).trim_end_matches(|c: char| !c.is_numeric());
            let parts = number.split(|c: char| !c.is_numeric()).filter(|part| !part.is_empty());
            match compound(number).filter(|_| number.starts_with(|c: char| c.is_ascii_digit())) {
                Some(token) => tokens.push(token),
                None => tokens.extend(parts.map(|part| Token::Number(part.parse().ok()))),
            }
            // A power of ten belongs to its fraction.
            len = number.len() + if text[number.len()..].starts_with("e-0") { 3 } else { 0 };
            len += text[len..].bytes().take_while(u8::is_ascii_digit).count();
        } else if first.is_alphabetic() {
            len = run(char::is_alphabetic).len();
            tokens.push(Token::Word(&text[..len]));
        } else if !is_padding(first) {
            tokens.push(Token::Sign(first));
        }
        text = &text[len..];
    }
    tokens
}
