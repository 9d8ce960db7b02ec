//! The words that negate.

use super::languages::{CHARACTER_HINT, CZECH, FRENCH, HINT, Language, NEGATOR, NOT_CZECH};
use super::word_lists::{Lists, lower};
use crate::text::range_in;

const CHINESE: &str = "不 没 沒 未 无 無 别 勿 非 否 莫";
const JAPANESE: &str = "ない なかっ ません ず なく 不 未 無 非";
/// Words and set phrases that hold one of those, and do not negate.
const SET_PHRASES: &str = "不过 不仅 不同 不断 不少 不久 不错 不管 不论 无论 无线 无数 未来 非常 非洲 南非 是否 能否 否则 特别 分别 区别 别人 别的 性别 级别 类别 识别 差别 个别 告别 别墅 不得不 莫斯 無料 無線 無事 未満 不動産 不思議 なければならない なければなりません なければいけない なければいけません なくてはならない なくてはなりません なくてはいけない ないといけない すみません 申し訳ありません 申し訳ございません 申し訳ない かもしれない かもしれません ませんか 少ない 少なく 危ない まもなく 間もなく だけでなく まず 必ず わずか ずっと ずつ いずれ はず";
/// After these, French's `pas` is a step.
const BEFORE_A_STEP: [&str; 7] = ["un", "le", "premier", "premiers", "chaque", "grand", "à"];

fn among_characters<'a>(text: &'a str, list: &str) -> Vec<&'a str> {
    let is_part = |at: usize| {
        let covers = |phrase: &str| {
            let starts = phrase.char_indices().filter_map(|it| at.checked_sub(it.0));
            starts.filter_map(|it| text.get(it..)).any(|it| it.starts_with(phrase))
        };
        SET_PHRASES.split(' ').any(covers)
    };
    let found = list.split(' ').flat_map(|it| text.match_indices(it));
    found.filter(|it| !is_part(it.0)).map(|it| it.1).collect()
}

impl Language {
    /// The words that negate in each of the languages that it may be.
    pub fn negators<'a>(self, text: &'a str, words: &[&'a str], kinds: &[Lists]) -> Vec<&'a str> {
        let some = match self {
            Self::Among(some) => some,
            Self::Chinese => return among_characters(text, CHINESE),
            Self::Japanese => return among_characters(text, JAPANESE),
            Self::Other => return Vec::new(),
        };
        let negates = |&at: &usize| match words[at] {
            // As in `don't`.
            "t" | "T" => text[..range_in(text, words[at]).start].ends_with(['\'', '’']),
            "pas" if some == FRENCH && at > 0 => {
                !BEFORE_A_STEP.contains(&&*lower(words[at - 1]))
                    && words.get(at + 1..at + 3) != Some(&["à", "pas"])
            }
            _ => some != CZECH || kinds[at] >> NOT_CZECH & 1 == 0,
        };
        let listed = (0..words.len()).filter(|&at| kinds[at] >> NEGATOR & some == some);
        listed.filter(negates).map(|at| words[at]).collect()
    }

    /// What is left of a word that holds its own negation, as `nemůže` and `keine` do.
    pub fn affirmed(self, negator: &str) -> Option<&str> {
        match self {
            Self::Among(CZECH) => negator.get(2..).filter(|it| it.len() > 1),
            Self::Among(_) => negator.strip_prefix(['k', 'K']),
            _ => None,
        }
    }

    /// The number of words that may negate in another way, or in only some of the languages.
    pub fn hints(self, kinds: &[Lists]) -> usize {
        let may_negate = |kinds: &&Lists| match self {
            Self::Among(some) => {
                *kinds >> HINT & some != 0 || ![0, some].contains(&(*kinds >> NEGATOR & some))
            }
            _ => *kinds >> CHARACTER_HINT & 1 == 1,
        };
        kinds.iter().filter(may_negate).count()
    }
}
