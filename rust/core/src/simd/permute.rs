//! Moves values between lanes. With sixteen lanes, a vector can then serve as a table.
//!
//! The methods here say in plain Rust what each does. AVX-512 has an instruction for each.

use bytemuck::Pod;

/// A quarter is four neighbouring lanes of sixteen.
pub(crate) const QUARTER: usize = 4;

pub(crate) trait Permute: Pod {
    /// Whether it has sixteen lanes, and kernels should use these methods. No kernel does otherwise.
    const PERMUTES: bool = false;

    #[inline(always)]
    fn lanes(&self) -> &[u32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    #[inline(always)]
    fn from_fn(value: impl Fn(usize) -> u32) -> Self {
        let mut vector = [Self::zeroed()];
        let lanes: &mut [u32] = bytemuck::cast_slice_mut(&mut vector);
        for (at, lane) in lanes.iter_mut().enumerate() {
            *lane = value(at);
        }
        vector[0]
    }

    fn of_quarters(quarters: [&[u32; QUARTER]; 4]) -> Self {
        Self::from_fn(|at| quarters[at / QUARTER][at % QUARTER])
    }

    /// Each lane takes the one that the low four bits of its place name.
    fn permuted(self, places: Self) -> Self {
        self.permuted_with(self, places)
    }

    /// The same with five bits, where the lanes of `high` come after its own.
    fn permuted_with(self, high: Self, places: Self) -> Self {
        Self::from_fn(|at| {
            let place = places.lanes()[at] as usize;
            [self, high][place / 16 % 2].lanes()[place % 16]
        })
    }

    /// A bit for each half of each lane that has any of these `bits`. The first lane's low half is lowest.
    fn halves_having(self, bits: u16) -> u32 {
        let has = |half: u32| u32::from(half as u16 & bits != 0);
        self.lanes()
            .iter()
            .rev()
            .fold(0, |found, &lane| 4 * found + 2 * has(lane >> 16) + has(lane))
    }

    /// Rotates each lane by its own number of bits.
    fn rotate_left(self, bits: Self) -> Self {
        Self::from_fn(|at| self.lanes()[at].rotate_left(bits.lanes()[at]))
    }

    /// Transposes each square of 4 by 4 that one quarter of the four `rows` makes.
    fn transposed_quarters(rows: [Self; QUARTER]) -> [Self; QUARTER] {
        std::array::from_fn(|row| {
            Self::from_fn(|at| rows[at % QUARTER].lanes()[at - at % QUARTER + row])
        })
    }
}
