//! `audit`

use std::fmt::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use nq_fast::{Algorithm, Audit, Comparison, Counter, Error, ShardSet};
use serde_json::{Value, json};

use super::{merge, status};
use crate::cli::args::{AuditArgs, Common};
use crate::cli::runtime::failure::{CHECK_FAILED, Failure};
use crate::cli::runtime::output::{self, duration, percent, plural};

/// Without `--pieces`: how many are rechecked, unless all the work took less than some seconds.
const SAMPLE: usize = 20;
const QUICK_SECONDS: f64 = 10.0;

struct Findings<'a> {
    set: &'a ShardSet,
    audit: Audit,
    seed: u64,
    seconds: f64,
}

pub(crate) fn run(args: &AuditArgs, common: &Common) -> Result<(), Failure> {
    let Some(breakdown) = status::breakdown_in(&args.files.paths)? else {
        return audit(&args.files.paths, args, common);
    };
    // Each part is a count of its own. One that fails its audit does not spare the others theirs.
    let mut failures = Vec::new();
    for (index, path) in breakdown.paths.iter().filter(|path| path.exists()).enumerate() {
        if !args.files.json {
            output::line(format_args!("{}{}", if index > 0 { "\n" } else { "" }, path.display()))?;
        }
        match audit(std::slice::from_ref(path), args, common) {
            Err(failure) if failure.code == CHECK_FAILED => {
                failures.push(format!("{}: {}", path.display(), failure.message.unwrap_or_default()))
            }
            outcome => outcome?,
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(Error::CheckFailed(failures.join("\n")).into()) }
}

fn audit(paths: &[PathBuf], args: &AuditArgs, common: &Common) -> Result<(), Failure> {
    let set = merge::gather(paths)?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let pieces = args.pieces.unwrap_or(if set.seconds() < QUICK_SECONDS { usize::MAX } else { SAMPLE });
    let mut auditor = merge::auditor(&set, common)
        .pieces(pieces)
        .seed(seed)
        .plain(args.plain)
        .weights(args.weights)
        .approximate(Duration::from_secs_f64(set.seconds().clamp(0.2, 10.0)));
    if let Some(bytes) = args.cache.bytes {
        auditor = auditor.cache(bytes);
    }
    let clock = Instant::now();
    let audit = common.supervisor("audit").run(|monitor| auditor.monitor(monitor).run())?;
    let findings = Findings { set: &set, audit, seed, seconds: clock.elapsed().as_secs_f64() };

    let printed = if args.files.json {
        output::line(merge::with_subject(findings.json(), &set))
    } else {
        output::line(findings.text())
    };
    merge::verdict("audit", &findings.audit).and(printed)
}

/// A subtotal in solutions. Only the sum of all is sure to be whole.
fn solutions(sixths: u128) -> String {
    if sixths.is_multiple_of(6) {
        (sixths / 6).to_string()
    } else {
        format!("{} {}/6", sixths / 6, sixths % 6)
    }
}

impl Findings<'_> {
    fn method(&self) -> String {
        self.audit.kernel.map_or("plain".into(), |kernel| kernel.to_string())
    }

    /// What no check of this audit has covered.
    fn taken_on_trust(&self) -> Vec<String> {
        let Self { set, audit, .. } = self;
        let unchecked = audit.recorded_pieces - audit.checked.len();
        let is_split = set.algorithm() == Algorithm::Split;
        let is_published = audit.count.is_some()
            && !set.is_constrained()
            && !set.is_unique()
            && set.size() <= Counter::LARGEST_CHECKED;
        let trusted = [
            (
                unchecked > 0,
                format!("{} that this audit did not recompute", plural(unchecked, "recorded piece")),
            ),
            (
                audit.kernel.is_some(),
                "the fast code, which both counted and recomputed; --plain shares none of it".into(),
            ),
            (
                is_split && audit.weights_ok.is_none() && !is_published,
                "the weights of the terms; --weights tests them".into(),
            ),
            (
                is_split,
                "the colour split's formula, and the proof that the moment bound skips only zeros".into(),
            ),
            (!is_split, "the list of parts and their weights, which recomputing uses too".into()),
            (true, "that no file is forged: its checksum detects only accidents".into()),
        ];
        trusted.into_iter().filter_map(|(is_trusted, what)| is_trusted.then_some(what)).collect()
    }

    /// The numbers of bad pieces that the report gives odds for.
    fn suppositions(&self) -> Vec<usize> {
        let mut bad = vec![
            1,
            self.audit.recorded_pieces.div_ceil(100).max(1),
            self.audit.recorded_pieces.div_ceil(10).max(1),
        ];
        bad.dedup();
        bad
    }

    fn text(&self) -> String {
        let (Self { set, audit, .. }, mut text) = (self, String::new());
        let mut line = |line: String| writeln!(text, "{line}").expect("a string takes any text");
        line(format!("Audit by nq-fast {} on {}", env!("CARGO_PKG_VERSION"), nq_fast::cpu_name()));
        line(format!(
            "{}, {}, format version {}",
            merge::headline(set),
            plural(set.shards(), "shard"),
            set.format_version()
        ));

        line("\nDone by".into());
        for who in &audit.contributors {
            line(match who.build.is_empty() {
                true => format!(
                    "  the {} kernel; format version 1 records no build or CPU",
                    who.kernel.escape_debug()
                ),
                false => format!(
                    "  build {}, {} kernel, {}: {}",
                    who.build.escape_debug(),
                    who.kernel.escape_debug(),
                    who.cpu.escape_debug(),
                    plural(who.units, "unit")
                ),
            });
        }
        if !audit.confirmed_shards.is_empty() {
            line(format!("  done twice, with one result: shards {}", output::runs(&audit.confirmed_shards)));
        }
        if !audit.agreeing_shards.is_empty() {
            let shards = output::runs(&audit.agreeing_shards);
            line(format!("  in files that agree, and may share their work: shards {shards}"));
        }

        line(format!(
            "\n{:<9} {:>24}{}",
            "Layer",
            "Solutions",
            match set.is_finished() {
                true if !set.has_layers() => "",
                true => "   Monte Carlo estimate",
                false => " so far",
            }
        ));
        let compared = |comparison: Option<Comparison>| {
            let Some(Comparison { approximate, standard_errors, .. }) = comparison else {
                return String::new();
            };
            let percent = 100.0 * approximate.relative_error;
            format!("   {approximate} ± {percent:.2}%, {standard_errors:+.1} standard errors")
        };
        let unlayered = if set.algorithm() == Algorithm::Split { "symmetric" } else { "parts" };
        for sum in &audit.layers {
            let name = sum.layer.map_or(unlayered.into(), |layer| {
                format!("{layer}{}", if sum.exact { "" } else { " (about)" })
            });
            line(format!("{name:<9} {:>24}{}", solutions(sum.sixths), compared(sum.estimate)));
        }
        if let Some(total) = audit.count {
            line(format!(
                "{:<9} {total:>24}{}",
                "Count",
                if set.is_unique() { " unique".into() } else { compared(audit.estimate) }
            ));
        }

        let (checked, recorded) = (audit.checked.len(), plural(audit.recorded_pieces, "recorded piece"));
        line(format!(
            "\nRecomputed {checked} of {recorded} in {} (seed {}, {})",
            duration(self.seconds),
            self.seed,
            self.method()
        ));
        for piece in &audit.checked {
            let verdict = if piece.agrees() {
                "agrees".into()
            } else {
                format!("DIFFERS, and should be {}", solutions(piece.recomputed))
            };
            line(format!(
                "  piece {} of {}: {} {verdict}",
                piece.number,
                piece.path.display(),
                solutions(piece.recorded)
            ));
        }
        let odds = |bad| format!("{} for {}", percent(audit.chance_to_catch(bad)), plural(bad, "bad piece"));
        line(format!(
            "Chance of catching a fault: {}",
            self.suppositions().into_iter().map(odds).collect::<Vec<_>>().join(", ")
        ));
        if let Some(is_right) = audit.weights_ok {
            line(format!("\nThe weights {} their test.", if is_right { "passed" } else { "FAILED" }));
        }
        line("\nTaken on trust".into());
        self.taken_on_trust().into_iter().for_each(|what| line(format!("  {what}")));
        text + if audit.faults.is_empty() { "\nNo fault was found." } else { "\nFAILED" }
    }

    fn json(&self) -> Value {
        let Self { set, audit, .. } = self;
        let compared = |comparison: Option<Comparison>| {
            let Comparison { approximate, standard_errors, .. } = comparison?;
            Some(json!({
                "approximate_count": approximate.to_string(),
                "relative_error": approximate.relative_error,
                "standard_errors": standard_errors,
            }))
        };
        let pieces = audit.checked.iter().map(|piece| {
            json!({
                "piece": piece.number,
                "path": piece.path.to_string_lossy(),
                "units": piece.units.iter().map(|span| [span.start, span.end]).collect::<Vec<_>>(),
                "recorded_sixths": piece.recorded.to_string(),
                "recomputed_sixths": piece.recomputed.to_string(),
                "ok": piece.agrees(),
            })
        });
        let layers = audit.layers.iter().map(|sum| {
            json!({"layer": sum.layer, "sixths": sum.sixths.to_string(), "exact": sum.exact, "estimate": compared(sum.estimate)})
        });
        let done_by = audit
            .contributors
            .iter()
            .map(|who| json!({"build": who.build, "kernel": who.kernel, "cpu": who.cpu, "units": who.units}));
        let odds = self
            .suppositions()
            .into_iter()
            .map(|bad| json!({"bad_pieces": bad, "chance": audit.chance_to_catch(bad)}));
        output::versioned(json!({
            "paths": set.files().map(|file| file.path.to_string_lossy()).collect::<Vec<_>>(),
            "unique": set.is_unique(),
            "format_version": set.format_version(),
            "shards": set.shards(),
            "finished": set.is_finished(),
            "fraction": set.fraction(),
            "count": audit.count.map(|count| count.to_string()),
            "estimate": compared(audit.estimate),
            "ok": audit.faults.is_empty(),
            "faults": audit.faults,
            "weights_ok": audit.weights_ok,
            "taken_on_trust": self.taken_on_trust(),
            "seed": self.seed.to_string(),
            "method": self.method(),
            "seconds": self.seconds,
            "recorded_pieces": audit.recorded_pieces,
            "pieces": pieces.collect::<Vec<_>>(),
            "layers": layers.collect::<Vec<_>>(),
            "done_by": done_by.collect::<Vec<_>>(),
            "confirmed_shards": audit.confirmed_shards,
            "agreeing_shards": audit.agreeing_shards,
            "chance_to_catch": odds.collect::<Vec<_>>(),
        }))
    }
}
