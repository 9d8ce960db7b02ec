//! Which word of a translation each word of a hypothesis is aligned with.

/// The position in the translation that a word is linked to, whether the two are equal or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link(pub(super) u32);

impl Link {
    pub(super) const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn position(self) -> Option<usize> {
        (self != Self::NONE).then_some(self.0 as usize)
    }
}

/// The links of the top of each list of a batch. They are made once, for all that read them.
#[derive(Debug, Default)]
pub struct Alignments {
    /// How many of the first hypotheses of each list have theirs.
    pub(super) depth: usize,
    /// For each sentence, the place of its first hypothesis in `starts`.
    pub(super) firsts: Vec<usize>,
    /// For each of those hypotheses, where its links start.
    pub(super) starts: Vec<usize>,
    pub(super) links: Vec<Link>,
}

impl Alignments {
    /// Asks for the links of this many of the first hypotheses of each list.
    pub fn to_depth(depth: usize) -> Self {
        Self { depth, ..Self::default() }
    }

    /// Asks for at least this depth. It must be called before they are made.
    pub fn deepen(&mut self, depth: usize) {
        self.depth = self.depth.max(depth);
    }

    /// A link for each word of the hypothesis with this `rank`, in the sentence at this `place`.
    #[inline]
    pub fn of(&self, place: usize, rank: usize) -> &[Link] {
        assert!(rank < self.depth, "a stage reads only the links that it has asked for");
        let pair = self.firsts[place] + rank;
        let end = self.starts.get(pair + 1).copied().unwrap_or(self.links.len());
        &self.links[self.starts[pair]..end]
    }
}

/// Turns links around: for each of a translation's `words`, the hypothesis's word linked to it.
pub(crate) fn inverted(links: &[Link], words: usize) -> Vec<Option<usize>> {
    let mut columns = vec![None; words];
    for (column, link) in links.iter().enumerate() {
        if let Some(position) = link.position() {
            columns[position] = Some(column);
        }
    }
    columns
}
