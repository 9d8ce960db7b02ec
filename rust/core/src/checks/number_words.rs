//! Numbers that are written without digits.

use std::sync::LazyLock;

use super::word_lists::{WordLists, lower};

/// Words for each value, or with `*` their start, in English, German, French, Spanish, Russian
/// and Czech. Months are among them. From a thousand up, they are in more languages.
const WORDS: &[(u64, &str)] = &[
    (0, "zero no none null* kein* zéro aucun* cero ningun* ноль нул* nul* midnight"),
    (
        1,
        "one a an first once single half ein* erst* un une uno una premi* prim* один* одн* перв* jed* prvn* jan* jän* enero январ* led*",
    ),
    (
        2,
        "two second twice half both double* twin couple zwei* beide* doppel* deux* dos segund* ambos doble дв* втор* оба обе* dv* druh* feb* fév* феврал* únor*",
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
    (30, "thirt* half halb* demi* media dreißig* trent* treint* тридцат* třic*"),
    (40, "fort* vierzig* quarant* cuarent* сорок* čtyřic*"),
    (50, "fift* half fünfzig* hälfte cinquant* cincuent* пятьдесят пятидесят* padesát*"),
    (60, "sixt* sechzig* soixant* sesent* шестьдесят шестидесят* šedesát*"),
    (70, "sevent* siebzig* setent* семьдесят семидесят* sedmdesát*"),
    (80, "eighty eighti* achtzig* ochent* восемьдесят восьмидесят* osmdesát*"),
    (90, "ninet* neunzig* novent* девяност* devadesát*"),
    (100, "hundred* century hundert* einhundert* cent* cien* сто ста сотн* sto sta set"),
    (
        1000,
        "thousand* k tausend* eintausend* mille milliers mil тыс* tis* тис* mila duizend tys* tusen tusind bin binden tuhat* nghìn ngàn ribu ألف آلاف אלף हज़ार हजार",
    ),
    (100_000, "lakh* लाख"),
    (
        1_000_000,
        "million* m mn mio millón millones млн миллион* milion* milión* mil mln milhão milhões miljo* milyon* мільйон* triệu juta مليون ملايين מיליון मिलियन",
    ),
    (10_000_000, "crore* करोड*"),
    (
        1_000_000_000,
        "billion billions b bn milliard* mrd млрд миллиард* miliar* mld bilhão bilhões miljard* milyar* мільярд* tỷ مليار* מיליארד अरब बिलियन",
    ),
    (
        1_000_000_000_000,
        "trillion* billionen billions billón billones bilion* biljo* trilhão trilhões trilyon* трлн триллион*",
    ),
];

/// What a word may stand for.
pub(super) fn values_of(word: &str) -> impl Iterator<Item = f64> {
    static LISTS: LazyLock<WordLists> =
        LazyLock::new(|| WordLists::new(WORDS.iter().map(|it| it.1)));
    let lists = LISTS.having(&lower(word));
    let some = WORDS.iter().take((u64::BITS - lists.leading_zeros()) as usize).enumerate();
    some.filter(move |it| lists >> it.0 & 1 == 1).map(|it| it.1.0 as f64)
}

/// Korean's words for the powers of ten count as those characters.
pub(super) fn chinese(c: char) -> Option<f64> {
    let digits = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九', '十'];
    Some(match c {
        '百' | '백' => 1e2,
        '千' | '천' => 1e3,
        '万' | '萬' | '만' => 1e4,
        '亿' | '億' | '억' => 1e8,
        '兆' | '조' => 1e12,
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
fn in_characters(text: &str) -> Vec<f64> {
    let runs =
        text.split(|c: char| c.is_ascii() || chinese(c).is_none()).filter(|it| !it.is_empty());
    // As in `八成` for 80%.
    let has_tenths = text.contains(['成', '割', '折']);
    let values = |run: &str| {
        let each = run.chars().filter_map(chinese);
        let whole = compound(each.clone().map(|it| (it, it >= 10.0)));
        each.chain([whole]).chain(has_tenths.then_some(whole * 10.0)).collect::<Vec<_>>()
    };
    let half = text.contains('半').then_some([1.0, 2.0, 30.0, 50.0]);
    runs.flat_map(values).chain(half.into_iter().flatten()).collect()
}

/// As in `XIX` or `XIXe`.
fn roman(word: &str) -> Option<f64> {
    let letters = word.trim_end_matches(['e', 'r', 'è', 'm']).chars();
    let each: Option<Vec<f64>> = letters.map(|c| Some([1.0, 5.0, 10.0]["IVX".find(c)?])).collect();
    let each = each.filter(|it| !it.is_empty())?;
    let taken: f64 = each.windows(2).filter(|it| it[0] < it[1]).map(|it| it[0]).sum();
    Some(each.iter().sum::<f64>() - 2.0 * taken)
}

/// Every value that a text's words may stand for.
pub(super) fn spelt_out(text: &str, words: &[&str]) -> Vec<f64> {
    let each: Vec<Vec<_>> =
        words.iter().map(|it| values_of(it).chain(roman(it)).collect()).collect();
    let mut values = [each.concat(), in_characters(text)].concat();
    for (at, firsts) in each.iter().enumerate() {
        // A word may stand between two, as in `treinta y dos`.
        for &second in each[at + 1..].iter().take(2).flatten() {
            for &first in firsts {
                values.extend((first >= 10.0 && first > second).then_some(first + second));
                values.extend((second >= 12.0).then_some(first * second));
            }
        }
    }
    values
}
