//! Transposition: of byte matrices, and of lanes into bit planes.

use bytemuck::cast_slice;

use crate::base::simd::{Group, Simd};

/// One vector per diagonal. Bit `l` of byte `g` says whether lane `l` of group `g` leaves it free.
pub(super) type Planes<S> = [<S as Simd>::Vector; 64];

/// Transposes a matrix of `S::BYTES` rows, each `columns.len()` bytes long, a multiple of 16. Column
/// `i` goes to `columns[place(i)]`.
#[inline(always)]
pub(super) fn transpose_bytes<S: Simd>(
    simd: S,
    matrix: &[u8],
    columns: &mut [S::Vector],
    place: impl Fn(usize) -> usize,
) {
    let stride = columns.len() / 16;
    let matrix: &[[u8; 16]] = &cast_slice(matrix)[..S::BYTES * stride];
    for strip in 0..stride {
        let mut rows = [simd.zero(); 16];
        for (i, row) in rows.iter_mut().enumerate() {
            *row = simd.join(|part| matrix[(16 * part + i) * stride + strip]);
        }
        // Four perfect shuffles transpose each 16 by 16 square.
        let rows = riffle(simd, riffle(simd, riffle(simd, riffle(simd, rows))));
        for (i, row) in rows.into_iter().enumerate() {
            columns[place(16 * strip + i)] = row;
        }
    }
}

#[inline(always)]
fn riffle<S: Simd>(simd: S, rows: [S::Vector; 16]) -> [S::Vector; 16] {
    let mut out = rows;
    for i in 0..8 {
        [out[2 * i], out[2 * i + 1]] = simd.interleave(rows[i], rows[i + 8]);
    }
    out
}

/// The planes of one vector's groups.
#[inline(always)]
pub(super) fn bit_planes<S: Simd>(simd: S, groups: &[Group], planes: &mut Planes<S>) {
    // After this, `planes[8 * b + l]` has byte `b` of lane `l` of every group.
    let significance = |byte: usize| if cfg!(target_endian = "big") { 7 - byte } else { byte };
    transpose_bytes(simd, cast_slice(groups), planes, |i| 8 * significance(i % 8) + i / 8);
    for lanes in planes.as_chunks_mut().0 {
        swap_bits(simd, lanes, 4, 0x0f0f_0f0f);
        swap_bits(simd, lanes, 2, 0x3333_3333);
        swap_bits(simd, lanes, 1, 0x5555_5555);
    }
}

/// One of the three rounds that transpose an 8 by 8 matrix of bits in every byte position.
#[inline(always)]
fn swap_bits<S: Simd>(simd: S, rows: &mut [S::Vector; 8], distance: usize, low_bits: u32) {
    for low in 0..8 {
        if low & distance == 0 {
            let high = low + distance;
            let differences = simd.xor(simd.shift_right32(rows[low], distance as u32), rows[high]);
            let differences = simd.and(differences, simd.splat32(low_bits));
            rows[high] = simd.xor(rows[high], differences);
            rows[low] = simd.xor(rows[low], simd.shift_left32(differences, distance as u32));
        }
    }
}

/// The lanes that spare a square, given the `diagonals` of its row.
#[inline(always)]
pub(super) fn square<S: Simd>(
    simd: S,
    planes: &Planes<S>,
    diagonals: [usize; 2],
    column: usize,
) -> S::Vector {
    simd.and(planes[(diagonals[0] + column) % 64], planes[(diagonals[1] + column) % 64])
}
