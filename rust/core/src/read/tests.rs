//! Each format, at every size of read.

use super::{FORMATS, Lines, Splitter, numbered};
use crate::error::Result;
use crate::lists::{Reading, Settings, Side};

fn settings(reading: Reading) -> Settings {
    Settings::new(reading, Default::default()).unwrap()
}

/// Feeds the file in blocks, and calls `take` after each.
fn feed(
    file: &[u8],
    block: usize,
    settings: &Settings,
    mut take: impl FnMut(&mut Lines) -> Result<()>,
) -> Result<()> {
    let (mut lines, mut blocks) = (Lines::new(settings), file.chunks(block));
    while !lines.has_ended() {
        lines.feed(blocks.next().unwrap_or_default());
        take(&mut lines)?;
    }
    Ok(())
}

/// The one outcome of every size of block: the items, or the error with its line.
fn at_every_size(file: &[u8], read: impl Fn(usize) -> Result<Vec<String>>) -> String {
    let whole = read(usize::MAX);
    for block in 1..file.len().min(200) {
        assert_eq!(read(block), whole, "in blocks of {block}");
    }
    whole.map_or_else(|it| format!("line {}: {it}", it.line.unwrap_or(0)), |it| it.join("; "))
}

fn lists_with(file: &[u8], name: Option<&str>, settings: Settings) -> String {
    at_every_size(file, |block| {
        let (mut splitter, mut found) = (Splitter::new(FORMATS, name, settings)?, Vec::new());
        feed(file, block, &settings, |lines| {
            while let Some(chunk) = splitter.cut(lines)? {
                let batch = chunk.scan(Side::default())?;
                found.extend(batch.sentences.iter().map(|sentence| {
                    let each = batch.list(sentence).iter();
                    let each = each.map(|it| format!("{} {:.1}", batch.text(it.passage), it.score));
                    format!("{}: {}", sentence.index, each.collect::<Vec<_>>().join(", "))
                }));
            }
            Ok(())
        })?;
        Ok(found)
    })
}

fn lists(file: impl AsRef<[u8]>) -> String {
    lists_with(file.as_ref(), None, settings(Reading::default()))
}

fn plain_with(file: &[u8], settings: Settings) -> String {
    at_every_size(file, |block| {
        let mut found = Vec::new();
        feed(file, block, &settings, |lines| {
            lines.take(lines.whole().len()).parse(|text, first| {
                found.extend(numbered(&text, first).map(|(_, line)| line.to_owned()));
                Ok(())
            })
        })?;
        Ok(found)
    })
}

fn plain(file: impl AsRef<[u8]>) -> String {
    plain_with(file.as_ref(), settings(Reading::default()))
}

#[test]
fn bars_are_grouped_by_id_and_sorted() {
    let file = "\n0 ||| a ||| f ||| -2\n0 ||| b ||| f ||| -1\r\n\n2 ||| c ||| f ||| -3";
    assert_eq!(lists(file), "0: b -1.0, a -2.0; 2: c -3.0");
}

#[test]
fn an_id_that_returns_is_refused() {
    let found = lists("0 ||| a ||| 0\n1 ||| b ||| 0\n0 ||| c ||| 0\n");
    assert!(found.starts_with("line 3: id 0 comes after id 1"), "{found}");
}

#[test]
fn the_sign_of_nematus_tells_costs() {
    let file = b"0 ||| a ||| 1\n0 ||| b ||| 2\n0 ||| c ||| 3\n";
    let found = lists_with(file, Some("nematus"), settings(Reading::default()));
    assert_eq!(found, "0: a -1.0, b -2.0, c -3.0");
}

#[test]
fn json_lines_are_ours_or_sockeyes() {
    let file = r#"{"hypotheses": ["a", "b"], "scores": [-2, -1]}

        {"translations": ["c d", "e"], "scores": [[1.0], [2.0]]}"#;
    assert_eq!(lists(file), "0: b -1.0, a -2.0; 1: c d -3.0, e -4.0");
}

#[test]
fn a_log_of_fairseq_comes_in_order_of_id() {
    let file = "[2024] loading\nS-1\tx\nH-1\t-1\tb\nS-0\ty\nH-0\t-2\ta\n";
    assert_eq!(lists(file), "0: a -2.8; 1: b -1.4");
}

