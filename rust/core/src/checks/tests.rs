use proptest::prelude::*;

use super::{CHECKS, Checks, Glossary, Needs};
use crate::align::naive;
use crate::checks::pools_of;
use crate::lists::Batch;

fn issues(source: &str, texts: &[&str]) -> Vec<(&'static str, String)> {
    found_in(serde_json::json!({"source": source, "hypotheses": texts}))
}

fn found_in(record: serde_json::Value) -> Vec<(&'static str, String)> {
    let batch = Batch::of_json(&[&record.to_string()]);
    let glossary = Glossary::new(vec![("hard disk".into(), "Festplatte".into())]);
    let found = Checks { off: Vec::new(), glossary }.run(
        pools_of(&batch).get(0),
        &batch,
        0,
        Default::default(),
    );
    found.into_iter().map(|it| (it.kind, it.message)).collect()
}

/// As `issues`, where the two languages are known.
fn issues_in([from, to]: [&str; 2], source: &str, texts: &[&str]) -> Vec<(&'static str, String)> {
    let metadata = serde_json::json!({"source_language": from, "target_language": to});
    found_in(serde_json::json!({"source": source, "hypotheses": texts, "wce:metadata": metadata}))
}

#[test]
fn each_checks_example_has_just_its_issue() {
    for check in CHECKS.iter().filter(|check| !matches!(check.needs, Needs::Memory)) {
        let [source, translation] = check.example;
        let kinds: Vec<_> = issues_in(["en", "de"], source, &[translation])
            .into_iter()
            .map(|(kind, _)| kind)
            .collect();
        assert_eq!(kinds.iter().filter(|kind| **kind != check.kind).count(), 0, "{translation}");
        assert!(!kinds.is_empty(), "{translation}");
    }
}

#[test]
fn a_changed_number_is_named_in_plain_words() {
    let expected = ("number", "The source has 4; the translation has 40".to_owned());
    assert_eq!(issues("Take 4 tablets.", &["Nehmen Sie 40 Tabletten."]), [expected]);
}

#[test]
fn the_same_digits_may_be_another_amount() {
    for (theirs, ours) in [
        ("0.5", "5"),
        ("5", "0,5"),
        ("0.5", "0,05"),
        ("0.125", "125"),
        ("2.05", "2,5"),
        ("2.5", "5,2"),
        ("1,000", "1"),
        ("-20", "20"),
        ("0.5", "−0,5"),
        ("5 mg", "5 g"),
        ("$50", "50 €"),
    ] {
        let expected = ("number", format!("The source has {theirs}; the translation has {ours}"));
        assert_eq!(issues(&format!("Take {theirs}."), &[&format!("Nimm {ours}.")]), [expected]);
    }
}

#[test]
fn number_words_are_read_in_their_own_language() {
    for (language, theirs, ours, is_same) in [
        ("zh", "3 million", "3万", false),
        ("ko", "3 million", "3억", false),
        ("de", "2 billion", "2 Billionen", false),
        ("es", "2.5 million", "2,5 mil millones", false),
        ("hi", "2.5 million", "25 लाख", true),
        ("fi", "11:45 p.m.", "klo 23.45", true),
    ] {
        let found = issues_in(["en", language], theirs, &[ours]);
        assert_eq!(found.iter().all(|(kind, _)| *kind != "number"), is_same, "{ours}");
    }
}

#[test]
fn a_sign_may_be_a_word_and_a_dash_need_not_be_a_sign() {
    for (source, text) in [
        ("Store at -20 °C.", "Bei –20 °C lagern."),
        ("Store at -20 °C.", "Bei minus 20 °C lagern."),
        ("Store at -20 °C.", "在零下20°C保存。"),
        ("Store at -20 °C.", "在-20°C保存。"),
        ("Take 5 -10 drops.", "Nimm 5 bis 10 Tropfen."),
        ("-10 drops", "10 Tropfen"),
        ("Shoes at -20%", "Schuhe mit 20 % Rabatt"),
        ("It is COVID-19.", "Es ist Covid 19."),
    ] {
        assert_eq!(issues(source, &[text]), [], "{text}");
    }
}

#[test]
fn words_far_apart_make_no_sum() {
    let text = "Tome 3 comprimidos al día.";
    assert_eq!(issues_in(["en", "es"], "Take two tablets a day.", &[text]).len(), 1);
}

#[test]
fn an_error_that_two_engines_share_is_named_if_the_third_lacks_it() {
    let doses = ["Tome 40 al día.", "Debe tomar 40 diarias.", "Tomar 4 cada día."];
    assert_eq!(issues("Take 4 a day.", &doses)[0].0, "number");
    let source = "Save your changes before you leave.";
    let good = "終了する前に変更を保存してください。";
    assert_eq!(issues(source, &[source, source, good])[0].0, "untranslated");
    assert_eq!(issues(source, &[good, source]), []);
}

