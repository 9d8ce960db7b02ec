//! What a format of lists must do.

use super::chunk::Chunk;
use super::lines::Lines;
use crate::error::Result;
use crate::lists::Settings;

pub trait Reader: Send + Sync {
    /// Takes whole lists from the front of `lines`, with the way to parse them on another thread.
    ///
    /// They are the sentences from `first` on. `None` asks for more lines, if there are any.
    fn cut(&mut self, lines: &mut Lines, first: usize) -> Result<Option<Chunk>>;
}

/// A reader of a format that a file's content or its user names.
pub trait Named: Reader {
    /// What `--input-format` may call it.
    fn names() -> &'static [&'static str];

    /// Whether a file that starts with these whole lines is its own. It is asked again as more
    /// lines come, and more must not change a yes.
    fn recognizes(opening: &[u8]) -> bool;

    /// `name` is the one that the user gave, if any.
    fn open(name: Option<&str>, settings: Settings) -> Self;
}

/// A reader as a value, for the table of formats.
pub struct Format {
    pub names: fn() -> &'static [&'static str],
    pub recognizes: fn(&[u8]) -> bool,
    pub(super) open: fn(Option<&str>, Settings) -> Box<dyn Reader>,
}

impl Format {
    pub(super) const fn of<R: Named + 'static>() -> Self {
        Self {
            names: R::names,
            recognizes: R::recognizes,
            open: |name, settings| Box::new(R::open(name, settings)),
        }
    }
}
