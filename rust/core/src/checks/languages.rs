//! Tells a text's language, as far as the checks need it, and what kind of word each word is.

use std::sync::LazyLock;

use super::word_lists::{Lists, WordLists, lower};
use crate::text::script::is_ideographic;

struct Signs {
    /// Frequent words, and letters, that tell it from the others.
    common: &'static str,
    letters: &'static str,
    /// Words, or with `*` their start.
    negators: &'static str,
    /// What may say the same without one.
    hints: &'static str,
}

const LANGUAGES: &[Signs] = &[
    Signs {
        common: "the a and of on is are was that with for this it to you not be have has no in do i we your my can will or by from at what about they he she there but were",
        letters: "",
        negators: "not no never cannot neither none nothing nobody nowhere t",
        hints: "without nor un* non* lack* fail* hardly barely impossible refus* absen* free",
    },
    Signs {
        common: "der die das in und ist nicht mit den ein eine zu von auf sich sie ich wir für es hat gibt war kein keine wird sind du er im",
        letters: "ßäöü",
        negators: "nicht nichts kein* nie niemals niemand* nirgend* weder nein",
        hints: "ohne un* kaum nicht* fehl* mangel*",
    },
    Signs {
        common: "le les des est et un une en à du dans pour pas qui ce il au avec vous nous sur de la ne je",
        letters: "èêœ",
        negators: "pas jamais aucun* rien non ni nul nulle guère",
        hints: "sans ne n in* im* absen* manqu*",
    },
    Signs {
        common: "el los las y es del con por a un una para su al se que en lo está no de la hay son fue hubo había han sus pero más muy puede",
        letters: "ñáíó",
        negators: "no nunca jamás nada nadie ningun* ningún tampoco ni",
        hints: "sin in* im* des* falta* ausen*",
    },
    Signs {
        common: "и в не на что с по это как для был была были к из у",
        letters: "ыэё",
        negators: "не нет ни нельзя никогда няма није нема",
        hints: "без* бес* не* отсутств*",
    },
    Signs {
        common: "a se na je že v z s ve pro jsem jsou byl ale jako který které si k",
        letters: "řěůčžšýáí",
        negators: "ne* nie nije ni nikdy žádn*",
        hints: "bez* ani* nic nikdo chyb*",
    },
    Signs {
        common: "o os a as e é do da dos das no na nos em um uma com para por que de não se está foi são ao seu sua",
        letters: "ãõáíóê",
        negators: "não nunca jamais nada ninguém nenhum* nem tampouco",
        hints: "sem in* im* des* falt* ausên*",
    },
    Signs {
        common: "il lo la le gli i di che e è non per un una con del della in a al si sono questo se da",
        letters: "ìò",
        negators: "non mai niente nulla nessun* né neanche nemmeno no",
        hints: "senza in* im* dis* manca* assen*",
    },
    Signs {
        common: "de het een en van is niet dat die op te met voor zijn in je u ik er geen wordt uw",
        letters: "",
        negators: "niet niets geen nooit niemand nergens noch nee",
        hints: "zonder on* nauwelijks misluk*",
    },
    Signs {
        common: "i w z na nie się to jest że do o a jak dla po czy od są",
        letters: "łąęśćńźż",
        negators: "nie nigdy nic nikt żad* ani",
        hints: "bez* nie* brak*",
    },
    Signs {
        common: "і в у не на що з до це як для та був була є",
        letters: "іїєґ",
        negators: "не ні немає нема ніколи",
        hints: "без* не* відсутн*",
    },
    // Swedish, Danish and Norwegian.
    Signs {
        common: "och og att at det är er en ett et på som för til till av af med inte ikke du den i har kan",
        letters: "åøæäö",
        negators: "inte ikke ej ingen inget inga ingenting intet aldrig aldri nej nei",
        hints: "utan uden uten o* u* mis*",
    },
    // Others, which must not pass for one of those: Turkish, Romanian, Finnish, Hungarian,
    // Indonesian, Vietnamese, and those in other scripts.
    Signs {
        common: "ve bir bu için ile de da değil și nu în la cu pe este un o ja ei on että älä a az és nem egy dan yang di tidak untuk không của và là",
        letters: "ğışășțţîőűäöüáíóđơư",
        negators: "",
        hints: "",
    },
];
const ENGLISH: Lists = 1;
pub(super) const FRENCH: Lists = 1 << 2;
const RUSSIAN: Lists = 1 << 4;
pub(super) const CZECH: Lists = 1 << 5;
const WITH_NUMBER_WORDS: Lists = (1 << 6) - 1;
const UKRAINIAN: Lists = 1 << 10;
const OTHER: Lists = 1 << (LANGUAGES.len() - 1);
const EVERY: Lists = (1 << LANGUAGES.len()) - 1;

