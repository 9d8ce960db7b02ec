//! The text was damaged on its way: by a wrong encoding, by escaping, or by a model's own markup.

use encoding_rs::WINDOWS_1252;

use super::check::{Check, Needs};
use super::issue::{Found, quoted, stretch};
use crate::analysis::Pair;
use crate::language::{Script, foreign_letters, is_in_wrong_code_page, script, script_name};
use crate::text::placeholders;

pub(super) const CHECK: Check = Check {
    kind: "garbled",
    finds: "Mojibake, letters from the wrong code page, U+FFFD, a decoder's unknown token, a code fence, an entity, a spreadsheet's error or a word in a stray script, which the source lacks",
    example: ["Close the door.", "SchlieÃŸen Sie die TÃ¼r."],
    needs: Needs::Nothing,
    find_broken,
    find: |segment| {
        let pair = segment.pool.pair();
        unknown_token(pair).or_else(|| wrong_code_page(pair)).into_iter().collect()
    },
};

/// SentencePiece decodes its unknown token as the last of these.
const UNKNOWN_TOKENS: [&str; 4] = ["<unk>", "<UNK>", "[UNK]", "\u{2047}"];
const CELL_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#ERROR!", "#DIV/0!"];

/// The byte that Windows-1252 or Latin-1 shows as this character, if that is not ASCII.
fn as_byte(c: char) -> Option<u8> {
    match c {
        '\u{80}'..='\u{ff}' => Some(c as u8),
        '\u{152}'..='\u{2dc}' | '\u{2013}'..='\u{2122}' => {
            match WINDOWS_1252.encode(&c.to_string()) {
                (bytes, _, false) => Some(bytes[0]),
                _ => None,
            }
        }
        _ => None,
    }
}

/// A run of characters that is UTF-8 read as a single-byte encoding.
fn mojibake(text: &str) -> Option<&str> {
    /// The first few show whether a text has them by chance, and a long text may have thousands.
    const MOST_RUNS: usize = 32;
    // Each starts with a letter from `Â` to `ô`.
    memchr::memchr(0xc3, text.as_bytes())?;
    let mut found =
        text.char_indices().filter(|(_, c)| ('Â'..='ô').contains(c)).filter_map(|(at, first)| {
            let length = (first as u8).leading_ones() as usize;
            let bytes: Vec<_> = text[at..].chars().take(length).map_while(as_byte).collect();
            let meant = str::from_utf8(&bytes).ok()?.chars().next()?;
            let end = text[at..].chars().take(length).map(char::len_utf8).sum::<usize>();
            Some((&text[at..at + end], first, meant))
        });
    // By chance, `ß“` and `é »` are such runs too. Those come alone, and stand for rare characters.
    let is_telling = |&(_, first, meant): &(&str, char, char)| {
        "ÂÃâ".contains(first)
            || first == 'ð'
            || ('\u{100}'..'\u{180}').contains(&meant) && first != 'Å'
            || meant == '\u{feff}'
    };
    let runs: Vec<_> = found.by_ref().take(MOST_RUNS).collect();
    let are_joined = runs
        .windows(2)
        .any(|pair| pair[0].0.as_ptr().wrapping_add(pair[0].0.len()) == pair[1].0.as_ptr());
    let has_letters = runs.iter().filter(|(_, _, meant)| *meant < '\u{180}').count() > 1;
    runs.iter().find(|run| are_joined || has_letters || is_telling(run)).map(|(run, ..)| *run)
}

fn entity(text: &str) -> Option<&str> {
    /// Anything shorter is the mark of a shortcut and a semicolon.
    const SHORTEST: usize = "&lt;".len();
    text.contains('&').then(|| placeholders::written(text))?.find(|it| {
        it.starts_with('&') && it.len() >= SHORTEST && !it[1..].starts_with(char::is_uppercase)
    })
}

