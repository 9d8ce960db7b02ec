//! Tells languages apart. Frequent words are quick, and whatlang has the last word where it can.

use std::sync::LazyLock;

use foldhash::HashMap;
use whatlang::{Detector, Lang};

use super::alphabet::foreign_letters;
use super::data::{FILES, line};
use super::scripts::{Script, is_in_use, script, script_name};
use super::tag::Language;
use super::word_list::lower;
use crate::text::script::letter_count;

/// For each frequent word, a bit for each file that has it.
static FREQUENT: LazyLock<HashMap<u128, u64>> = LazyLock::new(|| {
    let mut files = HashMap::default();
    for (at, (_, file)) in FILES.iter().enumerate() {
        for word in line(file, "frequent").split_whitespace() {
            if let Some(key) = packed(word.bytes()) {
                *files.entry(key).or_default() |= 1 << at;
            }
        }
    }
    files
});
static KNOWN: LazyLock<Vec<(Lang, Language)>> = LazyLock::new(|| {
    Lang::all().iter().filter_map(|&lang| Some((lang, Language::of(lang.code())?))).collect()
});
/// No frequent word has more bytes.
const LONGEST: usize = 12;

/// A short word as one number, which is quicker to hash and compare than a string.
#[inline]
fn packed(bytes: impl ExactSizeIterator<Item = u8>) -> Option<u128> {
    (bytes.len() < size_of::<u128>())
        .then(|| bytes.fold(1, |key, byte| key << 8 | u128::from(byte)))
}

fn in_whatlang(language: Language) -> Option<Lang> {
    KNOWN.iter().find(|(_, known)| known.code() == language.code()).map(|(lang, _)| *lang)
}

fn detected(text: &str) -> Option<Language> {
    let found = whatlang::detect(text).filter(|it| it.is_reliable())?.lang();
    KNOWN.iter().find(|(lang, _)| *lang == found).map(|(_, language)| *language)
}

/// For each word that is frequent anywhere, the files that have it.
fn signs(words: &[&str]) -> impl Iterator<Item = u64> {
    let frequent = &*FREQUENT;
    words.iter().filter(|word| word.len() <= LONGEST).filter_map(|word| {
        let key = match word.is_ascii() {
            true => packed(word.bytes().map(|byte| byte.to_ascii_lowercase())),
            false => packed(lower(word).bytes()),
        };
        frequent.get(&key?).copied()
    })
}

/// The file that has the most of these signs, with their number, and the next highest number.
fn leader(signs: impl Iterator<Item = u64>) -> ((usize, usize), usize) {
    let mut counts = [0; FILES.len()];
    for mut files in signs {
        while files != 0 {
            counts[files.trailing_zeros() as usize] += 1;
            files &= files - 1;
        }
    }
    let most = counts.iter().copied().max().unwrap_or(0);
    let file = counts.iter().position(|&count| count == most).unwrap_or(0);
    counts[file] = 0;
    ((file, most), counts.into_iter().max().unwrap_or(0))
}

/// The script that has the most of these words' letters, and how many it has.
fn main_script(words: &[&str]) -> Option<(Script, f32)> {
    let mut sizes: Vec<(Script, f32)> = Vec::new();
    for word in words {
        let Some(own) = word.chars().next().and_then(script) else { continue };
        let size = letter_count(word);
        match sizes.iter_mut().find(|(known, _)| *known == own) {
            Some((_, sum)) => *sum += size,
            None => sizes.push((own, size)),
        }
    }
    sizes.into_iter().max_by(|one, other| one.1.total_cmp(&other.1))
}

/// The share of the words' Chinese characters that a written form does not use, if there are several.
fn unused_share(words: &[&str], written_form: &str) -> f32 {
    let characters =
        words.iter().flat_map(|word| word.chars()).filter(|&c| script(c) == Some(Script::Han));
    let unused = characters.clone().filter(|&c| !is_in_use(c, written_form)).count();
    if unused < 2 { 0.0 } else { unused as f32 / characters.count() as f32 }
}

fn has_kana(words: &[&str]) -> bool {
    let kana =
        words.iter().filter(|word| word.starts_with(|c| script(c) == Some(Script::Hiragana)));
    10 * kana.count() > words.len()
}

