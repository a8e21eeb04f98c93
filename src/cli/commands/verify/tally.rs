//! What `verify` has found in one listing, and its summary.

use nq_fast::Rules;
use serde_json::{Value, json};

use crate::cli::runtime::output::plural;

#[derive(Default)]
pub(super) struct Tally {
    pub boards: u64,
    pub faults: u64,
    /// Those that are faults however the rest of the text is to be read.
    pub sure_faults: u64,
    pub duplicates: u64,
    pub wrong_totals: u64,
    pub right_total: Option<u128>,
    /// The solutions that it must have, if that is asked and all of it has been read.
    pub expected: Option<u128>,
    /// Why it cannot be passed, even if nothing in it is known to be wrong.
    pub refusal: Option<String>,
}

impl Tally {
    pub(super) fn valid(&self) -> u64 {
        self.boards - self.faults - self.duplicates
    }

    fn missing(&self) -> Option<u128> {
        self.expected.map(|expected| expected.saturating_sub(self.valid().into()))
    }

    /// A sure "no" outranks a refusal.
    pub(super) fn exit_code(&self) -> u8 {
        let is_wrong = self.sure_faults + self.duplicates + self.wrong_totals > 0 || self.missing() > Some(0);
        if is_wrong { 1 } else { 2 * u8::from(self.refusal.is_some()) }
    }

    pub(super) fn json(&self, rules: Rules) -> Value {
        json!({
            "kind": "summary",
            "rules": rules.to_string(),
            "ok": self.exit_code() == 0,
            "boards": self.boards.to_string(),
            "valid": self.valid().to_string(),
            "faults": self.faults.to_string(),
            "duplicates": self.duplicates.to_string(),
            "wrong_totals": self.wrong_totals.to_string(),
            "missing": self.missing().map(|missing| missing.to_string()),
            "refusal": self.refusal,
        })
    }

    pub(super) fn text(&self) -> String {
        let mut text = format!("{}: {} valid", plural(self.boards, "board"), self.valid());
        if self.valid() < self.boards {
            text += &format!(", {} faulty, {}", self.faults, plural(self.duplicates, "duplicate"));
        }
        match self.missing().zip(self.expected) {
            Some((0, _)) => text += ", none missing",
            Some((missing, expected)) => text += &format!(", {missing} missing of {expected}"),
            None => {}
        }
        match self.right_total {
            _ if self.wrong_totals > 0 => text += &format!(", {}", plural(self.wrong_totals, "faulty total")),
            Some(total) if self.boards == 0 => text += &format!(", and the total of {total} is right"),
            _ => {}
        }
        text
    }
}
