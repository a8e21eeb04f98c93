//! Partial boards stored field by field, so that a vector holds one field of several boards.

use std::array::from_fn;

use super::Simd;

/// The widest vector, in `u32` lanes. Every field has room for that many past its end.
const SLACK: usize = 16;

/// A list of boards, each `FIELDS` words.
pub(crate) struct Batch<const FIELDS: usize> {
    fields: [Vec<u32>; FIELDS],
    len: usize,
}

impl<const FIELDS: usize> Default for Batch<FIELDS> {
    fn default() -> Self {
        Self { fields: from_fn(|_| Vec::new()), len: 0 }
    }
}

impl<const FIELDS: usize> Batch<FIELDS> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    pub(crate) fn fields(&self) -> [&[u32]; FIELDS] {
        from_fn(|i| &self.fields[i][..self.len])
    }

    /// Makes the batch `len` boards long, for the caller to fill in.
    #[inline(always)]
    pub(crate) fn overwrite(&mut self, len: usize) -> [&mut [u32]; FIELDS] {
        self.reserve(len);
        self.len = len;
        self.fields.each_mut().map(|field| &mut field[..len])
    }

    #[inline(always)]
    fn reserve(&mut self, len: usize) {
        if self.fields[0].len() < len + 2 * SLACK {
            self.fields.iter_mut().for_each(|field| field.resize(len + 2 * SLACK, 0));
        }
    }

    /// Opens the end of the batch for at least `extra` more boards.
    #[inline(always)]
    pub(crate) fn append(&mut self, extra: usize) -> Appender<'_, FIELDS> {
        self.reserve(self.len + extra);
        let (at, last_start) = (self.len, self.fields[0].len() - SLACK);
        Appender { fields: from_fn(|i| self.fields[i].as_mut_ptr()), at, last_start, len: &mut self.len }
    }

    /// Takes the boards out a vector at a time. Those that are not kept are gone afterwards.
    #[inline(always)]
    pub(crate) fn sieve(&mut self) -> Sieve<'_, FIELDS> {
        let end = std::mem::take(&mut self.len);
        Sieve { kept: self.append(end), read: 0, end }
    }
}

/// Holds the pointers and the length in registers while a loop adds boards.
pub(crate) struct Appender<'a, const FIELDS: usize> {
    fields: [*mut u32; FIELDS],
    at: usize,
    /// A whole vector fits in every field from any index up to this one.
    last_start: usize,
    len: &'a mut usize,
}

impl<const FIELDS: usize> Appender<'_, FIELDS> {
    /// Adds the boards in the lanes that `lanes` names.
    #[inline(always)]
    pub(crate) fn push<S: Simd>(&mut self, simd: S, boards: [S::Vector; FIELDS], lanes: u32) {
        const { assert!(size_of::<S::Vector>() <= 4 * SLACK) };
        assert!(self.at <= self.last_start);
        let packing = simd.prepare_packing(lanes);
        for (field, vector) in self.fields.into_iter().zip(boards) {
            // SAFETY: the batch is borrowed for as long as `self` lives, and the assertions keep
            // a whole vector within each field.
            unsafe { field.add(self.at).cast::<S::Vector>().write_unaligned(simd.pack32(vector, packing)) };
        }
        self.at += lanes.count_ones() as usize;
    }
}

impl<const FIELDS: usize> Drop for Appender<'_, FIELDS> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.len = self.at;
    }
}

pub(crate) struct Sieve<'a, const FIELDS: usize> {
    kept: Appender<'a, FIELDS>,
    read: usize,
    end: usize,
}

impl<const FIELDS: usize> Sieve<'_, FIELDS> {
    pub(crate) fn len(&self) -> usize {
        self.end
    }

    /// The next vector of boards, and which of its lanes hold one.
    #[inline(always)]
    pub(crate) fn next<S: Simd>(&mut self, simd: S) -> Option<([S::Vector; FIELDS], u32)> {
        const { assert!(size_of::<S::Vector>() <= 4 * SLACK) };
        if self.read >= self.end {
            return None;
        }
        let mut boards = [simd.zero(); FIELDS];
        for (vector, field) in boards.iter_mut().zip(self.kept.fields) {
            // SAFETY: `read < end`, and `sieve` reserved `SLACK` past `end`, which holds a vector.
            *vector = unsafe { field.add(self.read).cast::<S::Vector>().read_unaligned() };
        }
        let live = (1 << (self.end - self.read).min(S::BYTES / 4)) - 1;
        self.read += S::BYTES / 4;
        Some((boards, live))
    }

    /// Puts back some lanes of the vector last read. They overwrite only boards already read.
    #[inline(always)]
    pub(crate) fn keep<S: Simd>(&mut self, simd: S, boards: [S::Vector; FIELDS], lanes: u32) {
        self.kept.push(simd, boards, lanes);
    }
}
