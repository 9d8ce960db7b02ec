//! The numbers in a text, each with every value that it may stand for.

use std::sync::LazyLock;

use super::prose::prose;
use super::word_lists::{WordLists, lower};

pub(super) struct Numeral<'a> {
    pub text: &'a str,
    pub values: Vec<f64>,
    /// The values of its parts, if it may be several numbers, as in a date or a list.
    pub parts: Vec<f64>,
}

/// Words for each value, or with `*` their start, in English, German, French, Spanish, Russian
/// and Czech. Months are among them.
const WORDS: &[(u32, &str)] = &[
    (0, "zero no none null* kein* zéro aucun* cero ningun* ноль нул* nul* midnight"),
    (
        1,
        "one a an first once single ein* erst* un une uno una premi* prim* один* одн* перв* jed* prvn* jan* jän* enero январ* led*",
    ),
    (
        2,
        "two second twice both double* twin couple zwei* beide* doppel* deux* dos segund* ambos doble дв* втор* оба обе* dv* druh* feb* fév* феврал* únor*",
    ),
    (
        3,
        "three third* tripl* drei* dritt* trois* tres terc* три* тре* трё* tři* tře* tří* mar* märz март* břez*",
    ),
    (
        4,
        "four* quarter* vier* quatr* cuatro cuart* четыр* четвер* čtyř* čtvrt* apr* avril abril апрел* dub*",
    ),
    (5, "five fifth fünf* cinq* cinco quint* пят* pět* pát* may* mai май мая мае květ*"),
    (6, "six* sechs* seis sext* шест* šest* jun* juin июн* červn* červen"),
    (7, "seven* sieb* sept* siete sépt* сем* седьм* sedm* jul* juil* июл* červenc* červenec"),
    (8, "eight* acht* huit* ocho octav* восем* восьм* osm* aug* août agosto август* srp*"),
    (9, "nine* ninth neun* neuf neuv* nueve noven* девят* devět devít* devát* sep* сентябр* září"),
    (
        10,
        "ten tenth decade* zehn* jahrzehnt* dix* décenn* diez décim* décad* десят* deset* desát* oct* okt* октябр* říj*",
    ),
    (11, "eleven* elf* onz* once одиннадцат* jedenáct* nov* ноябр* listopad*"),
    (
        12,
        "twel* dozen* noon zwölf* dutzend douz* doce* двенадцат* dvanáct* dec* dez* déc* dic* декабр* prosin*",
    ),
    (13, "thirteen* dreizehn* treiz* trece тринадцат* třináct*"),
    (14, "fourteen* vierzehn* quatorz* catorce четырнадцат* čtrnáct*"),
    (15, "fifteen* fünfzehn* quinz* quince пятнадцат* patnáct*"),
    (16, "sixteen* sechzehn* seiz* dieciséis шестнадцат* šestnáct*"),
    (17, "seventeen* siebzehn* diecisiete семнадцат* sedmnáct*"),
    (18, "eighteen* achtzehn* dieciocho восемнадцат* osmnáct*"),
    (19, "nineteen* neunzehn* diecinueve девятнадцат* devatenáct*"),
    (20, "twent* zwanzig* vingt* veint* двадцат* dvac*"),
    (30, "thirt* dreißig* trent* treint* тридцат* třic*"),
    (40, "fort* vierzig* quarant* cuarent* сорок* čtyřic*"),
    (50, "fift* half fünfzig* hälfte cinquant* cincuent* пятьдесят пятидесят* padesát*"),
    (60, "sixt* sechzig* soixant* sesent* шестьдесят шестидесят* šedesát*"),
    (70, "sevent* siebzig* setent* семьдесят семидесят* sedmdesát*"),
    (80, "eighty eighti* achtzig* ochent* восемьдесят восьмидесят* osmdesát*"),
    (90, "ninet* neunzig* novent* девяност* devadesát*"),
    (100, "hundred* century hundert* einhundert* cent* cien* сто ста сотн* sto sta set"),
    (1000, "thousand* k tausend* eintausend* mille milliers mil тыс* tis*"),
    (1_000_000, "million* m mn mio millón millones млн миллион* milion* milión* mil"),
    (1_000_000_000, "billion* b bn milliard* mrd млрд миллиард* miliard* mld"),
];

/// What a word may stand for.
pub(super) fn values_of(word: &str) -> impl Iterator<Item = f64> {
    static LISTS: LazyLock<WordLists> =
        LazyLock::new(|| WordLists::new(WORDS.iter().map(|it| it.1)));
    let lists = LISTS.having(&lower(word));
    let some = WORDS.iter().take((u64::BITS - lists.leading_zeros()) as usize).enumerate();
    some.filter(move |it| lists >> it.0 & 1 == 1).map(|it| it.1.0.into())
}

fn digit(c: char) -> Option<u32> {
    if c.is_ascii() {
        return c.to_digit(10);
    }
    let zeros = ['0', '٠', '۰', '०', '০', '๐', '０'];
    zeros.iter().find_map(|&zero| (c as u32).checked_sub(zero as u32).filter(|it| *it < 10))
}

