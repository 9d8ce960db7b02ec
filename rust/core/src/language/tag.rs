//! A language, by its BCP 47 tag.

use std::cell::RefCell;
use std::sync::LazyLock;

use foldhash::HashMap;
use icu_decimal::DecimalFormatter;
use icu_locale::exemplar_chars::{ExemplarCharacters, ExemplarCharactersBorrowed};
use icu_locale::subtags::{self, language};
use icu_locale::{Locale, LocaleCanonicalizer, LocaleExpander};
use icu_plurals::{PluralCategory, PluralRules};
use icu_properties::{PropertyNamesShort, PropertyParser};

use super::data::{Data, FILES};
use super::scripts::Script;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language {
    code: subtags::Language,
    /// As CLDR names it: `Latn`, or a mix such as `Jpan`.
    written_form: subtags::Script,
    script: Script,
    /// The script and the region that its tag names, if any.
    named: (Option<subtags::Script>, Option<subtags::Region>),
    /// The region's, where the tag has one.
    pub has_decimal_comma: bool,
    pub(super) file: Option<u8>,
}

/// The script that a locale's modifier names, if it is no variety such as `valencia`.
fn script_of_modifier(modifier: &str) -> Option<subtags::Script> {
    let name = match modifier {
        "iqtelif" | "ijekavianlatin" => "Latin",
        name => name,
    };
    let script = PropertyParser::<Script>::new().get_loose(name)?;
    PropertyNamesShort::<Script>::new().get(script)?.parse().ok()
}

impl Language {
    /// Old codes are replaced, and the likely script is filled in. `None` if CLDR does not know it.
    pub fn of(tag: &str) -> Option<Self> {
        /// A column of languages has a few tags, and looking one up is slow.
        const MOST_KEPT: usize = 1000;
        thread_local! {
            static KEPT: RefCell<HashMap<String, Option<Language>>> = RefCell::default();
        }
        KEPT.with_borrow_mut(|kept| {
            kept.get(tag).copied().unwrap_or_else(|| {
                let found = Self::look_up(tag);
                kept.extend((kept.len() < MOST_KEPT).then(|| (tag.to_owned(), found)));
                found
            })
        })
    }

    fn look_up(tag: &str) -> Option<Self> {
        // A POSIX locale is written as `sr_RS.UTF-8@latin`.
        let (tag, modifier) = tag.trim().split_once('@').unwrap_or((tag.trim(), ""));
        let mut locale: Locale = tag.replace('_', "-").split('.').next()?.parse().ok()?;
        locale.id.script = locale.id.script.or(script_of_modifier(modifier));
        LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
        // Tools write either tag for Norwegian Bokmål.
        if locale.id.language == language!("no") {
            locale.id.language = language!("nb");
        }
        if locale.id.language.is_unknown() {
            return None;
        }
        let digits = DecimalFormatter::try_new((&locale).into(), Default::default()).ok()?;
        let half = digits.format(&"0.5".parse().ok()?).to_string();
        let named = (locale.id.script, locale.id.region);
        LocaleExpander::new_extended().maximize(&mut locale.id);
        let (code, written_form) = (locale.id.language, locale.id.script?);
        let script = match written_form.as_str() {
            "Hans" | "Hant" | "Jpan" => Script::Han,
            "Kore" => Script::Hangul,
            name => PropertyParser::<Script>::new().get_strict(name)?,
        };
        let file = FILES.iter().position(|(own, _)| *own == code.as_str()).map(|at| at as u8);
        Some(Self {
            code,
            written_form,
            script,
            named,
            has_decimal_comma: half.contains(','),
            file,
        })
    }

    /// The language that models fall back on, and that most glossaries start from.
    pub fn english() -> Option<Self> {
        static ENGLISH: LazyLock<Option<Language>> = LazyLock::new(|| Language::of("en"));
        *ENGLISH
    }

    pub fn code(&self) -> &str {
        self.code.as_str()
    }

    pub fn written_form(&self) -> &str {
        self.written_form.as_str()
    }

    /// Whether its tag settles its written form. A bare `zh` allows both forms of Chinese.
    pub(super) fn names_form(self) -> bool {
        self.named != (None, None)
    }

