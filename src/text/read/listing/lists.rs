//! Lists of columns: `Solution 1: [1, 3, 0, 2]`, `2 4 1 3` or `2413`.

use super::record::{Part, Record, malformed};
use crate::board::Fault;
use crate::text::read::excerpt;
use crate::text::read::phrase::{Phrase, ends_label, has_word, is_lacking, is_padding, offset, outline};

#[derive(Clone)]
pub(super) struct Lists {
    /// The outline of what stands before each list, with its bracket.
    label: String,
    /// Whether each column is one digit, with nothing between them.
    pub is_joined: bool,
    pub size: usize,
    /// How many lists have been taken.
    taken: usize,
}

/// A whole number: `3`, or `3.`, `3.0e+00` or `np.int64(3)` as NumPy has it. One too large for any board is the
/// largest.
pub(super) fn number(field: &str) -> Option<u32> {
    let wrapped = field.split_once('(').filter(|(name, _)| name.contains('.'));
    let field = wrapped.and_then(|(_, rest)| rest.strip_suffix(')')).unwrap_or(field);
    let value: f64 = field.parse().ok().filter(|_| field.starts_with(|c: char| c.is_ascii_digit()))?;
    (value.fract() == 0.0).then_some(value as u32)
}

/// The values and words of a text. The sign that ends a label is a field of its own.
pub(super) fn fields(text: &str) -> Vec<&str> {
    let words = text.split(|c| is_padding(c) || ",;|→".contains(c)).flat_map(|word| word.split("->"));
    let fields = words.flat_map(|word| word.split_inclusive(ends_label)).flat_map(|field| {
        let (name, sign) = field.split_at(field.trim_end_matches(ends_label).len());
        // `1-3-0-2` is a list, but `1-3` may be a pair.
        let is_dashed = name.split('-').count() > 3 && name.split('-').all(|part| number(part).is_some());
        name.split(move |c| is_dashed && c == '-').chain([sign])
    });
    fields.filter(|field| !field.is_empty()).collect()
}

/// The values of a phrase: all that its bracket holds, or else its longest run of them.
pub(super) fn values(phrase: &Phrase) -> Option<Vec<&str>> {
    let all = fields(phrase.body());
    let runs = all.split(|field| number(field).is_none() && !is_lacking(field));
    match runs.max_by_key(|run| run.len())? {
        _ if phrase.body().trim_matches(|c| is_padding(c) || c == ',').contains(",,") => None,
        // A total such as 2,279,184.
        [_, groups @ ..]
            if (1..7).contains(&groups.len())
                && groups
                    .iter()
                    .all(|group| group.len() == 3 && !group.contains('.') && !is_lacking(group)) =>
        {
            None
        }
        run if phrase.inside.is_some() => (run.len() == all.len()).then(|| run.to_vec()),
        [label, run @ ..] if label.ends_with('.') && !run.concat().contains('.') => Some(run.to_vec()),
        run => Some(run.to_vec()),
    }
    .filter(|run| !run.is_empty() || phrase.inside.is_some())
}

/// The text before the values of a phrase, its outline as a label, and the text after them.
fn around<'a>(phrase: &'a Phrase, values: &[&str]) -> (&'a str, String, &'a str) {
    let text = &phrase.text[..];
    let (Some(first), Some(last), None) = (values.first(), values.last(), &phrase.inside) else {
        let start = phrase.inside.as_ref().map_or(text.len(), |inside| inside.start);
        let label = outline(&text[phrase.label_start..start]).trim_start_matches([',', ';']).into();
        return (&text[..start], label, "");
    };
    let before = &text[..offset(text, first)];
    (before, outline(before), &text[offset(text, last) + last.len()..])
}

impl Lists {
    /// The shape of a phrase that holds a list, whole or not. `wanted` is the size that the caller requires.
    pub(super) fn of(phrase: &Phrase, wanted: Option<usize>) -> Option<Self> {
        let values = if phrase.long_list.is_empty() { values(phrase)? } else { Vec::new() };
        let is_digits = |value: &&str| (4..=10).contains(&value.len()) && value.parse::<u64>().is_ok();
        let is_joined = !values.is_empty() && values.iter().all(is_digits);
        let size = if is_joined { values[0].len() } else { values.len() + phrase.long_list.len() };
        let (_, label, _) = around(phrase, &values);
        let is_list = size > 2 || Some(size) == wanted || (size < 2 && label.ends_with('['));
        is_list.then_some(Self { label, is_joined, size, taken: 0 })
    }

