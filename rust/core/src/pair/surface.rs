//! What a source and its translation share on the surface. These columns need no memory.

use crate::text::script::is_closed;
use crate::text::{Shape, Stem, Stemmed};

/// A bit for each trigram's hash, and how many are set. A sentence seldom has two that share one.
struct TrigramSet([u64; Self::WORDS], u32);

impl TrigramSet {
    const WORDS: usize = 64;

    fn of(trigrams: &[u16]) -> Self {
        let mut set = Self([0; _], 0);
        for &trigram in trigrams {
            let (word, bit) = (&mut set.0[usize::from(trigram / 64) % Self::WORDS], trigram % 64);
            set.1 += 1 - (*word >> bit & 1) as u32;
            *word |= 1 << bit;
        }
        set
    }

    fn count(&self) -> f32 {
        self.1 as f32
    }

    /// Dice's coefficient. Related words, and words that are copied, raise it.
    fn likeness(&self, other: &Self) -> f32 {
        let shared: u32 =
            self.0.iter().zip(&other.0).map(|(ours, theirs)| (ours & theirs).count_ones()).sum();
        2.0 * shared as f32 / (self.count() + other.count()).max(1.0)
    }
}

/// One side of a pair.
pub(super) struct Side<'a> {
    pub text: &'a str,
    pub stemmed: &'a Stemmed,
    /// How many of its words have each `Shape`, and how many of those the other side has too.
    words: [f32; 4],
    shared: [f32; 4],
    trigrams: TrigramSet,
}

impl<'a> Side<'a> {
    pub fn of(text: &'a str, stemmed: &'a Stemmed, other: &Stemmed) -> Self {
        let (mut words, mut shared) = ([0.0; 4], [0.0; 4]);
        for (&Stem { count, shape, .. }, theirs) in
            stemmed.stems.iter().zip(stemmed.counts_in(other))
        {
            words[shape as usize] += count as f32;
            shared[shape as usize] += count.min(theirs) as f32;
        }
        Self { text, stemmed, words, shared, trigrams: TrigramSet::of(&stemmed.trigrams) }
    }

    fn unshared(&self, shape: Shape) -> f32 {
        self.words[shape as usize] - self.shared[shape as usize]
    }

    fn name_share(&self) -> f32 {
        self.words[Shape::Name as usize] / (self.stemmed.words.len() + 1) as f32
    }

    /// The share of its words that it has had before.
    fn repeated(&self) -> f32 {
        1.0 - (self.stemmed.stems.len() + 1) as f32 / (self.stemmed.words.len() + 1) as f32
    }

    /// The same for its trigrams, which also shows a loop inside a word.
    fn repeated_trigrams(&self) -> f32 {
        1.0 - (self.trigrams.count() + 1.0) / (self.stemmed.trigrams.len() + 1) as f32
    }

    /// How often it has its most frequent two words in a row. A decoder that loops makes this high.
    fn most_repeated_bigram(&self) -> f32 {
        let Stemmed { words, stems, .. } = self.stemmed;
        // A bigram that comes twice takes two words that have come before.
        if words.len() < stems.len() + 2 {
            return 1.0;
        }
        let mut bigrams: Vec<_> =
            words.windows(2).map(|two| two[0].1.rotate_left(1) ^ two[1].1).collect();
        bigrams.sort_unstable();
        bigrams.chunk_by(PartialEq::eq).map(<[u64]>::len).max().unwrap_or(1) as f32
    }
}

/// The share of both sides' words of these shapes that the other side has too.
fn shared_words(source: &Side, target: &Side, shapes: &[Shape]) -> f32 {
    let sum = |of: fn(&Side) -> [f32; 4]| -> f32 {
        shapes.iter().map(|&it| of(source)[it as usize] + of(target)[it as usize]).sum()
    };
    sum(|side| side.shared) / sum(|side| side.words).max(1.0)
}

/// The number of punctuation marks that both sides have, and that only one has.
fn marks(source: &Side, target: &Side) -> (f32, f32) {
    let counts = || source.stemmed.marks.iter().zip(&target.stemmed.marks);
    let shared: u32 = counts().map(|(&ours, &theirs)| u32::from(ours.min(theirs))).sum();
    let unshared: u32 = counts().map(|(&ours, &theirs)| u32::from(ours.abs_diff(theirs))).sum();
    (shared as f32, unshared as f32)
}

const ALL_SHAPES: [Shape; 4] = [Shape::Caseless, Shape::Lowercase, Shape::Name, Shape::Number];

/// Takes a source and a target.
type Value = fn(&Side, &Side) -> f32;

/// Each column's name and value. A new one is a row here.
pub(super) const COLUMNS: &[(&str, Value)] = &[
    ("LengthRatio", |source, target| source.stemmed.length_ratio(target.stemmed)),
    ("LengthGap", |source, target| source.stemmed.length_ratio(target.stemmed).abs()),
    ("SourceLength", |source, _| source.stemmed.length.ln_1p()),
    ("SharedWords", |source, target| shared_words(source, target, &ALL_SHAPES)),
    ("SharedLowercase", |source, target| shared_words(source, target, &[Shape::Lowercase])),
    ("SharedNames", |source, target| shared_words(source, target, &[Shape::Name])),
    ("SharedNumbers", |source, target| shared_words(source, target, &[Shape::Number])),
    ("SharedTrigrams", |source, target| source.trigrams.likeness(&target.trigrams)),
    ("SharedMarks", |source, target| {
        let (shared, unshared) = marks(source, target);
        2.0 * shared / (2.0 * shared + unshared).max(1.0)
    }),
    ("UnsharedMarks", |source, target| marks(source, target).1.ln_1p()),
    ("LostNumbers", |source, _| source.unshared(Shape::Number).ln_1p()),
    ("AddedNumbers", |_, target| target.unshared(Shape::Number).ln_1p()),
    ("LostNames", |source, _| source.unshared(Shape::Name).ln_1p()),
    ("AddedNames", |_, target| target.unshared(Shape::Name).ln_1p()),
    ("SourceNames", |source, _| source.name_share()),
    ("TargetNames", |_, target| target.name_share()),
    ("SourceLetters", |source, _| source.stemmed.letter_share),
    ("TargetLetters", |_, target| target.stemmed.letter_share),
    ("Repeated", |_, target| target.repeated()),
    ("MoreRepeated", |source, target| target.repeated() - source.repeated()),
    ("MoreLoops", |source, target| {
        (target.most_repeated_bigram() / source.most_repeated_bigram()).ln()
    }),
    ("MoreRepeatedLetters", |source, target| {
        target.repeated_trigrams() - source.repeated_trigrams()
    }),
    ("EndsDiffer", |source, target| (is_closed(source.text) != is_closed(target.text)).into()),
    ("ScriptsDiffer", |source, target| (source.stemmed.script != target.stemmed.script).into()),
];