fn rising(lists: usize) -> String {
    (0..lists).map(|id| format!("{id} ||| a ||| 1\n{id} ||| b ||| 2\n")).collect()
}

#[test]
fn rising_scores_are_judged_by_the_first_twenty_lists() {
    let falling = |id| format!("{id} ||| a ||| 2\n{id} ||| b ||| 1\n");
    assert!(lists(rising(19) + &falling(19)).starts_with("0: b 2.0, a 1.0; 1: b"));
    for file in [rising(2), rising(20) + &falling(20), rising(30) + "rubbish"] {
        assert!(lists(file).starts_with("line 1: scores rise"));
    }
}

#[test]
fn every_file_loses_its_byte_order_marks() {
    assert_eq!(plain("\u{feff}a\r\n\u{feff}b\n\nc\u{feff}"), "a; b; ; c\u{feff}");
    assert_eq!(lists("\u{feff}0 ||| a ||| 0\n\u{feff}1 ||| b ||| 0\n"), "0: a 0.0; 1: b 0.0");
    let line = "\u{feff}{\"hypotheses\": [\"a\"]}\n";
    assert_eq!(lists(line.repeat(2)), "0: a 0.0; 1: a 0.0");
}

#[test]
fn lists_and_plain_text_have_the_same_faults() {
    let mut short = settings(Reading::default());
    short.limits.line_bytes.most = 30;
    let faults: [(&[u8], &str); 4] = [
        (b"0 ||| a ||| 0\n1 ||| b\0 ||| 0\n", "line 2: the text is not UTF-8, or is damaged"),
        (b"0 ||| a ||| 0\n1 ||| \xE4 ||| 0\n", "line 2: the text is not UTF-8;"),
        (b"0 ||| a ||| 0\r1 ||| b ||| 0\r", "line 1: the lines end in CR alone"),
        (b"0 ||| a ||| 0\n1 ||| b b b b b b b b b b b b b ||| 0\n", "line 2: more than 30 bytes"),
    ];
    for (file, fault) in faults {
        assert!(plain_with(file, short).starts_with(fault), "{fault}");
        assert_eq!(lists_with(file, None, short), plain_with(file, short));
    }
}

/// Only some parts of a block are checked, and those move when lists or marks are taken out.
#[test]
fn a_bad_byte_is_found_wherever_it_stands_among_ascii() {
    let (settings, plain) = (settings(Reading::default()), "a ".repeat(500));
    for (bad, block) in (0..70).flat_map(|bad| [7000, 40_000, usize::MAX].map(|it| (bad, it))) {
        let line = |at: usize| {
            let mark = "\u{feff}".repeat(usize::from(at < 3));
            let word: &[u8] = if at == bad { b"\xE4" } else { b"b" };
            [format!("{mark}{} ||| {plain}", at / 30).as_bytes(), word, b" ||| 0\n"].concat()
        };
        let file: Vec<u8> = (0..70).flat_map(line).collect();
        let mut splitter = Splitter::new(FORMATS, None, settings).unwrap();
        let outcome = feed(&file, block, &settings, |lines| {
            while let Some(chunk) = splitter.cut(lines)? {
                chunk.scan(Side::default())?;
            }
            Ok(())
        });
        let error = outcome.unwrap_err();
        assert!(error.to_string().starts_with("the text is not UTF-8;"), "{error}");
        assert_eq!(error.line, Some(bad + 1));
    }
}

#[test]
fn the_first_fault_is_the_one_reported() {
    let found = lists(b"0 ||| a ||| 0\n1 ||| b ||| f ||| nan\n2 ||| \xE4 ||| 0\n");
    assert_eq!(found, "line 2: the score is NaN");
}

#[test]
fn utf_16_is_read_if_it_has_its_mark() {
    let units = "\u{feff}ä😊\r\n\u{a0a}b".encode_utf16();
    assert_eq!(
        plain(units.clone().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        "ä😊; \u{a0a}b"
    );
    assert_eq!(plain(units.flat_map(u16::to_be_bytes).collect::<Vec<_>>()), "ä😊; \u{a0a}b");
    assert!(plain(b"\xFF\xFEa\0\n\0\0\xD8b\0").starts_with("line 2: the text is not UTF-8"));
}
