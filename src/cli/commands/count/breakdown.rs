//! `count --by`

use std::io::Write;
use std::time::Instant;

use nq_fast::{Breakdown, Counter, Error, Monitor, write_heat_map};
use serde_json::{Value, json};

use super::request::Request;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output;
use crate::cli::runtime::supervise::Supervisor;

const SYMMETRIES: [&str; 3] = ["none", "half-turn", "quarter-turn"];

/// The counts, a row for each line of the output.
fn table(counter: &Counter, by: Breakdown) -> Result<Vec<Vec<u128>>, Error> {
    let one_each = |counts: Vec<u128>| counts.into_iter().map(|count| vec![count]).collect();
    match by {
        Breakdown::Column => counter.by_column().map(one_each),
        Breakdown::Square => counter.by_square(),
        Breakdown::Symmetry => {
            Ok(counter.by_symmetry()?.map(|kind| vec![kind.solutions, kind.classes]).into())
        }
        _ => counter.by_depth().map(one_each),
    }
}

pub(super) fn run(request: &Request, by: Breakdown, is_range: bool) -> Result<(), Failure> {
    let (args, n, monitor, clock) = (request.args, request.board.size(), Monitor::new(), Instant::now());
    let saves = args.checkpoint.is_some();
    let supervisor = Supervisor::new(format!("N = {n}"), request.common.progress, &monitor);
    let supervisor = Supervisor { needs_reader: !saves, saves, ..supervisor };
    let counts = supervisor.run(request.pool, || table(&request.counter(&monitor), by))?;
    if args.format.is_some() {
        let mut out = output::stdout();
        write_heat_map(&counts, &mut out)?;
        return out.flush().map_err(Failure::from_output);
    }
    let rows: Vec<Vec<_>> = counts.iter().map(|row| row.iter().map(u128::to_string).collect()).collect();
    if args.json {
        let symmetry = |(name, row): (&&str, &Vec<String>)| json!({"symmetry": name, "solutions": row[0], "classes": row[1]});
        let counts: Value = match by {
            Breakdown::Square => rows.into(),
            Breakdown::Symmetry => SYMMETRIES.iter().zip(&rows).map(symmetry).collect(),
            _ => rows.concat().into(),
        };
        return output::line(output::versioned(
            json!({"n": n, "by": by.to_string(), "counts": counts, "seconds": clock.elapsed().as_secs_f64()}),
        ));
    }
    let line = |(index, row): (usize, &Vec<String>)| {
        let name = match by {
            Breakdown::Column => Some((index + 1).to_string()),
            Breakdown::Square => None,
            Breakdown::Symmetry => Some(SYMMETRIES[index].into()),
            _ => Some(index.to_string()),
        };
        is_range
            .then(|| n.to_string())
            .iter()
            .chain(&name)
            .chain(row)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join("\t")
    };
    output::write(|out| rows.iter().enumerate().try_for_each(|row| writeln!(out, "{}", line(row))))
}
