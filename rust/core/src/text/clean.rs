//! Undoes what a decoder's preprocessing did to the text.

use super::words::words;

/// The ampersand is last, so that `&amp;lt;` is undone only once.
const MOSES_ESCAPES: [(&str, &str); 11] = [
    ("&#124;", "|"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&apos;", "'"),
    ("&quot;", "\""),
    ("&#91;", "["),
    ("&#93;", "]"),
    ("&bar;", "|"),
    ("&bra;", "["),
    ("&ket;", "]"),
    ("&amp;", "&"),
];

pub(super) fn drop_factors(text: &str) -> String {
    let surfaces = words(text).map(|word| match word.split_once('|') {
        Some((surface, _)) if !surface.is_empty() => surface,
        _ => word,
    });
    surfaces.collect::<Vec<_>>().join(" ")
}

pub(super) fn unescape(text: &str) -> String {
    let joined = text.replace(" @-@ ", "-").replace("@-@", "-");
    if !joined.contains('&') {
        return joined;
    }
    MOSES_ESCAPES.iter().fold(joined, |text, (escape, plain)| text.replace(escape, plain))
}