    /// What its file says. It is empty if there is no language, or no file.
    pub fn data(language: Option<Self>) -> &'static Data {
        Data::of(language.and_then(|it| it.file))
    }

    /// Whether texts in the two can be compared: `de-AT` with `de`, but not `zh-TW` with `zh-CN`.
    pub fn is_same(self, other: Self) -> bool {
        (self.code, self.written_form) == (other.code, other.written_form)
    }

    pub fn is_written_in(self, script: Script) -> bool {
        script == self.script
            || matches!(
                (self.written_form(), script),
                ("Jpan", Script::Hiragana) | ("Kore", Script::Han) | ("Hant", Script::Bopomofo)
            )
            || PropertyParser::<Script>::new().get_strict(Data::of(self.file).other_script)
                == Some(script)
    }

    /// The small letters of its ordinary words, if CLDR knows them.
    pub(super) fn alphabet(self) -> Option<ExemplarCharactersBorrowed<'static>> {
        type Alphabet = Option<ExemplarCharactersBorrowed<'static>>;
        thread_local! {
            static KEPT: RefCell<Vec<(Language, Alphabet)>> = RefCell::default();
        }
        KEPT.with_borrow_mut(|kept| {
            kept.iter().find(|it| it.0 == self).map(|it| it.1).unwrap_or_else(|| {
                let locale = Locale::from((self.code, Some(self.written_form), None));
                let found = ExemplarCharacters::try_new_main(&locale.into()).ok();
                let found = found.filter(|it| it.size() > 0);
                kept.push((self, found));
                found
            })
        })
    }

    /// Whether its words are found inside a text, and not between spaces.
    pub fn joins_words(self) -> bool {
        [Script::Han, Script::Hangul, Script::Thai].contains(&self.script)
    }

    /// The plural category of each count from 0 to 120.
    fn categories(self) -> Vec<PluralCategory> {
        let rules = PluralRules::try_new_cardinal(Locale::from(self.code).into());
        rules
            .map(|rules| (0..=120usize).map(|count| rules.category_for(count)).collect())
            .unwrap_or_default()
    }

    /// Whether a plural form stands for so few counts that it may say the count in words.
    ///
    /// The form is a category such as `one`, or a place in the language's list of forms.
    pub fn is_for_one_count(language: Option<Self>, form: &str) -> bool {
        let Some(by_count) = language.map(Self::categories) else {
            return ["zero", "one", "two", "0"].contains(&form);
        };
        let mut in_use = PluralCategory::all()
            .filter(|category| by_count.contains(category))
            .collect::<Vec<_>>();
        in_use.sort();
        let category = PluralCategory::get_for_cldr_string(form)
            .or_else(|| in_use.get(form.parse::<usize>().ok()?).copied());
        // French has one form for 0 and 1.
        category.is_some_and(|it| {
            it != PluralCategory::Other && !by_count.iter().skip(3).any(|own| *own == it)
        })
    }
}

impl std::fmt::Display for Language {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.code() {
            "zh" => write!(to, "zh-{}", self.written_form),
            code => code.fmt(to),
        }
    }
}

/// As a tag that gives the same language back.
impl serde::Serialize for Language {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&Locale::from((self.code, self.named.0, self.named.1)).to_string())
    }
}

impl<'de> serde::Deserialize<'de> for Language {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let tag = String::deserialize(from)?;
        let unknown = || {
            serde::de::Error::custom(format!(
                "{tag:?} is no language's tag; give one such as de or pt-BR"
            ))
        };
        Self::of(&tag).ok_or_else(unknown)
    }
}

pub fn is_same_language(first: &str, second: &str) -> bool {
    match Language::of(first).zip(Language::of(second)) {
        Some((first, second)) => first.is_same(second),
        None => first.eq_ignore_ascii_case(second),
    }
}

#[test]
fn regions_do_not_count_unless_they_change_the_script() {
    for (first, second) in [
        ("de", "DE_at"),
        ("iw", "he-IL"),
        ("zh-TW", "zh-Hant"),
        ("no", "nb"),
        ("be_BY@latin", "be-Latn"),
        ("ca@valencia", "ca"),
    ] {
        assert!(is_same_language(first, second), "{first} {second}");
    }
    for (first, second) in [("de", "fr"), ("zh-CN", "zh-TW"), ("sr-Latn", "sr"), ("fi", "fil")] {
        assert!(!is_same_language(first, second), "{first} {second}");
    }
}

#[test]
fn separators_and_plural_forms_are_those_of_cldr() {
    let comma = |tag| Language::of(tag).unwrap().has_decimal_comma;
    assert_eq!(["de", "de-CH", "es", "es-MX", "en"].map(comma), [true, false, true, false, false]);
    let spells = |(tag, form)| Language::is_for_one_count(Language::of(tag), form);
    assert_eq!([("ar", "two"), ("fr", "one"), ("de", "0")].map(spells), [true; 3]);
    assert_eq!([("ru", "one"), ("ar", "few"), ("de", "1"), ("ja", "0")].map(spells), [false; 4]);
}
