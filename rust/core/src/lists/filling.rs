//! Fills a batch with sentences, from records, bare texts or ids.

use std::borrow::Cow;

use super::answer::Answer;
use super::answer_list::AnswerList;
use super::batch::Batch;
use super::details::fits;
use super::entry::Entry;
use super::finish::Marks;
use super::generated::{Letters, has_marks};
use super::ids::{Ids, in_digits};
use super::json;
use super::options::{Convention, Settings};
use super::passages::Passage;
use super::ratings::check_places;
use super::record::Record;
use super::scores::Scores;
use super::sentence::{Hypothesis, Id, Sentence};
use super::warnings::{field_meant_by, misspelt_field};
use crate::error::{FORMATS_READ, Input, Result, excerpt, refuse};
use crate::text::range_of;

/// A list that has just been added to the end of a batch's hypotheses.
pub(super) struct List {
    first: usize,
    /// How many hypotheses the input had, with those that are left out.
    offered: usize,
    is_scored: bool,
    is_decoded: bool,
}

impl Batch {
    /// Each record comes with its index and its line.
    pub fn of_records(
        records: impl IntoIterator<Item = (Record, usize, usize)>,
        settings: Settings,
    ) -> Result<Self> {
        let mut batch = Self::new(settings);
        for (record, index, line) in records {
            let pushed = batch.push(record, index, line);
            batch.or_reject(pushed, index, line)?;
        }
        Ok(batch)
    }

    /// Takes the outcome of adding the sentence with this index, which was read from this line.
    ///
    /// If the job rejects bad rows, an empty sentence takes the place of one, and the run goes on.
    pub fn or_reject(&mut self, outcome: Result<()>, index: usize, line: usize) -> Result<()> {
        let Err(error) = outcome.map_err(|error| error.at(line)) else { return Ok(()) };
        if !self.settings.reading.rejects {
            return Err(error);
        }
        self.sentences.push(Sentence::new(Id::Number(index as i64), index, line, false));
        self.rows.faults.push((index, error));
        Ok(())
    }

    #[cfg(test)]
    pub(crate) fn of_json(lines: &[&str]) -> Self {
        let records = lines.iter().map(|line| serde_json::from_str(line).unwrap());
        let settings = Settings::new(Default::default(), Default::default()).unwrap();
        Self::of_records((0..).zip(records).map(|(at, it)| (it, at, at + 1)), settings).unwrap()
    }

    /// Adds a record as the sentence with this index, read from this line.
    pub fn push(&mut self, mut record: Record, index: usize, line: usize) -> Result<()> {
        self.push_lent(&mut record, index, line)
    }

    /// As `push`. The record is used up, but it keeps its hypotheses for the caller to free.
    pub fn push_lent(&mut self, record: &mut Record, index: usize, line: usize) -> Result<()> {
        self.warn_of_unknown_fields(record, line);
        if let Some(lists) = record.token_ids.take().filter(|_| record.hypotheses.is_none()) {
            return self.push_own_ids(record, &lists, index, line);
        }
        if record.hypotheses.is_none() && record.translation.is_none() {
            let mut names = record.unknown.iter().map(|(name, _)| name);
            let misspelt = names.find(|name| field_meant_by(name, false) == Some("hypotheses"));
            let hint = misspelt.map_or(FORMATS_READ.into(), |it| misspelt_field(it, "hypotheses"));
            refuse!("the object has no \"hypotheses\"; {hint}");
        }
        let (mut entries, mut answers) =
            (record.hypotheses.take().unwrap_or_default(), AnswerList::default());
        answers.read(entries.iter().map(Entry::answer), record)?;
        let list = self.add_answers(record, &answers, line)?;
        for at in list.first..self.hypotheses.len() {
            let hypothesis = self.hypotheses[at];
            let entry = &mut entries[hypothesis.place as usize];
            self.hypotheses[at] = self.with_details(hypothesis, entry)?;
        }
        record.hypotheses = Some(entries);
        self.close(record, list, (index, line))
    }

