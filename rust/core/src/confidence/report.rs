//! What users get for a sentence: its words, where they lie, and how far to trust them.

use std::ops::Range;
use std::sync::Arc;

use compact_str::CompactString;
use serde::Serialize;

use crate::align::Alignments;
use crate::align::rivals::Tally;
use crate::checks::Issue;
use crate::classify::logistic;
use crate::lists::ratings::{MOST_PENALTY, Severity};
use crate::lists::{Batch, Hypothesis, Id, Sentence, Weighting};
use crate::suggest::Suggestion;
use crate::text::WordLogprobs;

const MOST_ALTERNATIVES: usize = 5;
/// Of a longer list, the top is shown.
const MOST_SHOWN: usize = 16;

#[derive(Clone, Debug, Serialize)]
pub struct Alternative {
    /// Empty where hypotheses have no word in the place.
    pub word: CompactString,
    pub posterior: f64,
}

impl Alternative {
    pub fn shown(&self) -> &str {
        if self.word.is_empty() { "(no word)" } else { &self.word }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Word {
    pub word: CompactString,
    /// In code points, as Python indexes a string.
    pub start: usize,
    pub end: usize,
    pub confidence: f64,
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logprob: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternatives: Option<Vec<Alternative>>,
    /// If it is wrong, the log-odds that the error is major.
    #[serde(skip)]
    pub major_odds: Option<f64>,
}

/// A run of doubtful words.
#[derive(Clone, Debug, Serialize)]
pub struct Doubt {
    pub start: usize,
    pub end: usize,
    /// That of its most doubtful word.
    pub confidence: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Verdict {
    pub confidence: f64,
    pub ok: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// Where several files give one report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip)]
    pub line: usize,
    pub id: Id,
    pub text: String,
    pub words: Vec<Word>,
    /// The expected share of wrong words. An empty translation counts as wholly wrong.
    pub expected_error: f64,
    pub spans: Vec<Doubt>,
    pub low_evidence: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gaps: Option<Vec<Verdict>>,
    #[serde(skip)]
    pub source: Option<String>,
    /// The text and the source with their file's own tags, where those above have placeholders.
    #[serde(skip)]
    pub native_text: Option<String>,
    #[serde(skip)]
    pub native_source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    #[serde(flatten)]
    pub segment: Option<Assessment>,
    /// What the offsets count, if it is not code points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offsets: Option<&'static str>,
    #[serde(skip)]
    pub group: Option<Id>,
    #[serde(skip)]
    pub context: Option<Context>,
}

/// One of a pool's outputs, as a reader is shown it.
#[derive(Clone, Debug)]
pub struct Output {
    pub system: Option<String>,
    pub text: String,
    /// Where its words lie, in bytes.
    pub words: Vec<Range<usize>>,
}

/// The outputs that a report's translation stands among. The members of one pool share them.
#[derive(Clone, Debug)]
pub struct Context {
    pub outputs: Arc<[Output]>,
    /// The translation's place among them.
    pub own: usize,
}

pub(super) fn add_contexts(batch: &Batch, reports: &mut [Report]) {
    let shown = |hypothesis: &Hypothesis| Output {
        system: batch.system(hypothesis).map(String::from),
        text: batch.text(hypothesis.passage).into(),
        words: batch.spans(hypothesis.passage).into(),
    };
    let mut outputs: Arc<[Output]> = Arc::default();
    for (sentence, report) in batch.sentences.iter().zip(reports) {
        let own = sentence.member.unwrap_or(0);
        if batch.translation(sentence).is_none() {
            outputs = [shown(&Hypothesis::default())].into();
        } else if own == 0 {
            let count = if sentence.member.is_some() { usize::MAX } else { MOST_SHOWN };
            let list = batch.list(sentence).iter().take(count);
            outputs = sentence.given.iter().chain(list).map(shown).collect();
        }
        report.context = Some(Context { outputs: outputs.clone(), own });
    }
}

/// What a review says of the whole segment.
#[derive(Clone, Debug, Serialize)]
pub struct Assessment {
    pub risk: f64,
    pub expected_penalty: f64,
    pub issues: Vec<Issue>,
    pub suggestions: Vec<Suggestion>,
}

pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

impl Doubt {
    /// The doubt in a run of one word or more.
    pub fn of(run: &[Word]) -> Self {
        let majors: Option<f64> = run.iter().map(|word| word.major_odds.map(logistic)).sum();
        let is_major = |sum: f64| sum / run.len() as f64 >= 0.5;
        Self {
            start: run[0].start,
            end: run[run.len() - 1].end,
            confidence: run.iter().map(|word| word.confidence).fold(1.0, f64::min),
            severity: majors
                .map(|sum| if is_major(sum) { Severity::Major } else { Severity::Minor }),
        }
    }
}

fn doubts(words: &[Word]) -> Vec<Doubt> {
    let runs = words.chunk_by(|left, right| left.ok == right.ok);
    runs.filter(|run| !run[0].ok).map(Doubt::of).collect()
}

impl Report {
    pub(super) fn new(batch: &Batch, sentence: &Sentence, verdicts: &[Verdict]) -> Self {
        let (text, spans) =
            (batch.text(batch.judged(sentence)), batch.spans(batch.judged(sentence)));
        let (mut byte, mut character, is_ascii) = (0, 0, text.is_ascii());
        let mut offset = |next: usize| {
            let passed = &text[std::mem::replace(&mut byte, next)..next];
            character += if is_ascii { passed.len() } else { passed.chars().count() };
            character
        };
        let WordLogprobs { sums, guessed } = batch.word_logprobs(sentence).unwrap_or_default();
        let mut logprobs = sums
            .into_iter()
            .enumerate()
            .map(|(at, it)| guessed.binary_search(&at).is_err().then_some(it));
        let words = spans.iter().zip(verdicts).map(|(span, &Verdict { confidence, ok })| Word {
            start: offset(span.start),
            end: offset(span.end),
            word: text[span.clone()].into(),
            confidence,
            ok,
            logprob: logprobs.next().flatten().map(rounded),
            alternatives: None,
            major_odds: None,
        });
        let words: Vec<_> = words.collect();
        let mean = words.iter().map(|it| it.confidence).sum::<f64>() / words.len().max(1) as f64;
        Self {
            file: None,
            line: sentence.line,
            id: sentence.id.clone(),
            text: text.to_owned(),
            expected_error: rounded(1.0 - mean),
            spans: doubts(&words),
            words,
            low_evidence: false,
            gaps: None,
            system: None,
            segment: None,
            offsets: None,
            group: sentence.extras().group.clone(),
            context: None,
            native_text: batch
                .translation(sentence)
                .and_then(|it| batch.native_text(it))
                .map(String::from),
            native_source: sentence.extras().native_source.map(|it| batch.get(it).to_owned()),
            source: sentence.raw_source.map(|it| batch.get(it).to_owned()),
        }
    }

    pub fn mark_below(&mut self, threshold: f64) {
        self.words.iter_mut().for_each(|word| word.ok = word.confidence >= threshold);
        self.spans = doubts(&self.words);
    }

    /// As JavaScript and Java index a string. No writer but that of JSON can use it afterwards.
    pub fn count_in_utf16(&mut self) {
        let wide = |text: &str| -> Vec<usize> {
            text.chars().enumerate().filter(|it| it.1.len_utf16() == 2).map(|it| it.0).collect()
        };
        let (ours, theirs) = (wide(&self.text), wide(self.source.as_deref().unwrap_or_default()));
        let shift = |wide: &[usize], at: &mut usize| *at += wide.partition_point(|it| it < at);
        let words = self.words.iter_mut().flat_map(|it| [&mut it.start, &mut it.end]);
        let spans = self.spans.iter_mut().flat_map(|it| [&mut it.start, &mut it.end]);
        words.chain(spans).for_each(|at| shift(&ours, at));
        for it in self.segment.iter_mut().flat_map(|it| &mut it.issues) {
            it.start.iter_mut().chain(&mut it.end).for_each(|at| shift(&ours, at));
            it.source_start.iter_mut().chain(&mut it.source_end).for_each(|at| shift(&theirs, at));
        }
        for it in self.segment.iter_mut().flat_map(|it| &mut it.suggestions) {
            [&mut it.start, &mut it.end].into_iter().for_each(|at| shift(&ours, at));
        }
        self.offsets = Some("utf-16");
    }

    /// The characters that a reviewer has to read.
    pub fn size(&self) -> usize {
        self.text.chars().filter(|c| !c.is_whitespace()).count()
    }

    /// The probability of a major error, or where there was no review, the share of wrong words.
    pub fn risk(&self) -> f64 {
        self.segment.as_ref().map_or(self.expected_error, |it| it.risk)
    }

    /// Issues come first. Then this order finds the most penalty for each character that is read.
    pub fn urgency(&self) -> f64 {
        let lead = if self.issues().is_empty() { 0.0 } else { MOST_PENALTY };
        let per_character =
            |it: &Assessment| lead + it.expected_penalty / self.size().max(1) as f64;
        self.segment.as_ref().map_or(self.expected_error, per_character)
    }

    /// The order of a summary's segments, the greatest first: by their issues, then their risk.
    pub fn gravity(&self) -> (bool, u64) {
        // The bits of numbers that are not negative have their order.
        (!self.issues().is_empty(), self.risk().to_bits())
    }

    pub fn issues(&self) -> &[Issue] {
        self.segment.as_ref().map_or(&[], |it| &it.issues)
    }

    pub fn suggestions(&self) -> &[Suggestion] {
        self.segment.as_ref().map_or(&[], |it| &it.suggestions)
    }

    /// Tells each doubtful word what the list has in its place, with the scores at this scale.
    pub(super) fn add_alternatives(
        &mut self,
        batch: &Batch,
        alignments: &Alignments,
        place: usize,
        scale: f64,
    ) {
        if self.words.iter().all(|word| word.ok) {
            return;
        }
        let sentence = &batch.sentences[place];
        let weights = Weighting::Prob(scale).weights(batch, sentence);
        let tally = Tally::of_top(batch, alignments, place, &weights);
        let mut written = foldhash::HashMap::default();
        for (at, word) in self.words.iter_mut().enumerate().filter(|(_, word)| !word.ok) {
            let mut rivals: Vec<_> = tally.rivals(at).iter().collect();
            rivals.sort_by(|a, b| b.posterior.total_cmp(&a.posterior));
            let best = rivals.iter().take(MOST_ALTERNATIVES).map(|rival| {
                let theirs: &Vec<_> = written.entry(rival.rank).or_insert_with(|| {
                    batch.written_words(batch.list(sentence)[rival.rank].passage).collect()
                });
                let word = rival.position.map_or("", |position| theirs[position]);
                Alternative { word: word.into(), posterior: rounded(rival.posterior) }
            });
            word.alternatives = Some(best.collect());
        }
    }
}
