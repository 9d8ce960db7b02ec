//! Reports as JSON Lines.
//!
//! Most of the bytes are the keys of words. serde would look for characters to escape in each key
//! every time, which takes as long as all the rest, so here it writes only the values.
//! Its own output is the naive twin.

use serde::Serialize;

use crate::confidence::{Report, Word};

/// A word's object is seldom longer than this.
const WORD_BYTES: usize = 96;

struct Json(Vec<u8>);

impl Json {
    /// Adds a `value`, after some JSON that ends with its key.
    #[inline(always)]
    fn add(&mut self, before: &str, value: &impl Serialize) {
        self.0.extend_from_slice(before.as_bytes());
        serde_json::to_writer(&mut self.0, value).expect("keys are strings, and memory takes all");
    }

    #[inline(always)]
    fn add_if_any(&mut self, before: &str, value: &Option<impl Serialize>) {
        if let Some(value) = value {
            self.add(before, value);
        }
    }

    /// A confidence has six decimals, so its shortest digits need no search.
    #[inline(always)]
    fn add_confidence(&mut self, before: &str, value: f64) {
        let millionths = (value * 1e6 + 0.5) as u32;
        // serde writes a smaller number with an exponent.
        if !(10..1_000_000).contains(&millionths) || f64::from(millionths) / 1e6 != value {
            return self.add(before, &value);
        }
        self.0.extend_from_slice(before.as_bytes());
        self.0.extend_from_slice(b"0.");
        self.0.extend(
            [100_000, 10_000, 1000, 100, 10, 1].map(|unit| b'0' + (millionths / unit % 10) as u8),
        );
        while self.0.pop_if(|digit| *digit == b'0').is_some() {}
    }

    fn add_word(&mut self, word: &Word) {
        self.add(r#"{"word":"#, &word.word);
        self.add(r#","start":"#, &word.start);
        self.add(r#","end":"#, &word.end);
        self.add_confidence(r#","confidence":"#, word.confidence);
        self.add(r#","ok":"#, &word.ok);
        self.add_if_any(r#","logprob":"#, &word.logprob);
        self.add_if_any(r#","alternatives":"#, &word.alternatives);
        self.0.push(b'}');
    }

    fn add_report(&mut self, report: &Report) {
        self.add_if_any(r#"{"file":"#, &report.file);
        self.add(if report.file.is_some() { r#","id":"# } else { r#"{"id":"# }, &report.id);
        self.add(r#","text":"#, &report.text);
        self.0.extend_from_slice(br#","words":["#);
        for (at, word) in report.words.iter().enumerate() {
            if at > 0 {
                self.0.push(b',');
            }
            self.add_word(word);
        }
        self.add(r#"],"expected_error":"#, &report.expected_error);
        self.add(r#","spans":"#, &report.spans);
        self.add(r#","low_evidence":"#, &report.low_evidence);
        self.add_if_any(r#","gaps":"#, &report.gaps);
        self.add_if_any(r#","system":"#, &report.system);
        if let Some(segment) = &report.segment {
            self.add(r#","risk":"#, &segment.risk);
            self.add(r#","expected_penalty":"#, &segment.expected_penalty);
            self.add(r#","issues":"#, &segment.issues);
            self.add(r#","suggestions":"#, &segment.suggestions);
        }
        self.add_if_any(r#","offsets":"#, &report.offsets);
        self.0.extend_from_slice(b"}\n");
    }
}

pub fn json_lines(reports: &[Report]) -> Vec<u8> {
    let words: usize = reports.iter().map(|report| report.words.len() + 2).sum();
    let mut json = Json(Vec::with_capacity(words * WORD_BYTES));
    reports.iter().for_each(|report| json.add_report(report));
    json.0
}

#[test]
fn each_confidence_has_the_digits_that_serde_writes() {
    let rounded = (0..=1_000_000).map(|millionths| f64::from(millionths) / 1e6);
    for value in rounded.chain([0.123_456_7, 0.1 + 0.2, -0.0, -0.5, 1.5, 1e300, f64::NAN]) {
        let mut json = Json(Vec::new());
        json.add_confidence("", value);
        assert_eq!(json.0, serde_json::to_vec(&value).unwrap(), "{value}");
    }
}

#[test]
fn it_equals_what_serde_writes() {
    use crate::confidence::{Alternative, Assessment, Doubt, Verdict};
    use crate::lists::Id;

    // Every field is named here, so that a new one cannot be forgotten.
    let reports = [false, true].map(|is_full| {
        let text = || is_full.then(|| "\"é\"\n".to_owned());
        let word = Word {
            word: "a\\".into(),
            start: 1,
            end: 12,
            confidence: 1e-6,
            ok: is_full,
            logprob: is_full.then_some(f64::NEG_INFINITY),
            alternatives: is_full.then(|| vec![Alternative { word: "b".into(), posterior: 0.5 }]),
            major_odds: Some(0.5),
        };
        let (issues, suggestions) = Default::default();
        Report {
            file: text(),
            line: 3,
            id: text().map_or(Id::Number(7), Id::Name),
            text: text().unwrap_or_default(),
            spans: vec![Doubt::of(std::slice::from_ref(&word))],
            words: vec![word; 2],
            expected_error: 0.25,
            low_evidence: is_full,
            gaps: is_full.then(|| vec![Verdict { confidence: 1.0, ok: true }]),
            source: text(),
            native_text: text(),
            native_source: text(),
            system: text(),
            segment: is_full.then_some(Assessment {
                risk: 0.1,
                expected_penalty: 2.0,
                issues,
                suggestions,
            }),
            offsets: is_full.then_some("utf-16"),
            group: text().map(Id::Name),
            context: None,
        }
    });
    assert_eq!(
        String::from_utf8(json_lines(&reports)),
        String::from_utf8(super::lines::json(&reports))
    );
}