    /// As `push`, for a record whose hypotheses are these `answers`. They are read into the `list`,
    /// so nothing is allocated for them.
    #[inline]
    pub fn push_answers<'a, Token: AsRef<str>>(
        &mut self,
        record: &mut Record,
        answers: impl ExactSizeIterator<Item = Answer<'a, Token>>,
        list: &mut AnswerList<'a, Token>,
        (index, line): (usize, usize),
    ) -> Result<()> {
        self.warn_of_unknown_fields(record, line);
        list.read(answers, record)?;
        let added = self.add_answers(record, list, line)?;
        self.close(record, added, (index, line))
    }

    fn warn_of_unknown_fields(&mut self, record: &Record, line: usize) {
        for (name, of_hypothesis) in &record.unknown {
            self.warnings.unknown_field(name, *of_hypothesis, line);
        }
    }

    /// Adds the answers that count to the end of its hypotheses.
    fn add_answers<Token: AsRef<str>>(
        &mut self,
        record: &Record,
        &AnswerList { ref kept, offered, .. }: &AnswerList<Token>,
        line: usize,
    ) -> Result<List> {
        record.warnings.iter().for_each(|warning| self.warnings.add(warning, line));
        let first = self.hypotheses.len();
        self.passages.buffer.reserve(kept.iter().map(|it| it.text.len()).sum());
        for answer in kept {
            let hypothesis = self.hypothesis(answer)?;
            self.hypotheses.push(hypothesis);
        }
        // Scores of only some hypotheses cannot be compared with the rest.
        let is_scored = kept.iter().all(|it| it.score.is_some())
            && self.set_scores(record, first, |rank, _| kept[rank].score.flatten());
        // One text, or one from each engine, may well start with a word such as `de_DE`.
        let is_decoders_list = kept.iter().any(Answer::is_decoded)
            || kept.len() > 1 && kept.iter().all(|it| it.system.is_none());
        Ok(List { first, offered, is_scored, is_decoded: is_decoders_list && !record.verbatim })
    }

    /// As `push`, for a record whose hypotheses are bare texts, and perhaps have these `scores`.
    /// It allocates nothing for them. The record is left empty, to be used again.
    ///
    /// The texts are `joined` end to end, and each of the `ends` is where one stops.
    pub fn push_texts(
        &mut self,
        record: &mut Record,
        (joined, ends): (&str, &[usize]),
        scores: Option<&[f64]>,
        (index, line): (usize, usize),
    ) -> Result<()> {
        let texts = (0..ends.len()).map(|at| range_of(at, ends));
        let may_have_marks = memchr::memchr2(b'>', b']', joined.as_bytes()).is_some();
        if may_have_marks && texts.clone().any(|text| has_marks(&joined[text])) {
            let mut record = std::mem::take(record);
            record.hypotheses = Some(texts.map(|text| joined[text].to_owned().into()).collect());
            record.fall_back_on(scores);
            return self.push(record, index, line);
        }
        self.warn_of_unknown_fields(record, line);
        let scores = Scores::of(record.scores.take(), scores, ends.len())?;
        let (start, first) = (self.append(joined).start, self.hypotheses.len());
        let row = self.passages.add_all(texts.map(|it| (start + it.start..start + it.end).into()));
        let hypothesis = |place| Hypothesis { place, ..Hypothesis::of(Passage::Text(row + place)) };
        self.hypotheses.extend((0..ends.len() as u32).map(hypothesis));
        let is_scored = self.set_scores(record, first, |rank, _| scores.get(rank));
        let offered = ends.len();
        let is_decoded = (offered > 1 || offered == 1 && scores.are_given()) && !record.verbatim;
        self.close(record, List { first, offered, is_scored, is_decoded }, (index, line))
    }

    /// As `push`, for ids that come in a record, as from JSON. Other records of the batch may have
    /// text, so these become text too.
    fn push_own_ids(
        &mut self,
        record: &mut Record,
        lists: &[Vec<i64>],
        index: usize,
        line: usize,
    ) -> Result<()> {
        let rows = lists.iter().scan(0, |end, ids| {
            *end += ids.len();
            Some(*end - ids.len()..*end)
        });
        let ids =
            Ids::new(lists.concat(), rows.collect(), self.settings.isa).map_err(|bad| bad.error)?;
        let passages = (0..lists.len()).map(|row| {
            let text = self.append(&in_digits(ids.row(row)));
            (self.passages.add(text), ids.rows[row].len())
        });
        let passages: Vec<_> = passages.collect();
        self.push_id_rows(record, passages.into_iter(), None, (index, line))
    }

    /// Adds a sentence whose hypotheses are these `passages`, each with its number of ids.
    ///
    /// A hypothesis with no ids and a score of minus infinity only pads a list, and is left out.
    #[inline(always)]
    pub(super) fn push_id_rows(
        &mut self,
        record: &mut Record,
        passages: impl ExactSizeIterator<Item = (Passage, usize)>,
        scores: Option<&[f64]>,
        (index, line): (usize, usize),
    ) -> Result<()> {
        let (first, offered) = (self.hypotheses.len(), passages.len());
        let scores = Scores::of(record.scores.take(), scores, offered)?;
        let (mut any_is_empty, mut most) = (false, 0);
        self.hypotheses.extend(passages.enumerate().map(|(place, (passage, ids))| {
            (any_is_empty, most) = (any_is_empty | (ids == 0), most.max(ids));
            Hypothesis { place: place as u32, ids: ids as u32, ..Hypothesis::of(passage) }
        }));
        self.settings.limits.words.check(most)?;
        if any_is_empty && scores.are_given() {
            let pads = |it: &mut Hypothesis| {
                it.ids == 0 && scores.get(it.place as usize).is_none_or(f64::is_infinite)
            };
            self.hypotheses.extract_if(first.., pads).for_each(drop);
        }
        let is_scored = self.set_scores(record, first, |_, it| scores.get(it.place as usize));
        self.close(record, List { first, offered, is_scored, is_decoded: false }, (index, line))
    }

    /// Gives each hypothesis from the `first` on its `score`, by its rank or otherwise, and says
    /// whether any has one. If so, `None` is the worst score.
    #[inline(always)]
    fn set_scores(
        &mut self,
        record: &Record,
        first: usize,
        score: impl Fn(usize, &Hypothesis) -> Option<f64>,
    ) -> bool {
        let list = &mut self.hypotheses[first..];
        let is_scored = list.iter().enumerate().any(|(rank, it)| score(rank, it).is_some());
        if is_scored {
            let costs = record.convention.overridden_by(&self.settings.reading).costs;
            let worst = if costs { f64::INFINITY } else { f64::NEG_INFINITY };
            for (rank, hypothesis) in list.iter_mut().enumerate() {
                hypothesis.score = score(rank, hypothesis).map_or(worst, json::restore_infinity);
            }
        }
        is_scored
    }

    /// Makes a sentence of a `list`, sorts that, and moves the rest of its record in.
    pub(super) fn close(
        &mut self,
        record: &mut Record,
        list: List,
        (index, line): (usize, usize),
    ) -> Result<()> {
        let Settings { reading, tokenizer, .. } = self.settings;
        let number = (index as u64).saturating_add(reading.first_id) as i64;
        let samples = record.samples || reading.samples;
        // A sentence is large, so it is made where it is to stay.
        let (place, mut sentences) = (self.sentences.len(), std::mem::take(&mut self.sentences));
        sentences
            .resize_with(place + 1, || Sentence::new(Id::Number(number), index, line, samples));
        let sentence = &mut sentences[place];
        (sentence.list, sentence.offered) = (list.first..self.hypotheses.len(), list.offered);
        (sentence.is_scored, sentence.is_decoded) = (list.is_scored, list.is_decoded);
        if reading.needs_no_words && self.is_short_lone_pair(record, sentence) {
            self.settings.tokenizer = tokenizer.without_splitting();
        }
        let closed = self.fill_in(record, sentence);
        if closed.is_err() {
            sentences.pop();
        }
        (self.sentences, self.settings.tokenizer) = (sentences, tokenizer);
        closed
    }

    /// Whether it has one output, and too few bytes to be over the limit on words.
    fn is_short_lone_pair(&self, record: &Record, sentence: &Sentence) -> bool {
        let listed = self.list(sentence).iter().map(|it| self.text(it.passage));
        let mut outputs = listed.chain(record.translation.iter().map(|it| &*it.text));
        let size =
            outputs.next().map_or(0, str::len) + record.source.as_ref().map_or(0, String::len);
        outputs.next().is_none() && size <= self.settings.limits.words.most
    }

    #[inline(always)]
    fn fill_in(&mut self, record: &mut Record, sentence: &mut Sentence) -> Result<()> {
        if let Some(id) = record.id.take() {
            sentence.id = id;
        }
        (sentence.is_request, sentence.metadata) = (record.is_request, record.metadata);
        let (convention, line) =
            (record.convention.overridden_by(&self.settings.reading), sentence.line);
        let given_source = record.source.take();
        let source = given_source.as_deref().unwrap_or_default();
        let marks = if sentence.is_decoded { Marks::UnlessIn(source) } else { Marks::AreText };
        let mut hypotheses = std::mem::take(&mut self.hypotheses);
        let list = &mut hypotheses[sentence.list.clone()];
        let finished = self.finish(list, convention, !record.ranked, marks, line);
        self.hypotheses = hypotheses;
        finished?;
        if record.translation.is_some() {
            let given = record.translation.take().map(|it| self.given(it, marks, source));
            sentence.given = given.transpose()?;
        }
        if let Some(source) = given_source {
            self.set_source(sentence, &source)?;
            record.spare_source = source;
        }
        for reference in record.reference.take().into_iter().flat_map(|it| it.0) {
            self.add_reference(sentence, &reference)?;
        }
        if record.has_extras() { self.add_extras(record, sentence) } else { Ok(()) }
    }

    fn add_extras(&mut self, record: &mut Record, sentence: &mut Sentence) -> Result<()> {
        let (line, extras) = (sentence.line, sentence.extras_mut());
        extras.whole = record.whole.take().map(|json| self.append(&json));
        extras.native_source = record.native_source.take().map(|text| self.append(&text));
        extras.other_source = record.other_source.take().map(|text| self.append(&text));
        if let Some(texts) = record.pseudo_references.take() {
            let texts = texts.0.iter().filter(|text| !text.trim().is_empty());
            extras.pseudo_references =
                texts.map(|it| self.append_passage(it)).collect::<Result<_>>()?;
        }
        extras.tags = record.tags.take().map(|tags| (tags.0.join(" "), Input::Main, line));
        extras.group = record.group.take();
        for values in record.word_features.take().into_iter().flatten() {
            self.add_word_feature(sentence, values)?;
        }
        Ok(())
    }

    /// A translation that is given beside the list, which has these `marks`.
    pub(super) fn given(
        &mut self,
        mut entry: Entry,
        marks: Marks,
        source: &str,
    ) -> Result<Hypothesis> {
        // WMT's files since 2022 end each translation with a mark that is not a word.
        let before_end = entry.text.trim_end().strip_suffix("<EOS>").map(|it| it.trim_end().len());
        let had_end = before_end.is_some();
        entry.text.truncate(before_end.unwrap_or(usize::MAX));
        let mut answer = entry.answer();
        let marks = if answer.is_decoded() { Marks::UnlessIn(source) } else { marks };
        if marks != Marks::AreText {
            answer.keep_translation(Some(source), &mut Letters::default());
        }
        let given = Hypothesis { had_end, place: Hypothesis::GIVEN, ..self.hypothesis(&answer)? };
        let mut given = [self.with_details(given, &mut entry)?];
        let convention = Convention::default().overridden_by(&self.settings.reading);
        self.finish(&mut given, convention, false, marks, 0)?;
        let [given] = given;
        Ok(given)
    }

    fn hypothesis<Token: AsRef<str>>(&mut self, answer: &Answer<Token>) -> Result<Hypothesis> {
        answer.check_logprobs()?;
        let mut hypothesis = self.append_hypothesis(answer.text);
        (hypothesis.place, hypothesis.ids) = (answer.place, answer.ids);
        if let Some(system) = answer.system {
            let name = system.as_str().map_or_else(|| system.to_string().into(), Cow::from);
            self.set_system(&mut hypothesis, &name);
        }
        if answer.tokens.is_some() || answer.token_logprobs.is_some() {
            let tokens = answer.tokens.unwrap_or_default();
            let logprobs = answer.token_logprobs.unwrap_or_default();
            if !tokens.is_empty() && !logprobs.is_empty() && !fits(logprobs, tokens.len()) {
                refuse!("{} token_logprobs for {} tokens", logprobs.len(), tokens.len());
            }
            let row = self.details.claim(&mut hypothesis.row);
            let tokens = tokens.iter().map(|it| self.passages.append(it.as_ref()));
            self.details.tokens.set(row, tokens);
            let logprobs = logprobs.iter().map(|it| it.unwrap_or(f64::NEG_INFINITY));
            self.details.token_logprobs.set(row, logprobs);
        }
        Ok(hypothesis)
    }

    /// Moves in what an `entry` has beside its answer.
    fn with_details(
        &mut self,
        mut hypothesis: Hypothesis,
        entry: &mut Entry,
    ) -> Result<Hypothesis> {
        if let Some(fields) = &entry.decoder_fields {
            hypothesis.fields = self.append(fields);
        }
        if let Some(native) = &entry.native {
            let (row, native) = (self.details.claim(&mut hypothesis.row), self.append(native));
            self.details.native_texts.set(row, [native]);
        }
        if let Some(features) = entry.features.take() {
            if features.values().any(|value| value.is_nan()) {
                refuse!("a feature is NaN");
            }
            let row = self.details.claim(&mut hypothesis.row);
            self.details.features.set(row, features);
        }
        if let Some(ratings) = entry.ratings.take() {
            let row = self.details.claim(&mut hypothesis.row);
            self.details.ratings.set(row, ratings);
        }
        if let Some(judges) = entry.judges.take() {
            for (name, judgment) in &judges {
                let errors = judgment.errors.as_deref().unwrap_or_default();
                check_places(errors, self.text(hypothesis.passage))?;
                if judgment.score.is_some_and(|score| !(score as f32).is_finite()) {
                    refuse!("the score of the judge {} is not a finite number", excerpt(name));
                }
            }
            let row = self.details.claim(&mut hypothesis.row);
            self.details.judges.set(row, judges);
        }
        Ok(hypothesis)
    }

    pub(super) fn set_system(&mut self, hypothesis: &mut Hypothesis, name: &str) {
        let (row, name) = (self.details.claim(&mut hypothesis.row), self.append(name));
        self.details.systems.set(row, [name]);
    }
}
