//! The languages' files. `rust/core/languages/README.md` says what each line holds.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::word_list::{WordList, begins_with};

macro_rules! files {
    ($($code:literal)*) => { [$(($code, include_str!(concat!("../../languages/", $code, ".txt")))),*] };
}

pub(super) const FILES: &[(&str, &str)] = &files!("en" "de" "fr" "es" "it" "pt" "nl" "ru" "uk" "cs" "pl" "zh" "ja" "sv" "da" "nb" "fi" "tr" "ro" "hu" "id" "vi" "ko" "ar" "he" "hi" "th" "sr" "uz" "kk");

#[derive(Default)]
pub struct Data {
    pub has_frequent_words: bool,
    pub negators: WordList,
    pub set_phrases: Vec<&'static str>,
    pub negating_prefix: &'static str,
    pub implicit_negators: WordList,
    pub modals: WordList,
    /// Each word with a value that it may have.
    pub numbers: Vec<(&'static str, u64)>,
    /// The same, by their first letter.
    numbers_by_letter: HashMap<char, Vec<(&'static str, u64)>>,
    /// The plain word for each number from 2 to 12, with its value.
    cardinals: Vec<(&'static str, u64)>,
    /// A bit for the first byte of each of those, modulo 64. It rules most words out at once.
    cardinal_starts: u64,
    /// The words for a second, a minute, an hour, a day, a week, a month and a year.
    pub time_units: [WordList; 7],
    /// text2num's reader of numbers in several words. It is kept, since it may build an automaton.
    pub interpreter: Option<text2num::Language>,
    pub number_endings: WordList,
    pub tenths: WordList,
    pub tenths_to_pay: WordList,
    pub minus: WordList,
    pub afternoon: WordList,
    pub years_ahead: Option<u64>,
    pub first_person: WordList,
    pub task: WordList,
    pub translating: WordList,
    /// Each with what it replaces.
    pub plural_endings: Vec<(&'static str, &'static str)>,
    pub other_script: &'static str,
}

fn lines(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    file.lines().filter_map(|line| line.split_once(": "))
}

pub(super) fn line(file: &'static str, wanted: &str) -> &'static str {
    lines(file).find(|(name, _)| *name == wanted).map_or("", |(_, words)| words)
}

#[inline]
fn first_byte_bit(word: &str) -> u64 {
    word.bytes().next().map_or(0, |byte| 1 << (byte % 64))
}

impl Data {
    /// That of the file at this place in `FILES`. Without one, it is all but empty.
    pub(super) fn of(file: Option<u8>) -> &'static Self {
        static READ: [OnceLock<Data>; FILES.len() + 1] = [const { OnceLock::new() }; _];
        let at = file.map_or(FILES.len(), usize::from);
        READ[at].get_or_init(|| {
            let mut data =
                FILES.get(at).map_or_else(Self::for_any_language, |(_, file)| Self::read(file));
            for &(word, value) in &data.numbers {
                if let Some(letter) = word.chars().next() {
                    data.numbers_by_letter.entry(letter).or_default().push((word, value));
                }
            }
            data.interpreter = FILES.get(at).and_then(|it| text2num::get_interpreter_for(it.0));
            let starts = data.cardinals.iter().map(|(word, _)| first_byte_bit(word));
            data.cardinal_starts = starts.fold(0, |bits, bit| bits | bit);
            data
        })
    }

    /// Words such as `million` are loans all over the world, and knowing one only spares an alarm.
    fn for_any_language() -> Self {
        let numbers = FILES.iter().flat_map(|(_, file)| Self::read(file).numbers);
        let numbers =
            numbers.filter(|&(word, value)| value >= 1_000_000 && word.len() > 5).collect();
        Self { numbers, number_endings: WordList::new("s e en er"), ..Self::default() }
    }

    fn read(file: &'static str) -> Self {
        let list = |name| WordList::new(line(file, name));
        let numbers = lines(file).filter_map(|(name, words)| Some((name.parse().ok()?, words)));
        let endings = line(file, "plural_endings").split_whitespace();
        Self {
            has_frequent_words: !line(file, "frequent").is_empty(),
            negators: list("negators"),
            set_phrases: line(file, "set_phrases")
                .split(", ")
                .filter(|it| !it.is_empty())
                .collect(),
            negating_prefix: line(file, "negating_prefix"),
            implicit_negators: list("implicit_negators"),
            modals: list("modals"),
            numbers: numbers
                .flat_map(|(value, words)| words.split(' ').map(move |word| (word, value)))
                .collect(),
            numbers_by_letter: HashMap::default(),
            cardinals: (2..=12u64)
                .filter_map(|value| {
                    Some((line(file, &value.to_string()).split_whitespace().next()?, value))
                })
                .collect(),
            cardinal_starts: 0,
            interpreter: None,
            time_units: ["second", "minute", "hour", "day", "week", "month", "year"].map(list),
            number_endings: list("number_endings"),
            tenths: list("tenths"),
            tenths_to_pay: list("tenths_to_pay"),
            minus: list("minus"),
            afternoon: list("afternoon"),
            years_ahead: line(file, "years_ahead").parse().ok(),
            first_person: list("first_person"),
            task: list("task"),
            translating: list("translating"),
            plural_endings: endings.map(|it| it.split_once('=').unwrap_or((it, ""))).collect(),
            other_script: line(file, "other_script"),
        }
    }

    /// What a whole word in small letters may stand for.
    pub fn values_of(&self, word: &str) -> impl Iterator<Item = u64> {
        let alike = word.chars().next().and_then(|letter| self.numbers_by_letter.get(&letter));
        alike
            .into_iter()
            .flatten()
            .filter(move |(stem, _)| self.is_form(word, stem))
            .map(|(_, value)| *value)
    }

    /// The value of a word in small letters, if it is the plain one for a number from 2 to 12.
    pub fn cardinal(&self, word: &str) -> Option<u64> {
        (self.cardinal_starts & first_byte_bit(word) != 0).then_some(())?;
        self.cardinals.iter().find(|(stem, _)| self.is_form(word, stem)).map(|(_, value)| *value)
    }

    #[inline]
    fn is_form(&self, word: &str, stem: &str) -> bool {
        begins_with(word, stem)
            && (word.len() == stem.len() || self.number_endings.has(&word[stem.len()..]))
    }

    pub fn knows_small_numbers(&self) -> bool {
        self.numbers.iter().any(|(_, value)| *value == 1)
    }
}