    /// Whether a text has the label, and then digits that are run together with something else among them.
    pub(super) fn has_slip(&self, text: &str) -> bool {
        let (label, last) = text.trim_end().rsplit_once(char::is_whitespace).unwrap_or(("", text));
        let is_long = last.matches(char::is_numeric).count() + 1 >= self.size && !last.contains(['-', '/']);
        self.is_joined && is_long && outline(label) == self.label
    }

    /// The size, if a line of nothing but that many numbers is a record.
    pub(super) fn bare_size(&self) -> Option<usize> {
        (self.label.is_empty() && !self.is_joined && self.taken > 1).then_some(self.size)
    }

    pub(super) fn take<'a>(&mut self, phrase: &'a mut Phrase, parts: &mut Vec<Part>) -> Option<()> {
        if !phrase.long_list.is_empty() {
            let list = Record::list(phrase.line, std::mem::take(&mut phrase.long_list));
            parts.extend([Part::Text(phrase.text.clone()), Part::Record(list)]);
            return Some(());
        }
        // A line with a list's label and length is one, even if half its values are none.
        let all = fields(phrase.body());
        let last = &all[all.len().saturating_sub(self.size)..];
        let numbers = last.iter().filter_map(|value| number(value)).count();
        let is_damaged = last.len() == self.size
            && (self.size.div_ceil(2)..self.size).contains(&numbers)
            && last.iter().filter(|value| has_word(value) || value.ends_with(ends_label)).count() <= 1
            && around(phrase, last).1 == self.label;
        let run = values(phrase).filter(|run| run.len() >= self.size || !is_damaged);
        let values = run.or_else(|| is_damaged.then(|| last.to_vec()))?;
        let (before, label, after) = around(phrase, &values);
        let rows: Vec<_> = phrase.body().split(';').map(fields).collect();
        let digits = |run: &&'a str| run.matches(|_| true).collect();
        let lists = match values.len() {
            1.. if self.is_joined => values.iter().map(digits).collect(),
            _ if phrase.inside.is_some() && rows.len() > 1 && rows[0].len() > 1 => rows,
            _ => vec![values],
        };
        if !self.is_list(&lists[0], &label) {
            return None;
        }
        (self.label, self.taken) = (label, self.taken + 1);
        let is_cut = phrase.is_cut && (phrase.inside.is_some() || lists[0].len() < self.size);
        let lists = lists.iter().map(|list| {
            if is_cut { Record::faulty(phrase.line, Fault::Cut) } else { record(phrase.line, list) }
        });
        parts.push(Part::Text(before.into()));
        parts.extend(lists.map(Part::Record));
        parts.push(Part::Text(after.into()));
        Some(())
    }

    /// A few numbers that are no columns are figures in the text. The first label may follow a prompt.
    fn is_list(&self, values: &[&str], label: &str) -> bool {
        let fits = values.iter().all(|value| number(value) <= Some(self.size as u32));
        let least = if self.is_joined { self.size - 1 } else { 2 };
        let numbers = values.iter().filter(|value| number(value).is_some()).count();
        let is_enough = numbers >= least || label.ends_with(['[', '(', '{']);
        let is_prompted =
            |long: &str, short| long.strip_suffix(short).is_some_and(|rest| rest.ends_with(ends_label));
        match self.taken {
            _ if label == self.label => values.len() >= self.size || (is_enough && fits),
            0 => is_prompted(label, &self.label[..]) && values.len() == self.size && fits,
            taken => taken == 1 && is_prompted(&self.label, label) && values.len() == self.size,
        }
    }
}

fn record(line: u64, values: &[&str]) -> Record {
    let column = |(value, row): (&&str, usize)| {
        let code = if is_lacking(value) { "no-queen" } else { "unreadable" };
        number(value)
            .ok_or_else(|| malformed(code, format!("{} in row {row} is not a column", excerpt(value))))
    };
    match values.iter().zip(1..).map(column).collect::<Result<Vec<_>, _>>() {
        Ok(numbers) if numbers.is_empty() => Record::faulty(line, Fault::Empty),
        Ok(numbers) => Record::list(line, numbers),
        Err(fault) => Record::faulty(line, fault),
    }
}

/// The numbers among the [`values`] of a phrase.
pub(super) fn numbers(phrase: &Phrase) -> Vec<u32> {
    values(phrase).unwrap_or_default().into_iter().filter_map(number).collect()
}