/// The language of these words, if they show it.
pub fn guess(words: &[&str]) -> Option<Language> {
    guess_with(words, || (words.len() >= 6).then(|| detected(&words.join(" ")))?)
}

/// As `guess`, but in Latin and Cyrillic letters only by frequent words, which is far quicker.
pub fn quick_guess(words: &[&str]) -> Option<Language> {
    guess_with(words, || None)
}

fn guess_with(words: &[&str], if_unclear: impl FnOnce() -> Option<Language>) -> Option<Language> {
    match main_script(words)?.0 {
        Script::Han | Script::Hiragana if has_kana(words) => Language::of("ja"),
        Script::Han if unused_share(words, "Hans") > unused_share(words, "Hant") => {
            Language::of("zh-Hant")
        }
        Script::Han => Language::of("zh-Hans"),
        Script::Latin | Script::Cyrillic => {
            let ((file, best), second) = leader(signs(words));
            let is_clear =
                best > second && (best >= 2 || words.len() <= 3) && 7 * best >= words.len();
            if is_clear { Language::of(FILES[file].0) } else { if_unclear() }
        }
        _ => detected(&words.join(" ")),
    }
}

/// Whether nothing in these words speaks for another language than this one.
pub fn may_be_in(words: &[&str], language: Language) -> bool {
    /// A text of this many words has one of its language's frequent ones, unless it is a list.
    const ENOUGH_WORDS: usize = 8;
    let scripts = words.iter().filter_map(|word| word.chars().next().and_then(script));
    let (mut all, mut own_script, mut by_signs) = (0, 0, true);
    for script in scripts {
        let is_own = language.is_written_in(script);
        (all, own_script) = (all + 1, own_script + usize::from(is_own));
        by_signs &= !is_own || [Script::Latin, Script::Cyrillic].contains(&script);
    }
    if 5 * own_script < all {
        return false;
    }
    if !by_signs || !Language::data(Some(language)).has_frequent_words {
        return other_language(words, language).is_none();
    }
    let own_bit = language.file.map_or(0, |file| 1 << file);
    let signs: Vec<_> = signs(words).collect();
    let own = signs.iter().filter(|&&files| files & own_bit != 0).count();
    if own > 0 && own == signs.len() {
        return true;
    }
    let (rival, most) = leader(signs.iter().copied()).0;
    if own > 0 {
        // A model's preamble in English may have more of them than the translation after it.
        let only_own = signs.iter().filter(|&&it| it & own_bit != 0 && it >> rival & 1 == 0);
        return own >= most || only_own.count() >= 2;
    }
    let mut plain = words.iter().filter(|word| word.starts_with(char::is_lowercase));
    most == 0
        && words.len() < ENOUGH_WORDS
        && plain.all(|word| foreign_letters(word, language).next().is_none())
}

/// Whether something in these words speaks for this language. One or two words always pass.
///
/// This is slow where they have no frequent word, so it is for a check that is about to fail.
pub fn seems_to_be_in(words: &[&str], language: Language) -> bool {
    let own_bit = language.file.map_or(0, |file| 1 << file);
    words.len() < 3
        || language.joins_words()
        || signs(words).any(|files| files & own_bit != 0)
        || whatlang::detect_lang(&words.join(" ")) == in_whatlang(language)
}

