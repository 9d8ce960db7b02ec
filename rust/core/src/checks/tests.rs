use super::{Checks, Glossary};
use crate::lists::Batch;
use crate::pool::Pool;

fn issues(source: &str, texts: &[&str]) -> Vec<(&'static str, String)> {
    let batch =
        Batch::of_json(&[&serde_json::json!({"source": source, "hypotheses": texts}).to_string()]);
    let glossary = Glossary::new(vec![("hard disk".into(), "Festplatte".into())]);
    let (checks, sentence) = (Checks { off: Vec::new(), glossary }, &batch.sentences[0]);
    let found =
        checks.run(&batch, sentence, &Pool::of(&batch, sentence), None, &mut Default::default());
    found.into_iter().map(|it| (it.kind, it.message)).collect()
}

#[test]
fn a_changed_number_is_named_in_plain_words() {
    let expected = ("number", "The source has 4; the translation has 40".to_owned());
    assert_eq!(issues("Take 4 tablets.", &["Nehmen Sie 40 Tabletten."]), [expected]);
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
        ("negation", "You may open the door.", "ドアを開けてはいけません。"),
        ("placeholder", "Hello, {name}!", "Hallo, {Name}!"),
        ("placeholder", "See <b>this</b> now.", "Siehe <b>dies jetzt."),
        (
            "placeholder",
            "{n, plural, one {a file} other {# files}}",
            "{n, plural, one {eine Datei} andere {# Dateien}}",
        ),
        ("glossary", "Check the hard disk.", "Prüfen Sie das Laufwerk."),
    ] {
        assert_eq!(
            issues(source, &[text]).iter().map(|it| it.0).collect::<Vec<_>>(),
            [kind],
            "{text}"
        );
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
fn the_pool_holds_back_a_false_alarm() {
    let (source, converted) = ("It is 10 miles away.", "Es ist 16 km entfernt.");
    assert_eq!(issues(source, &[converted]).len(), 1);
    assert_eq!(issues(source, &[converted, "Es liegt 16 km weit weg."]), []);
}
