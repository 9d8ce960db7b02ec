//! Keeps a file in another format from being read as plain lines, which any text would pass for.

use std::sync::LazyLock;

use regex::bytes::{RegexSet, RegexSetBuilder};

use super::lines::Lines;
use crate::error::{Error, FORMATS_READ, Result};

/// How many lines are looked at, without blank ones and comments.
const OPENING_LINES: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Proof {
    /// One such line shows the format.
    OneLine,
    /// The same, for a format that is read if its first line is in it too.
    OneList,
    /// Text may have such a line, so all of the opening must be so.
    EveryLine,
}

struct Sign {
    format: &'static str,
    pattern: &'static str,
    proof: Proof,
}

const fn sign(format: &'static str, proof: Proof, pattern: &'static str) -> Sign {
    Sign { format, pattern, proof }
}

const XML: &str = "XML (if it is XLIFF or TMX, end its name in .xlf or .tmx)";
const TABLE: &str = "a table (name its column with --target-column, or end its name in .csv)";

/// Each pattern is for a line without the white space around it.
const SIGNS: &[Sign] = &[
    sign(
        "JSON Lines",
        Proof::OneList,
        r#"^\{\s*["'](.*["'])?(hypotheses|translations?|choices|outputs?|custom_id|source|target|text)["']\s*:"#,
    ),
    sign("an n-best list", Proof::OneList, r"^\d+ ?\|\|\| "),
    sign("JSON", Proof::OneLine, r#"^"[^"]+"\s*:\s*(\{|\[|".*",)$"#),
    sign("a gettext catalog (end its name in .po)", Proof::OneLine, r#"^msg(id|ctxt|str)\s+".*"$"#),
    sign("Apple's strings", Proof::OneLine, r#"^".*"\s*=\s*".*";"#),
    sign("a catalog of keys and values", Proof::EveryLine, r"^[A-Za-z][\w.-]*\s*=\s*\S"),
    sign("YAML", Proof::OneLine, r"^%YAML |^[a-z]{2}([-_][A-Z]{2})?:$"),
    sign("subtitles", Proof::OneLine, r"^WEBVTT\b|^\[Script Info\]$|^[\d:]+[.,]\d+ *--> *\d+:"),
    sign("subtitles", Proof::OneLine, r"^\d+:\d\d:\d\d\.\d+,\d+:\d\d:|^\[\d\d:\d\d\.\d+\]"),
    sign(XML, Proof::OneLine, r"^<\?xml\s|^<!(?i:doctype)\s|^<(seg id|string name|trans-unit id)="),
    sign(XML, Proof::OneLine, r"^<(xliff|tmx|resources|root|TS|html|plist|martif|tbx|tt)[\s>]"),
    sign("a document", Proof::OneLine, r"^%PDF-|^\{\\rtf"),
    sign(
        TABLE,
        Proof::OneLine,
        r#"(?i)(^|[,;\t])[" ]*source[" ]*[,;\t](.*[,;\t])?[" ]*target[" ]*($|[,;\t])"#,
    ),
    sign(
        TABLE,
        Proof::OneLine,
        r#"(?i)(^|[,;\t])[" ]*target[" ]*[,;\t](.*[,;\t])?[" ]*source[" ]*($|[,;\t])"#,
    ),
    // Word puts a tab after the bullet or the number of a list's item, which is no column.
    sign(
        TABLE,
        Proof::EveryLine,
        r"^(\w+|[A-Za-z]{2}[^\t]*|[^\t]{5,})\t.*[A-Za-z\x80-\xff]|\t.*\t",
    ),
];

static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    let patterns = SIGNS.iter().map(|sign| sign.pattern);
    RegexSetBuilder::new(patterns).unicode(false).build().expect("valid patterns")
});

/// Looks at the opening of a stream that is taken for plain lines, as the lines come.
#[derive(Default)]
pub struct FormatGuard {
    /// The number of the last line that was looked at.
    last_line: usize,
    first_with_text: Option<usize>,
    counted: usize,
    /// For each sign, how many of the counted lines had it.
    hits: [usize; SIGNS.len()],
}

fn refusal(sign: &Sign, line: usize, first_line: usize) -> Error {
    let format = sign.format;
    if sign.proof == Proof::OneList && first_line < line {
        return Error::new(format!("this line is not {format}, though line {line} is"))
            .at(first_line);
    }
    Error::new(format!("it is {format}, and not a sentence a line; {FORMATS_READ}")).at(line)
}

impl FormatGuard {
    /// To be called before any of the lines are taken.
    pub fn check(&mut self, lines: &Lines) -> Result<()> {
        if self.counted == OPENING_LINES {
            return Ok(());
        }
        let numbered = (lines.line()..).zip(lines.whole().split_inclusive(|&byte| byte == b'\n'));
        for (number, line) in numbered {
            let line = line.trim_ascii();
            if number <= self.last_line || line.is_empty() || self.counted == OPENING_LINES {
                continue;
            }
            self.last_line = number;
            let first_line = *self.first_with_text.get_or_insert(number);
            if ["#", "//", "/*", "*", "<!--"].iter().any(|it| line.starts_with(it.as_bytes())) {
                continue;
            }
            self.counted += 1;
            for at in PATTERNS.matches(line) {
                self.hits[at] += 1;
                if SIGNS[at].proof != Proof::EveryLine {
                    return Err(refusal(&SIGNS[at], number, first_line));
                }
            }
        }
        let is_whole = self.counted == OPENING_LINES || lines.has_ended() && self.counted > 1;
        match (self.hits.iter().position(|&hits| hits == self.counted), self.first_with_text) {
            (Some(at), Some(line)) if is_whole => Err(refusal(&SIGNS[at], line, line)),
            _ => Ok(()),
        }
    }
}
