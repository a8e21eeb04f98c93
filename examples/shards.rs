//! Counts in three shards that can be stopped and resumed, and merges them.
//!
//!     cargo run --release --example shards -- FOLDER

use std::path::PathBuf;

use nq_fast::{Board, Counter, Shard, ShardSet};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder for the shards")?);
    std::fs::create_dir_all(&folder)?;
    for index in 1..=3 {
        let counter = Counter::new(Board::new(18)?).shard(Shard::new(index, 3)?);
        let report = counter.checkpoint(folder.join(format!("{index}.nq"))).report()?;
        println!("shard {index} took {:.2} s", report.seconds);
    }
    println!("{}", ShardSet::open([folder])?.total()?);
    Ok(())
}
