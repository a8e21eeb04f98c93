//! The three ways in which a term's lines fall in two. Each can index an array of two.

use std::ops::{Index, IndexMut};

use super::lines::lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parity {
    Even,
    Odd,
}

/// The first colour is the one that a unit names lines for. The second has all the other lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    First,
    Second,
}

/// One of a colour's two sub-boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Anchor,
    Partner,
}

pub(crate) type ByParity<T> = [T; 2];
pub(crate) type ByColour<T> = [T; 2];

macro_rules! two_sided {
    ($($name:ident: $one:ident, $other:ident;)*) => {$(
        impl $name {
            pub(crate) const BOTH: [Self; 2] = [Self::$one, Self::$other];
        }

        impl<T> Index<$name> for [T; 2] {
            type Output = T;

            #[inline(always)]
            fn index(&self, side: $name) -> &T {
                &self[side as usize]
            }
        }

        impl<T> IndexMut<$name> for [T; 2] {
            #[inline(always)]
            fn index_mut(&mut self, side: $name) -> &mut T {
                &mut self[side as usize]
            }
        }
    )*};
}

two_sided! {
    Parity: Even, Odd;
    Colour: First, Second;
    Role: Anchor, Partner;
}

impl Parity {
    /// That of a line which has moved this far.
    pub(crate) fn after(self, distance: usize) -> Self {
        Self::BOTH[(self as usize + distance) % 2]
    }

    pub(crate) fn other(self) -> Self {
        self.after(1)
    }

    /// How many lines of a board of size `n` have it.
    pub(crate) fn lines(self, n: usize) -> usize {
        lines(n, self as usize)
    }
}

impl Colour {
    pub(crate) fn other(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }

    /// In version 2, the parity of the rows in this role at step 0.
    pub(crate) fn rows(self, role: Role) -> Parity {
        if self == Self::First { role.columns() } else { role.columns().other() }
    }
}

impl Role {
    /// In version 2, the parity of its columns at step 0, in either colour.
    pub(crate) fn columns(self) -> Parity {
        if self == Self::Anchor { Parity::Even } else { Parity::Odd }
    }
}
