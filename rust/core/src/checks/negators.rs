//! The words that negate, in each language that is known.

use std::sync::LazyLock;

use super::word_lists::{Lists, WordLists, lower};
use crate::text::range_in;
use crate::text::script::is_ideographic;

pub(super) struct Language {
    /// Frequent words that tell it from the others.
    common: &'static str,
    /// Words, or with `*` their start.
    negators: &'static str,
    /// What may say the same without one.
    hints: &'static str,
}

const LANGUAGES: &[Language] = &[
    Language {
        common: "the and of is are was that with for this it to you not be have has no in do i we",
        negators: "not no never cannot neither none nothing nobody nowhere t",
        hints: "without nor un* non* lack* fail* hardly barely impossible refus* absen* free",
    },
    Language {
        common: "der die das und ist nicht mit den ein eine zu von auf sich sie ich wir für es hat gibt war kein keine wird sind du er im",
        negators: "nicht nichts kein* nie niemals niemand* nirgend* weder nein",
        hints: "ohne un* kaum nicht* fehl* mangel*",
    },
    Language {
        common: "le les des est et une du dans pour pas qui ce il au avec vous nous sur de la ne je",
        negators: "pas jamais aucun* rien non ni nul nulle guère",
        hints: "sans ne n in* im* absen* manqu*",
    },
    Language {
        common: "el los las y es del con por una para su al se que en lo está no de la hay son fue",
        negators: "no nunca jamás nada nadie ningun* ningún tampoco ni",
        hints: "sin in* im* des* falta* ausen*",
    },
    Language {
        common: "и в не на что с по это как для был была были к из у",
        negators: "не нет ни нельзя никогда",
        hints: "без* бес* не* отсутств*",
    },
    Language {
        common: "a se na je že v z s ve pro jsem jsou byl ale jako který které si k",
        negators: "ne* ni nikdy žádn*",
        hints: "bez* ani* nic nikdo chyb*",
    },
];
const RUSSIAN: usize = 4;
const CZECH: usize = 5;
/// Czech negates with a prefix, and these only look as if they had it.
const NOT_CZECH_NEGATORS: &str = "nej nejv* nejl* nejh* nejn* nejp* nejr* nejb* nejm* nejz* nejč* nejt* nejk* nejo* nejú* nejš* nejdů* nejdř* nejdel* nejs nejst* nejsi* nejsl* nejsp* nejen* nebo neboť neboli než nebe* nech nechá* nechal* nechat nechte nemoc nemoci nemocn* neděl* nerv* neur* neutr* nehod* neustál* net* new* negativ* nedávn*";
const CHINESE: &str = "不 没 沒 未 无 無 别 勿 非 否 莫";
const NOT_CHINESE_NEGATORS: &str = "不过 不仅 不同 不断 不少 不久 不错 不管 不论 无论 无线 无数 未来 非常 非洲 南非 是否 能否 否则 特别 分别 区别 别人 别的 性别 级别 类别 识别 差别 个别 告别 别墅 不得不 莫斯";
const JAPANESE: &str = "ない なかっ ません ず なく 不 未 無 非";

const CHARACTER_HINTS: &str = "缺 难 免 禁 拒";

// The bits of a word's kinds. The first three begin a run, with a bit for each language.
const COMMON: usize = 0;
const NEGATOR: usize = LANGUAGES.len();
const HINT: usize = 2 * LANGUAGES.len();
const NOT_CZECH: usize = 3 * LANGUAGES.len();
const CHARACTER_HINT: usize = NOT_CZECH + 1;
const CYRILLIC: usize = NOT_CZECH + 2;
const CZECH_LETTER: usize = NOT_CZECH + 3;
const IDEOGRAPH: usize = NOT_CZECH + 4;
const KANA: usize = NOT_CZECH + 5;

static LISTS: LazyLock<WordLists> = LazyLock::new(|| {
    let each = |list: fn(&Language) -> &'static str| LANGUAGES.iter().map(list);
    let lists = each(|it| it.common).chain(each(|it| it.negators)).chain(each(|it| it.hints));
    WordLists::new(lists.chain([NOT_CZECH_NEGATORS, CHARACTER_HINTS]))
});