#[test]
fn a_date_that_the_others_keep_is_missed() {
    let texts = ["Es endet an dem Tag.", "Es endet am 15.03.2024.", "Schluss ist am 15.03.2024."];
    assert!(issues("It ends on 15.03.2024.", &texts).iter().any(|it| it.0 == "number"));
}

#[test]
fn a_name_may_keep_its_script() {
    let texts = ["تنزيل Adobe Acrobat Reader", "قم بتنزيل أدوبي أكروبات ريدر"];
    assert_eq!(issues("Download Adobe Acrobat Reader", &texts), []);
    let found =
        issues_in(["en", "de"], "Save before you open the file.", &["打开文件之前请先保存。"]);
    assert_eq!(found[0].0, "untranslated");
}

#[test]
fn a_gained_negation_is_named() {
    let found = issues_in(["en", "pl"], "Open the door.", &["Proszę nie otwierać drzwi."]);
    assert_eq!(found[0].0, "negation");
}

#[test]
fn a_contraction_is_quoted_as_one() {
    let [(_, message)] = &issues_in(["en", "es"], "Don't open the door.", &["Abra la puerta."])[..]
    else {
        panic!()
    };
    assert_eq!(message, "The source has “n’t”; the translation lacks that negation");
}

#[test]
fn another_form_is_no_change() {
    for (source, text) in [
        ("It costs 1,000.5 euros.", "Es kostet 1.000,5 Euro."),
        ("It costs 12,000 euros.", "Cela coûte 12 000 euros."),
        ("On 3 March 2021.", "2021年3月3日。"),
        ("On 3 March 2021.", "Am 03.03.2021."),
        ("他有四本书。", "He has 4 books."),
        ("共有3万人。", "There are 30,000 people."),
        ("1億2000万人です。", "It is 120 million people."),
        ("It has 1.5 billion users.", "它有15亿用户。"),
        ("We open at 7 pm.", "Wir öffnen um 19:00 Uhr."),
        (
            "{n, plural, one {# file of {who}} other {# files of {who}}}",
            "{n, plural, one {# soubor od {who}} few {# soubory od {who}} other {# souborů od {who}}}",
        ),
        ("Open <a title=\"Home\">%s or %d</a>.", "Öffne <a title=\"Start\">%2$d oder %1$s</a>."),
        ("Check the hard disks.", "Prüfen Sie die Festplatten."),
        ("It is not possible.", "Es ist unmöglich."),
        ("Very, very, very good.", "Sehr, sehr, sehr gut."),
        ("We open at 6:30 PM.", "Nous ouvrons à 18h30."),
        ("It ends on 03/15/2024.", "Es endet am 15.03.24."),
        ("It ends on 15/03/2024.", "Sopimus päättyy 15. maaliskuuta 2024."),
        ("It ends in 2024.", "สิ้นสุดในปี 2567"),
        ("It costs 35,000 won.", "가격은 3만 5천 원입니다."),
        ("It earned $2.5 billion.", "Ganó 2,5 mil millones de dólares."),
        ("It has 2 to 3 million users.", "它有200万至300万用户。"),
        ("Take 5 mcg in 2 mL.", "Nehmen Sie 5 µg in 2 ml."),
        ("It is from the 19th century.", "Il date du XIXe siècle."),
        ("Take 2 tablets 3 times a day.", "Weź dwie tabletki trzy razy dziennie."),
        ("Carbon dioxide rose.", "Le CO2 a augmenté."),
        ("Do not open the door.", "Não abra a porta."),
        ("Do not open the door.", "Na\u{303}o abra a porta."),
        ("Do not open the door.", "Doe de deur niet open."),
        ("Do not go in by the door.", "Nu intrați pe ușa de la intrare."),
        ("Save it to the computer.", "Salvar no computador."),
        ("You must sign the form.", "フォームに署名しなければなりません。"),
        ("Take a step back.", "Faites un pas en arrière."),
        (
            "See https://example.com/help for more.",
            "자세한 내용은 https://example.com/help를 참조하세요.",
        ),
        ("The {1>tenant<1} pays.", "Der {1>Mieter<1} zahlt."),
        ("<b>Save</b> or <i>quit</i>", "<i>Beenden</i> oder <b>speichern</b>"),
        ("{n} file|{n} files", "{n} файл|{n} файла|{n} файлов"),
        (
            "{n, plural, one {# file} other {# files}}",
            "{n, plural, =1 {eine Datei} other {{n} Dateien}}",
        ),
    ] {
        assert_eq!(issues(source, &[text]), [], "{source}");
    }
}

