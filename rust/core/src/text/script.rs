//! Facts about characters and scripts.

use super::words::words;

/// It changes how text is drawn or broken, and not what it says.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

/// Chinese characters, or Japanese kana.
pub fn is_ideographic(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// Of a script that has no spaces between words: those, or Thai, Lao, Myanmar or Khmer.
pub fn is_unspaced(c: char) -> bool {
    is_ideographic(c)
        || matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

pub const UNSPLIT: &str = "the text has no spaces between its words, as Chinese, Japanese and Thai \
    have none, so a whole clause counts as one word; give --tokenize unicode";

/// Whether its runs of such scripts are too long to be words that a segmenter has split.
pub fn looks_unsplit(text: &str) -> bool {
    if !text.bytes().any(|byte| byte >= 0xe0) {
        return false;
    }
    let (mut runs, mut size) = (0, 0);
    for word in words(text).filter(|word| word.contains(is_unspaced)) {
        runs += 1;
        size += word
            .chars()
            .map(|c| match c {
                '。' | '，' | '、' | '？' | '！' => 15,
                _ if is_ideographic(c) => 5,
                _ => 2 * usize::from(is_unspaced(c)),
            })
            .sum::<usize>();
    }
    // A translation into another script may copy a name.
    runs > 0 && size >= 25 * runs && 2 * runs >= words(text).count()
}
