//! Watches the first lists for scores that only rise, which is how costs look.

use std::cmp::Ordering;

use super::moses_line::{Line, parse};

const LISTS: usize = 20;

/// How many lists have gone by with no rise and no fall.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Trend(usize);

#[derive(Debug, PartialEq)]
pub(super) enum Outlook {
    /// Nothing shows yet, and these lists are read alike either way.
    Level(Trend),
    /// A later list may still fall, so these must wait.
    Rising,
    Fine,
    Costs {
        watched: usize,
    },
}

impl Trend {
    /// `bytes` are the next whole lists.
    pub fn after(mut self, bytes: &[u8], ended: bool) -> Outlook {
        let (mut previous, mut rises, mut watched) = (None::<Line>, 0, 0);
        for raw in bytes.split_inclusive(|&byte| byte == b'\n') {
            if let Some(line) = str::from_utf8(raw).ok().and_then(|it| parse(it).ok()) {
                match previous.filter(|previous| previous.id == line.id) {
                    Some(previous) => match line.total.partial_cmp(&previous.total) {
                        Some(Ordering::Less) => return Outlook::Fine,
                        Some(Ordering::Greater) => rises += 1,
                        _ => {}
                    },
                    None => self.0 += 1,
                }
                previous = Some(line);
            }
            if self.0 > LISTS {
                break;
            }
            watched += raw.len();
        }
        match (ended || self.0 > LISTS, rises) {
            (true, 0..=1) => Outlook::Fine,
            (true, _) => Outlook::Costs { watched },
            (false, 0) => Outlook::Level(self),
            (false, _) => Outlook::Rising,
        }
    }
}