fn has(kinds: Lists, bit: usize) -> bool {
    kinds >> bit & 1 == 1
}

pub(super) fn kinds_of(word: &str) -> Lists {
    let bit = |holds: bool, at: usize| Lists::from(holds) << at;
    if word.starts_with(is_ideographic) {
        return LISTS.having(word) | 1 << IDEOGRAPH | bit(word < "\u{3100}", KANA);
    }
    let word = lower(word);
    let mut kinds = LISTS.having(&word);
    if !word.is_ascii() {
        kinds |= bit(word.contains(['ř', 'ě', 'ů']), COMMON + CZECH)
            | bit(word.starts_with(|c| ('а'..='я').contains(&c)), CYRILLIC)
            | bit(word.contains(['ř', 'ě', 'ů', 'č', 'ž', 'š', 'ý']), CZECH_LETTER);
    }
    // A long word is not a common one.
    if word.len() < 8 { kinds } else { kinds >> NEGATOR << NEGATOR }
}

/// A word's kinds, as a sign of its language.
pub(super) struct Votes(pub Lists);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Negators {
    Words(usize),
    Characters(&'static str),
}

impl Negators {
    /// Of the language that most of these words are in.
    pub fn of(words: impl Iterator<Item = Votes>) -> Option<Self> {
        let (mut votes, mut ideographs, mut kana, mut all) = ([0; LANGUAGES.len()], 0, 0, 0);
        for Votes(kinds) in words.take(60) {
            let count = |bit| usize::from(has(kinds, bit));
            (all, ideographs, kana) = (all + 1, ideographs + count(IDEOGRAPH), kana + count(KANA));
            (0..votes.len()).for_each(|at| votes[at] += count(COMMON + at));
            votes[RUSSIAN] += count(CYRILLIC);
            votes[CZECH] += count(CZECH_LETTER);
        }
        if 2 * ideographs > all {
            return Some(Self::Characters(if 10 * kana > ideographs { JAPANESE } else { CHINESE }));
        }
        (0..votes.len())
            .rev()
            .max_by_key(|&at| votes[at])
            .filter(|&at| votes[at] > 0)
            .map(Self::Words)
    }

    /// Where a language is not known, or a text is too short to show it.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CZECH).map(Self::Words)
    }

    pub fn find<'a>(self, text: &'a str, words: &[&'a str], kinds: &[Lists]) -> Vec<&'a str> {
        match self {
            Self::Words(language) => {
                let listed = words.iter().zip(kinds).filter(|it| has(*it.1, NEGATOR + language));
                let negates = |(word, kinds): &(&&str, &Lists)| match **word {
                    // As in `don't`.
                    "t" | "T" => text[..range_in(text, word).start].ends_with(['\'', '’']),
                    _ => !(language == CZECH && has(**kinds, NOT_CZECH)),
                };
                listed.filter(negates).map(|it| *it.0).collect()
            }
            Self::Characters(list) => {
                let is_part = |at: usize| {
                    let covers = |word: &str| {
                        word.char_indices().any(|(before, _)| {
                            at.checked_sub(before)
                                .and_then(|it| text.get(it..))
                                .is_some_and(|it| it.starts_with(word))
                        })
                    };
                    NOT_CHINESE_NEGATORS.split(' ').any(covers)
                };
                list.split(' ')
                    .flat_map(|it| text.match_indices(it))
                    .filter(|it| !is_part(it.0))
                    .map(|it| it.1)
                    .collect()
            }
        }
    }

    /// What is left of a word that holds its own negation, as `nemůže` and `keine` do.
    pub fn affirmed(self, negator: &str) -> Option<&str> {
        match self {
            Self::Words(CZECH) => negator.get(2..).filter(|it| it.len() > 1),
            Self::Words(_) => negator.strip_prefix(['k', 'K']),
            Self::Characters(_) => None,
        }
    }

    /// The number of words that may negate in another way.
    pub fn hints(self, kinds: &[Lists]) -> usize {
        let bit = match self {
            Self::Words(language) => HINT + language,
            Self::Characters(_) => CHARACTER_HINT,
        };
        kinds.iter().filter(|it| has(**it, bit)).count()
    }
}