fn chinese(c: char) -> Option<f64> {
    let digits = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九', '十'];
    Some(match c {
        '百' => 1e2,
        '千' => 1e3,
        '万' | '萬' => 1e4,
        '亿' | '億' => 1e8,
        '兆' => 1e12,
        '两' | '兩' | '双' => 2.0,
        '〇' => 0.0,
        _ => digits.iter().position(|it| *it == c)? as f64,
    })
}

/// As in `三万五千`, `二〇二一` or `1億2000万`.
fn compound(items: impl Iterator<Item = (f64, bool)>) -> f64 {
    let (mut total, mut section, mut last) = (0.0, 0.0, 0.0);
    for (value, is_unit) in items {
        (total, section, last) = match value {
            _ if !is_unit => (total, section, last * 10.0 + value),
            ..1e4 => (total, section + if last == 0.0 { value } else { last * value }, 0.0),
            _ if total > 0.0 && total < value => ((total + section + last) * value, 0.0, 0.0),
            _ => (total + (section + last).max(f64::from(section + last == 0.0)) * value, 0.0, 0.0),
        };
    }
    total + section + last
}

/// Numbers in Chinese characters, whole and each by itself.
pub(super) fn in_characters(text: &str) -> Vec<f64> {
    let runs =
        text.split(|c: char| c.is_ascii() || chinese(c).is_none()).filter(|it| !it.is_empty());
    let values = |run: &str| {
        let each = run.chars().filter_map(chinese);
        let whole = compound(each.clone().map(|it| (it, it >= 10.0)));
        // Tenths, as in `八成` for 80%.
        each.chain([whole, whole * 10.0]).collect::<Vec<_>>()
    };
    runs.flat_map(values).collect()
}

/// The digits and marks at the start of a text that belong together.
fn extent(text: &str) -> usize {
    let chars: Vec<_> = text.char_indices().take(64).collect();
    let is_digit = |at: usize| chars.get(at).is_some_and(|it| digit(it.1).is_some());
    let joins = |at: usize| match chars[at].1 {
        '.' | ',' | '，' | '．' | '٫' | '٬' => is_digit(at + 1),
        ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’' => {
            (1..4).all(|it| is_digit(at + it)) && !is_digit(at + 4)
        }
        _ => is_digit(at),
    };
    (0..chars.len())
        .take_while(|&at| joins(at))
        .last()
        .map_or(0, |at| chars[at].0 + chars[at].1.len_utf8())
}

fn readings(text: &str) -> (Vec<f64>, Vec<f64>) {
    let groups = text.split(|c| digit(c).is_none());
    let groups: Vec<String> = groups
        .map(|it| it.chars().filter_map(digit).map(|it| char::from(b'0' + it as u8)).collect())
        .collect();
    let (last, before) = groups.split_last().expect("a digit");
    let are_thousands = |groups: &[String]| {
        groups[1..].iter().all(|it| it.len() == 3) || groups[1..].len() > 1 && last.len() == 3
    };
    let whole = are_thousands(&groups).then(|| groups.concat());
    let decimal =
        (!before.is_empty() && are_thousands(before) && text.contains(['.', ',', '，', '．', '٫']))
            .then(|| format!("{}.{last}", before.concat()));
    let parts =
        groups.iter().filter(|_| groups.len() > 1).filter_map(|it| it.parse().ok()).collect();
    (whole.into_iter().chain(decimal).filter_map(|it| it.parse().ok()).collect(), parts)
}

/// The numbers that are written in digits.
pub(super) fn in_digits(text: &str) -> Vec<Numeral<'_>> {
    let mut found: Vec<Numeral> = Vec::new();
    for mut rest in if text.contains(|c| digit(c).is_some()) { prose(text) } else { Vec::new() } {
        let mut carried = None;
        while let Some(start) = rest.find(|c| digit(c).is_some()) {
            let own;
            (own, rest) = rest[start..].split_at(extent(&rest[start..]));
            let (mut values, parts) = readings(own);
            let after = rest.trim_start_matches([' ', '\u{a0}', '\u{202f}', '-', '多', '余']);
            let word = after.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
            let units =
                after.chars().map_while(chinese).take_while(|it| *it >= 10.0).product::<f64>();
            let mut scales: Vec<_> =
                values_of(word).filter(|it| *it >= 100.0).chain([units]).collect();
            scales.extend(after.starts_with("mil millones").then_some(1e9));
            scales.extend(
                ["trillion", "billion", "Billion", "billon"]
                    .iter()
                    .any(|it| word.starts_with(it))
                    .then_some(1e12),
            );
            let scaled: Vec<_> =
                values.iter().flat_map(|value| scales.iter().map(move |it| value * it)).collect();
            // In `1億2000万`, each part also stands for the whole.
            let sum = scaled.last().map(|it| it + carried.filter(|_| start <= 3).unwrap_or(0.0));
            if let Some((earlier, sum)) =
                found.last_mut().zip(sum).filter(|_| carried.is_some() && start <= 3)
            {
                earlier.values.push(sum);
            }
            carried = sum.filter(|_| units > 1.0);
            values.extend(scaled.into_iter().chain(sum));
            found.push(Numeral { text: own, values, parts });
        }
    }
    found
}