/// Czech negates with a prefix, and these only look as if they had it.
const NOT_CZECH_NEGATORS: &str = "nej nejv* nejl* nejh* nejn* nejp* nejr* nejb* nejm* nejz* nejč* nejt* nejk* nejo* nejú* nejš* nejdů* nejdř* nejdel* nejs nejst* nejsi* nejsl* nejsp* nejen* nebo neboť neboli než nebe* nech nechá* nechal* nechat nechte nemoc nemoci nemocn* neděl* nerv* neur* neutr* nehod* neustál* net* new* negativ* nedávn*";
const CHARACTER_HINTS: &str = "缺 难 免 禁 拒";

// The bits of a word's kinds. Some begin a run, with a bit for each language.
const COMMON: usize = 0;
pub(super) const NEGATOR: usize = LANGUAGES.len();
pub(super) const HINT: usize = 2 * LANGUAGES.len();
pub(super) const NOT_CZECH: usize = 3 * LANGUAGES.len();
pub(super) const CHARACTER_HINT: usize = NOT_CZECH + 1;
const IDEOGRAPH: usize = NOT_CZECH + 2;
const KANA: usize = NOT_CZECH + 3;
const CYRILLIC: usize = NOT_CZECH + 4;
const LETTER: usize = NOT_CZECH + 5;
const _: () = assert!(LETTER + LANGUAGES.len() <= Lists::BITS as usize);

static LISTS: LazyLock<WordLists> = LazyLock::new(|| {
    let each = |list: fn(&Signs) -> &'static str| LANGUAGES.iter().map(list);
    let lists = each(|it| it.common).chain(each(|it| it.negators)).chain(each(|it| it.hints));
    WordLists::new(lists.chain([NOT_CZECH_NEGATORS, CHARACTER_HINTS]))
});

/// For each Latin, Greek or Cyrillic letter, the languages that it is a sign of.
static LETTERS: LazyLock<Vec<Lists>> = LazyLock::new(|| {
    let mut table = vec![0; 0x530];
    table[0x370..0x400].fill(OTHER);
    for (at, language) in LANGUAGES.iter().enumerate() {
        language.letters.chars().for_each(|it| table[it as usize] |= 1 << at);
    }
    table
});

pub(super) fn kinds_of(word: &str) -> Lists {
    let bit = |holds: bool, at: usize| Lists::from(holds) << at;
    if word.starts_with(is_ideographic) {
        return LISTS.having(word) | 1 << IDEOGRAPH | bit(word < "\u{3100}", KANA);
    }
    let word = lower(word);
    let mut kinds = LISTS.having(&word);
    if !word.is_ascii() {
        let signs = word.chars().map(|it| *LETTERS.get(it as usize).unwrap_or(&OTHER));
        kinds |= signs.fold(0, |all, it| all | it) << LETTER
            | bit(word.starts_with(|c| ('а'..='я').contains(&c)), CYRILLIC);
    }
    kinds
}

/// A word's kinds, as a sign of its language.
pub(super) struct Votes(pub Lists);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    /// A bit for each that a text fits best. A short text may fit several.
    Among(Lists),
    Chinese,
    Japanese,
    Other,
}

impl Language {
    /// That of most of these words, if they show it.
    pub fn of(words: impl Iterator<Item = Votes>) -> Option<Self> {
        let (mut votes, mut ideographs, mut kana, mut all) = ([0; LANGUAGES.len()], 0, 0, 0);
        for Votes(kinds) in words.take(60) {
            let count = |bit: usize| kinds >> bit & 1;
            (all, ideographs, kana) = (all + 1, ideographs + count(IDEOGRAPH), kana + count(KANA));
            for mut some in
                [kinds >> COMMON & EVERY, kinds >> LETTER, count(CYRILLIC) * (RUSSIAN | UKRAINIAN)]
            {
                while some != 0 {
                    votes[some.trailing_zeros() as usize] += 1;
                    some &= some - 1;
                }
            }
        }
        if 2 * ideographs > all {
            return Some(if 10 * kana > ideographs { Self::Japanese } else { Self::Chinese });
        }
        let most: u64 = votes.into_iter().max().filter(|&it| it > 0 && 12 * it >= all)?;
        let best =
            (0..votes.len()).filter(|&at| votes[at] == most).map(|at| 1 << at).sum::<Lists>();
        Some(if best == OTHER { Self::Other } else { Self::Among(best & !OTHER) })
    }

    /// To try where a text does not show its own. Czech's prefix would be found in any.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..LANGUAGES.len() - 1).map(|at| 1 << at).filter(|it| *it != CZECH).map(Self::Among)
    }

    pub fn is_one(self) -> bool {
        !matches!(self, Self::Among(some) if !some.is_power_of_two())
    }

    pub fn has_number_words(self) -> bool {
        match self {
            Self::Among(some) => some & ENGLISH != 0 || some & !WITH_NUMBER_WORDS == 0,
            known => known != Self::Other,
        }
    }
}
