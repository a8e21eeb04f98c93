//! Holds the text between two records to the outline of that before the first or after the last.

use std::collections::{HashMap, HashSet};

use crate::base::error::Error;
use crate::text::read::excerpt;

/// More outlines than this between the records cannot all be meant.
const MOST_STRANGERS: usize = 1000;

/// Where a clause stands.
#[derive(Clone)]
pub(super) struct Place {
    pub line: u64,
    /// All the text of its phrase, label or remark.
    pub text: String,
    /// Whether it shares its line with a record.
    pub is_beside_record: bool,
}

impl Place {
    pub(super) fn quoted_with(&self, cause: &str) -> String {
        format!("line {}: {} {cause}", self.line, excerpt(&self.text))
    }

    pub(super) fn refusal(&self, cause: &str) -> Error {
        Error::Unaccounted(self.quoted_with(cause))
    }
}

#[derive(Default)]
pub(super) struct Frame {
    has_record: bool,
    opening: HashSet<String>,
    /// The outlines that the opening lacks: since the last record, and between earlier ones.
    latest: HashMap<String, Place>,
    strangers: HashMap<String, Place>,
}

impl Frame {
    pub(super) fn clause(&mut self, outline: &str, place: &Place) {
        if !self.has_record {
            self.opening.insert(outline.into());
        } else if !self.is_in_opening(outline) {
            self.latest.entry(outline.into()).or_insert_with(|| place.clone());
        }
    }

    pub(super) fn record(&mut self) {
        self.has_record = true;
        // Draining an empty table takes time.
        if self.latest.is_empty() {
            return;
        }
        for (outline, place) in self.latest.drain() {
            if self.strangers.len() < MOST_STRANGERS {
                self.strangers.entry(outline).or_insert(place);
            } else {
                // No clause has that outline, so the closing cannot answer for it.
                self.strangers.entry(String::new()).or_insert(place);
            }
        }
    }

    pub(super) fn is_in_opening(&self, outline: &str) -> bool {
        self.opening.contains(outline)
    }

    /// Whether earlier records have had it on their lines too.
    pub(super) fn is_usual_remark(&self, outline: &str) -> bool {
        self.strangers.get(outline).is_some_and(|place| place.is_beside_record)
    }

    /// At the end: the first text between records that the closing has not answered for.
    pub(super) fn first_stranger(&self) -> Option<&Place> {
        let unanswered = self.strangers.iter().filter(|(outline, _)| !self.latest.contains_key(*outline));
        unanswered.map(|(_, place)| place).min_by_key(|place| (place.line, &place.text))
    }
}