/// The name of the language or script that these words are in, if that is surely not the `expected` one.
pub fn other_language(words: &[&str], expected: Language) -> Option<String> {
    let (main, size) = main_script(words)?;
    if !expected.is_written_in(main) {
        let own = words.iter().filter(|word| {
            word.starts_with(|c| script(c).is_some_and(|it| expected.is_written_in(it)))
        });
        let is_foreign = size >= 10.0 && words.len() >= 3 && 5 * own.count() < words.len();
        return is_foreign.then(|| format!("{} script", script_name(main)));
    }
    if main == Script::Han {
        return match expected.written_form() {
            "Jpan" | "Kore" if has_kana(words) || words.len() < 10 => None,
            "Jpan" => {
                (unused_share(words, "Jpan") > 0.0 || words.len() >= 25).then(|| "Chinese".into())
            }
            _ if has_kana(words) && words.len() >= 6 => Some("Japanese".into()),
            _ if !expected.names_form() => None,
            "Hant" => (unused_share(words, "Hant") > 0.1).then(|| "simplified Chinese".into()),
            "Hans" => (unused_share(words, "Hans") > 0.1).then(|| "traditional Chinese".into()),
            _ => None,
        };
    }
    if ![Script::Latin, Script::Cyrillic].contains(&main) {
        return None;
    }
    let own_bit = expected.file.map_or(0, |file| 1 << file);
    let (mut own, mut foreign) = (Vec::with_capacity(words.len()), Vec::new());
    signs(words)
        .for_each(|files| if files & own_bit != 0 { &mut own } else { &mut foreign }.push(files));
    let has_none = own.is_empty() && words.len() >= 8;
    if foreign.len() < 2 && !has_none || 3 * own.len() > words.len() + foreign.len() {
        return None;
    }
    // Nothing can be told from a language of which neither the lists nor whatlang know the words.
    let known =
        if main == Script::Latin { whatlang::Script::Latin } else { whatlang::Script::Cyrillic };
    let expected_lang = in_whatlang(expected).filter(|it| known.langs().contains(it));
    let has_list = Language::data(Some(expected)).has_frequent_words;
    if expected_lang.is_none() && !has_list {
        return None;
    }
    let (file, count) = leader(foreign.into_iter()).0;
    // Code and abbreviations are full of single letters.
    let long_words: Vec<_> =
        words.iter().copied().filter(|word| word.chars().nth(1).is_some()).collect();
    let has_long = signs(&long_words).any(|files| files & own_bit == 0 && files >> file & 1 == 1);
    let only_own = own.iter().filter(|&&files| files >> file & 1 == 0).count();
    let text = words.join(" ");
    if has_long && long_words.len() >= 4 && count >= 2 + 2 * only_own && 8 * count >= words.len() {
        let rival = in_whatlang(Language::of(FILES[file].0)?)?;
        let is_sure = match expected_lang {
            // Words that are frequent in a neighbour say little against a language with no list.
            _ if !has_list && (rival != Lang::Eng || 4 * count < words.len() || count < 3) => false,
            Some(own) if count < 4 + 4 * only_own => {
                Detector::with_allowlist(vec![own, rival]).detect_lang(&text) == Some(rival)
            }
            _ => true,
        };
        if is_sure {
            return Some(rival.eng_name().into());
        }
    }
    let found = expected_lang.filter(|_| has_none && own_bit != 0).and_then(|_| detected(&text))?;
    (found.code() != expected.code()).then(|| in_whatlang(found).map(|it| it.eng_name().into()))?
}

/// Finds the language that most of some texts are in.
#[derive(Clone, Debug, Default)]
pub struct LanguageVote {
    votes: Vec<(Language, usize)>,
    sample: String,
    texts: usize,
}

impl LanguageVote {
    /// whatlang is seldom wrong on this much text, and knows languages that have no file.
    const AMPLE_BYTES: usize = 600;

    pub fn add(&mut self, words: &[&str]) {
        self.texts += 1;
        if self.sample.len() < 10 * Self::AMPLE_BYTES {
            self.sample.extend(words.iter().take(40).flat_map(|word| [word, " "]));
        }
        let Some(language) = guess(words) else { return };
        match self.votes.iter_mut().find(|(known, _)| known.code() == language.code()) {
            // A short text may have no character that is only traditional.
            Some((known, count)) => {
                (*known, *count) = (
                    if language.written_form() == "Hant" && *count < 3 { language } else { *known },
                    *count + 1,
                )
            }
            None => self.votes.push((language, 1)),
        }
    }

    pub fn winner(&self) -> Option<Language> {
        let cast: usize = self.votes.iter().map(|(_, count)| count).sum();
        let most = self.votes.iter().max_by_key(|(_, count)| *count).copied();
        let leader = most
            .filter(|&(_, count)| 5 * count > 3 * cast && 5 * count >= self.texts)
            .map(|(it, _)| it);
        let words: Vec<_> = self.sample.split(' ').collect();
        if leader.is_some_and(|it| it.is_written_in(Script::Han)) {
            return guess(&words)
                .filter(|it| Some(it.code()) == leader.as_ref().map(Language::code))
                .or(leader);
        }
        let is_split = leader.is_none() && 2 * cast > self.texts;
        let whole = (self.sample.len() >= Self::AMPLE_BYTES && !is_split)
            .then(|| detected(&self.sample))
            .flatten();
        whole.or(leader)
    }
}
