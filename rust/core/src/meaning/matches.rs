//! Each piece's best match in another text.

use std::sync::Arc;

use crate::lists::Batch;
use crate::lists::vectors::{Best, BothWays, Encoded, UNIT};
use crate::simd::{Isa, Kernel, Vector};

/// The share of a text's mean that is taken from its pieces. All of it would leave one piece nothing.
pub(super) const CENTRING: f32 = 0.8;

#[inline(always)]
pub fn cosine(left: &[i16], right: &[i16]) -> f32 {
    let products = left.iter().zip(right).map(|(&a, &b)| i32::from(a) * i32::from(b));
    products.fold(0, i32::wrapping_add) as f32 / (UNIT * UNIT)
}

/// Both texts have pieces.
#[derive(Clone, Debug)]
pub struct Matches {
    sides: BothWays,
    own: usize,
}

impl Matches {
    pub fn between(isa: Isa, own: &Encoded, other: &Encoded) -> Self {
        Self { sides: Arc::new(isa.run(Pair([own, other]))), own: 0 }
    }

    /// Each pair of a batch's texts is worked out once.
    pub fn kept(batch: &Batch, own: &Encoded, other: &Encoded) -> Self {
        let vectors = batch.vectors.get().expect("the texts are this batch's");
        let mut memo = vectors.matched.lock().expect("nothing panics under the lock");
        let [ours, theirs] = [own, other].map(|it| std::ptr::from_ref(it).addr());
        let (sides, own) = match memo.get(&[theirs, ours]) {
            Some(sides) => (sides, 1),
            None => {
                let new = || Self::between(batch.settings.isa, own, other).sides;
                (&*memo.entry([ours, theirs]).or_insert_with(new), 0)
            }
        };
        Self { sides: sides.clone(), own }
    }

    pub fn own(&self) -> &[Best] {
        &self.sides[self.own]
    }

    pub fn other(&self) -> &[Best] {
        &self.sides[1 - self.own]
    }

    /// How well the other supports its pieces, and how well it covers the other's.
    pub fn means(&self, value: impl Fn(&Best) -> f32) -> [f32; 2] {
        [self.own(), self.other()].map(|it| it.iter().map(&value).sum::<f32>() / it.len() as f32)
    }

    pub fn covered(&self) -> f32 {
        self.means(|it| it.contrast)[1]
    }

    pub fn likeness(&self) -> f32 {
        self.means(|it| it.cosine).iter().sum::<f32>() / 2.0
    }
}

struct Pair<'a>([&'a Encoded; 2]);

impl Kernel for Pair<'_> {
    type Output = [Vec<Best>; 2];

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let [left, right] = self.0;
        // For each piece: what centring takes from its products, and one over its new length.
        let mut terms = [Vec::new(), Vec::new()];
        let both = CENTRING * cosine(&left.centre, &right.centre) / 2.0;
        for (terms, (own, other)) in terms.iter_mut().zip([(left, right), (right, left)]) {
            let square = CENTRING * cosine(&own.centre, &own.centre);
            for row in own.values.chunks_exact(own.width) {
                let length = 1.0 + CENTRING * (square - 2.0 * cosine(row, &own.centre));
                let taken = CENTRING * (cosine(row, &other.centre) - both);
                terms.push((taken, length.max(1e-4).sqrt().recip()));
            }
        }
        let none = Best { cosine: -1.0, contrast: -2.0, piece: 0, is_mutual: false };
        let [mut ours, mut theirs] = self.0.map(|it| vec![none; it.pieces.len()]);
        for (i, (one, a)) in ours.iter_mut().zip(&terms[0]).enumerate() {
            for (j, (other, b)) in theirs.iter_mut().zip(&terms[1]).enumerate() {
                let plain = cosine(left.row(i), right.row(j));
                let contrast = (plain - (a.0 + b.0)) * (a.1 * b.1);
                for (best, piece) in [(&mut *one, j), (other, i)] {
                    best.cosine = best.cosine.max(plain);
                    if contrast > best.contrast {
                        (best.contrast, best.piece) = (contrast, piece);
                    }
                }
            }
        }
        for (i, one) in ours.iter_mut().enumerate() {
            one.is_mutual = theirs[one.piece].piece == i;
            theirs[one.piece].is_mutual |= one.is_mutual;
        }
        [ours, theirs]
    }
}