#[test]
fn each_kind_is_found_from_the_source_alone() {
    for (kind, source, text) in [
        ("omission", "The museum stays closed on public holidays.", "Das Museum bleibt"),
        (
            "addition",
            "Good night.",
            "Gute Nacht. Hier ist die gewünschte Übersetzung Ihres Satzes ins Deutsche.",
        ),
        ("untranslated", "The museum stays closed.", "The museum stays closed."),
        ("repetition", "The museum stays closed today.", "Das Museum bleibt zu zu zu zu."),
        ("number", "It has 30,000 seats.", "它有3000个座位。"),
        ("negation", "Do not open the door.", "Öffnen Sie die Tür."),
        ("placeholder", "Hello, {name}!", "Hallo, {Name}!"),
        ("placeholder", "See <b>this</b> now.", "Siehe <b>dies jetzt."),
        (
            "placeholder",
            "{n, plural, one {a file} other {# files}}",
            "{n, plural, one {eine Datei} andere {# Dateien}}",
        ),
        ("negation", "Do not open the door.", "Apra la porta e il cancello."),
        ("placeholder", "<b>Save</b> now", "</b>Speichern<b> jetzt"),
        ("placeholder", "See <a href=\"/help\">this</a>", "Voir <a href=\"/aide\">ceci</a>"),
        ("placeholder", "%s has %d files", "%d Dateien hat %s"),
        (
            "placeholder",
            "{g, select, male {He} other {They}}",
            "{g, select, hombre {Él} other {Elle}}",
        ),
        ("placeholder", "{n, plural, other {# files}}", "{n, plural, other {archivos}}"),
        ("placeholder", "Sent on %date%", "Gesendet am %datum%"),
        ("placeholder", "Hello, $user!", "Hallo, $benutzer!"),
        ("placeholder", "One line\\nAnother", "Eine Zeile Noch eine"),
        ("placeholder", "Read [this](/docs/install.md)", "Lee [esto](/docs/instalar.md)"),
        ("placeholder", "Run `npm install` first", "Ejecuta `npm instalar` antes"),
        (
            "placeholder",
            "{n, plural, one {<1/> file} other {<1/> files}}",
            "{n, plural, one {Datei} other {Dateien}}",
        ),
        ("glossary", "Check the hard disk.", "Prüfen Sie das Laufwerk."),
    ] {
        let mut kinds: Vec<_> = issues(source, &[text]).iter().map(|(kind, _)| *kind).collect();
        kinds.dedup();
        assert_eq!(kinds, [kind], "{text}");
    }
}

#[test]
fn a_negation_in_another_place_is_not_lost() {
    let texts = [
        "Lassen Sie es nie im Auto an einem heißen Tag.",
        "Es darf niemals an einem heißen Tag im Auto liegen.",
    ];
    assert_eq!(issues("Never leave it in a car on a hot day.", &texts), []);
}

#[test]
fn one_other_output_cannot_show_a_negation_that_the_source_lacks() {
    let mut texts = vec!["Sie haben den Bus verpasst.", "Man hat sich nicht auf ihn verlassen."];
    assert_eq!(issues_in(["en", "de"], "They missed the bus.", &texts), []);
    texts.push("Sie erreichten ihn nicht mehr.");
    assert_eq!(issues_in(["en", "de"], "They missed the bus.", &texts)[0].0, "negation");
}

#[test]
fn a_synopsis_whose_arguments_are_translated_is_no_copy() {
    let source = "git remote rename <old> <new>";
    assert_eq!(issues(source, &["git remote rename <alt> <neu>"]), []);
    assert_eq!(issues(source, &[source])[0].0, "untranslated");
    let link = |page| format!("<a href='{page}'>Read the full report</a>");
    let found = issues(&link("en"), &[&link("de")]);
    assert!(found.iter().any(|(kind, _)| *kind == "untranslated"));
}

#[test]
fn the_pool_holds_back_a_false_alarm() {
    let (source, converted) = ("It is 10 miles away.", "Es ist 16 km entfernt.");
    assert_eq!(issues(source, &[converted]).len(), 1);
    assert_eq!(issues(source, &[converted, "Es liegt 16 km weit weg."]), []);
}

const SCRAPS: &str = r"([0-9٣.,:{}<>/%$€°#|`'\\ \u{a0}万억é-]|mil|mg|pas|n't|\{n, (plural|select), a \{|</?b>|\]\(/|www\.|%s|不){0,24}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..naive::seeded() })]

    #[test]
    fn only_another_text_can_have_other_numbers_or_tags(source in SCRAPS, text in SCRAPS) {
        issues(&source, &[&text]);
        issues("", &[&text, &source]);
        let mut found = issues(&source, &[&source]);
        found.retain(|it| ["number", "placeholder"].contains(&it.0));
        prop_assert_eq!(found, []);
    }
}