/// Letters of a script that neither the language nor the source has. Latin names may stand anywhere.
fn stray_script(pair: Pair) -> Option<Found> {
    /// In UTF-8, every letter of a script other than Latin starts with this byte or a higher one.
    const FIRST_BYTE_PAST_LATIN: u8 = 0xcd;
    /// If more than one word in this many is not Latin, the text's own script is another.
    const WORDS_FOR_EACH_STRAY: usize = 3;
    /// One or two Greek letters are a symbol, as in `μm` or `αβ`.
    const MOST_SYMBOL_LETTERS: usize = 2;

    let (own, script_of) =
        (pair.own, |word: &str| word.chars().filter_map(script).find(|it| *it != Script::Latin));
    if own.text.bytes().all(|byte| byte < FIRST_BYTE_PAST_LATIN) {
        return None;
    }
    let is_at_home = |script: Script| match own.language {
        Some(language) => language.is_written_in(script),
        None => {
            // Names that are kept from the source say nothing of the language.
            let words = pair.new_words(&own.words);
            WORDS_FOR_EACH_STRAY * words.iter().filter(|word| script_of(word).is_some()).count()
                > words.len()
        }
    };
    let is_stray = |word: &&str| {
        script_of(word).is_some_and(|it| {
            !is_at_home(it)
                && (it != Script::Greek
                    || word.chars().filter(|&c| script(c) == Some(it)).count()
                        > MOST_SYMBOL_LETTERS)
        })
    };
    let mut runs = own
        .words
        .chunk_by(|left, right| is_stray(left) && is_stray(right))
        .filter(|run| is_stray(&run[0]));
    // A text that is wholly in another script is not translated, which is another check's to say.
    let run = runs.find(|run| {
        run.len() < own.words.len() && run.iter().any(|word| !pair.source_text().contains(word))
    })?;
    let (part, name) = (stretch(own.text, run), script_name(script_of(run[0])?));
    pair.source().map(|_| {
        Found::new(format!("{} is in {name} script, and not from the source", quoted(part)))
            .at(own.text, part)
    })
}

/// The output does not count as broken, since the rest of it is still good evidence for the others.
fn unknown_token(pair: Pair) -> Option<Found> {
    let (text, source) = (pair.own.text, pair.source_text());
    let is_new = |token: &&str| text.contains(token) && !source.contains(token);
    let part = text.matches(UNKNOWN_TOKENS.into_iter().find(is_new)?).next()?;
    let message = format!("The translation has {part}, where the decoder had no token");
    Some(Found::new(message).at(text, part))
}

/// As where Turkish has `ý` for `ı`. A name or one loanword may have any letters.
fn wrong_code_page(pair: Pair) -> Option<Found> {
    const LEAST_LETTERS: usize = 2;
    let (own, language) = (pair.own, pair.context.sure_language?);
    // Windows-1252 has no letter past this one.
    foreign_letters(own.text, language).nth(LEAST_LETTERS - 1).filter(|&it| it <= 'ž')?;
    let is_plain =
        |word: &&str| word.starts_with(char::is_lowercase) && !pair.source_text().contains(word);
    let words: Vec<_> = own.words.iter().copied().filter(is_plain).collect();
    let joined = words.join(" ");
    let first = words.iter().find(|word| foreign_letters(word, language).next().is_some())?;
    let is_wrong = foreign_letters(&joined, language).count() >= LEAST_LETTERS
        && is_in_wrong_code_page(&joined, language);
    let message =
        format!("{} has a letter that {language} lacks, from the wrong code page", quoted(first));
    is_wrong.then(|| Found::new(message).at(own.text, first))
}

fn find_broken(pair: Pair) -> Option<Found> {
    let (text, source) = (pair.own.text, pair.source_text());
    let first = |mark: &str| text.matches(mark).next().filter(|_| !source.contains(mark));
    let found =
        |what: &str, part: &str| Found::new(format!("The translation has {what}")).at(text, part);
    if let Some(part) = first("\u{fffd}") {
        return Some(found("U+FFFD, where a character was lost", part));
    }
    if let Some(part) = first("```") {
        return Some(found("a code fence", part));
    }
    if CELL_ERRORS.contains(&text.trim()) && text.trim() != source.trim() {
        return Some(found(&format!("only a spreadsheet's error, {}", text.trim()), text));
    }
    if let Some(part) = mojibake(text).filter(|_| mojibake(source).is_none()) {
        return Some(found(
            &format!("{}, which is UTF-8 read in another encoding", quoted(part)),
            part,
        ));
    }
    // Where the source is markup, a translation may need entities of its own.
    let is_markup = || entity(source).is_some() || source.contains("</");
    let part = entity(text).filter(|part| {
        pair.source().is_some()
            && (!is_markup() || text.contains("&amp;amp;") && !source.contains(part))
    });
    part.map(|part| found(&format!("the entity {part}"), part)).or_else(|| stray_script(pair))
}
