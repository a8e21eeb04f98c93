//! `audit`

use std::fmt::Write;
use std::time::{Duration, Instant};

use nq_fast::{Approximate, Approximation, Audit, Auditor, Error, LayerSum, Monitor, Sampler, ShardSet};
use serde_json::{Value, json};

use super::args::{AuditArgs, Common};
use super::failure::Failure;
use super::output::{self, duration, percent, plural};
use super::supervise::{Supervisor, thread_pool};
use super::{machine, merge};

/// Without `--pieces`: how many are rechecked, unless all the work took less than some seconds.
const SAMPLE: usize = 20;
const QUICK_SECONDS: f64 = 10.0;
/// An estimate contradicts a count only if it is this precise, and this many standard errors away.
const PRECISE: f64 = 0.02;
const TOO_FAR: f64 = 6.0;

struct Findings<'a> {
    set: &'a ShardSet,
    audit: Audit,
    seed: u64,
    seconds: f64,
    /// These two exist once the count is complete.
    total: Option<Result<u128, Error>>,
    approximation: Option<Approximation>,
}

pub(super) fn run(args: &AuditArgs, common: &Common) -> Result<(), Failure> {
    let (set, monitor, pool) =
        (merge::gather(&args.files.paths)?, Monitor::new(), thread_pool(common.useful_threads())?);
    let (seed, clock) = (args.seed.unwrap_or_else(|| fastrand::u32(..).into()), Instant::now());
    let pieces = args.pieces.unwrap_or(if set.seconds() < QUICK_SECONDS { usize::MAX } else { SAMPLE });
    let auditor = Auditor::new(&set).pieces(pieces).seed(seed).plain(args.plain).kernel(common.kernel());
    let auditor = auditor.memory_limit(machine::memory_allowed()).monitor(&monitor);
    let audit = Supervisor::new("audit".into(), common.progress, &monitor).run(&pool, || auditor.run())?;
    let seconds = clock.elapsed().as_secs_f64();

    let sampler = Sampler::new(set.board()).seed(seed).monitor(&monitor);
    let sampler = sampler.time(Duration::from_secs_f64(set.seconds().clamp(0.2, 10.0)));
    let sample =
        || Supervisor::new("sampling".into(), common.progress, &monitor).run(&pool, || sampler.run());
    let approximation = set.is_finished().then(sample).transpose()?;
    let findings = Findings {
        set: &set,
        audit,
        seed,
        seconds,
        total: set.is_finished().then(|| set.total()),
        approximation,
    };

    let faults = findings.faults();
    let printed = if args.files.json {
        output::line(findings.json(&faults))
    } else {
        output::line(findings.text(&faults))
    };
    if faults.is_empty() {
        printed
    } else {
        Err(Error::CheckFailed(format!("the audit failed:\n  {}", faults.join("\n  "))).into())
    }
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

    /// The estimate of a layer, or of all for `None`, and how many standard errors it is above the count.
    fn comparison(&self, layer: Option<&LayerSum>) -> Option<(Approximate, f64)> {
        let approximation = self.approximation.as_ref()?;
        let (mut estimate, sixths) = match layer {
            Some(sum) => (approximation.layers[sum.layer?], sum.sixths),
            None => (
                approximation.total,
                self.audit
                    .layers
                    .iter()
                    .filter(|sum| sum.layer.is_some())
                    .map(|sum| sum.sixths)
                    .fold(0, u128::saturating_add),
            ),
        };
        let n = self.set.size();
        if n.is_multiple_of(2)
            && !self.set.is_constrained()
            && layer.is_some_and(|sum| sum.layer.map(|layer| 4 * layer) != Some(n))
        {
            estimate.log10 += 2f64.log10();
        }
        // A small board can come out exact, but for rounding.
        estimate.relative_error = estimate.relative_error.max(1e-9);
        Some((estimate, estimate.errors_from(sixths as f64 / 6.0))).filter(|_| estimate.log10.is_finite())
    }

    fn faults(&self) -> Vec<String> {
        let wrong = self.audit.checked.iter().filter(|piece| !piece.agrees());
        let mut faults: Vec<_> = wrong.map(output::mismatch).collect();
        faults.extend(self.total.iter().filter_map(|total| Some(total.as_ref().err()?.to_string())));
        for layer in self.audit.layers.iter().filter(|sum| sum.exact).map(Some).chain([None]) {
            if let Some((estimate, errors)) = self.comparison(layer)
                && estimate.relative_error < PRECISE
                && errors.abs() > TOO_FAR
            {
                let name = layer
                    .and_then(|sum| sum.layer)
                    .map_or("the total".into(), |layer| format!("layer {layer}"));
                faults.push(format!(
                    "{name} is {:.0} standard errors from its estimate of {estimate}",
                    errors.abs()
                ));
            }
        }
        faults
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

    fn text(&self, faults: &[String]) -> String {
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

        line(format!(
            "\n{:<9} {:>24}{}",
            "Layer",
            "Solutions",
            if self.approximation.is_some() { "   Monte Carlo estimate" } else { " so far" }
        ));
        let compared = |layer| {
            let shown = |(estimate, errors): (Approximate, f64)| {
                format!(
                    "   {estimate} ± {:.2}%, {errors:+.1} standard errors",
                    100.0 * estimate.relative_error
                )
            };
            self.comparison(layer).map(shown).unwrap_or_default()
        };
        for sum in &audit.layers {
            let name = sum.layer.map_or("symmetric".into(), |layer| {
                format!("{layer}{}", if sum.exact { "" } else { " (about)" })
            });
            line(format!("{name:<9} {:>24}{}", solutions(sum.sixths), compared(Some(sum))));
        }
        if let (Some(Ok(total)), []) = (&self.total, faults) {
            line(format!(
                "{:<9} {total:>24}{}",
                "Count",
                if set.is_unique() { " unique".into() } else { compared(None) }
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
        text + if faults.is_empty() { "\nNo fault was found." } else { "\nFAILED" }
    }

    fn json(&self, faults: &[String]) -> Value {
        let Self { set, audit, .. } = self;
        let compared = |layer| {
            self.comparison(layer).map(|(estimate, errors)| {
                json!({"approximate_count": estimate.to_string(), "relative_error": estimate.relative_error, "standard_errors": errors})
            })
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
            json!({"layer": sum.layer, "sixths": sum.sixths.to_string(), "exact": sum.exact, "estimate": compared(Some(sum))})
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
            "n": set.size(),
            "unique": set.is_unique(),
            "format_version": set.format_version(),
            "shards": set.shards(),
            "finished": set.is_finished(),
            "fraction": set.fraction(),
            "count": self.total.as_ref().and_then(|total| total.as_ref().ok()).filter(|_| faults.is_empty()).map(u128::to_string),
            "estimate": compared(None),
            "ok": faults.is_empty(),
            "faults": faults,
            "seed": self.seed.to_string(),
            "method": self.method(),
            "seconds": self.seconds,
            "recorded_pieces": audit.recorded_pieces,
            "pieces": pieces.collect::<Vec<_>>(),
            "layers": layers.collect::<Vec<_>>(),
            "done_by": done_by.collect::<Vec<_>>(),
            "confirmed_shards": audit.confirmed_shards,
            "chance_to_catch": odds.collect::<Vec<_>>(),
        }))
    }
}
