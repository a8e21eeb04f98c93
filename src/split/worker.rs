//! What every way to compute a unit of the split can do.

use crate::base::error::Error;

/// Whether to give up. It is asked many times a second.
pub(crate) type Stopped<'a> = &'a dyn Fn() -> bool;

/// One thread's means to work through the units of a numbering. In order, they reuse tables.
pub(crate) trait UnitWorker {
    /// The unit's subtotal in sixths.
    fn subtotal(&mut self, unit: u64, stopped: Stopped) -> Result<u128, Error>;

    /// Puts blank tables where the steps before `unit` would have left their own, so that `unit` takes as
    /// long as it would in a real count. This worker's subtotals are worthless from then on.
    fn rehearse(&mut self, unit: u64);
}

/// Why a worker goes through a unit.
#[derive(Clone, Copy)]
pub(super) enum Purpose<'a> {
    Count(Stopped<'a>),
    /// See [`UnitWorker::rehearse`].
    Rehearsal,
}
