//! Aligns pairs that are no part of a list, such as a translation and its reference.

use std::ops::Range;

use super::links::Link;
use super::pair::Pair;
use super::window::Window;
use crate::control::Control;
use crate::simd::{Isa, Upcoming};
use crate::text::Numbered;

/// Each of the `pairs` is two rows of the `texts`: a translation, and another text that is in no
/// other pair. Gives a link for each of the texts' tokens, where those others' have theirs.
pub(crate) fn link_pairs(
    texts: &Numbered,
    pairs: impl Iterator<Item = [usize; 2]>,
    isa: Isa,
) -> Vec<Link> {
    let tokens = (&texts.tokens[..], texts.words.len().next_power_of_two());
    let mut links = vec![Link::NONE; texts.tokens.len()];
    let mut align = |window: &mut Window| {
        let (upcoming, control) = (&mut Upcoming::default(), &Control::default());
        window.align(tokens, (false, &mut links), upcoming, isa, control).map(|()| window.clear())
    };
    let aligned = Window::lend(|window| {
        for pair in pairs {
            let [translation, other]: [Range<usize>; 2] = pair.map(|row| texts.rows[row].clone());
            if translation.is_empty() {
                continue;
            }
            window.add_pairs([Pair { links: Some(other.start), tokens: other }].into_iter());
            window.end_group(translation);
            if window.is_full() {
                align(window)?;
            }
        }
        align(window)
    });
    aligned.expect("nothing else can stop it");
    links
}
