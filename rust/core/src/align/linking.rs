//! Links the words of other hypotheses to those of the one that is judged.

use super::myers::{Aligner, LONG, Prepared};
use super::pattern::Pattern;
use crate::lists::{Batch, Hypothesis};
use crate::simd::{Kernel, Portable, Vector};

/// Calls `visit` with the rank of each of the `others`, and for each of its words, the position
/// among the judged `words` that it is linked to, equal or not.
pub(crate) fn each_alignment(
    batch: &Batch,
    words: &[&str],
    others: &[Hypothesis],
    visit: impl FnMut(usize, &[Option<usize>]),
) {
    let job = Job { batch, words, others, visit };
    if words.len() > LONG { job.run::<Portable<1>>() } else { batch.settings.isa.run(job) }
}

struct Job<'a, F> {
    batch: &'a Batch,
    words: &'a [&'a str],
    others: &'a [Hypothesis],
    visit: F,
}

impl<F: FnMut(usize, &[Option<usize>])> Kernel for Job<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let (mut pattern, mut aligner) = (Pattern::new(), Aligner::<V>::new());
        pattern.set(self.batch.buffer(), self.words);
        let mut links = Vec::new();
        for (first, group) in (0..).step_by(V::LANES).zip(self.others.chunks(V::LANES)) {
            aligner.align_group(Prepared::Words(&pattern), self.batch, group);
            for lane in 0..group.len() {
                links.clear();
                for column in 0..aligner.length(lane) {
                    links.push(aligner.link(lane, column));
                }
                (self.visit)(first + lane, &links);
            }
        }
    }
}
