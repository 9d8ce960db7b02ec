//! A message's syntax: its variables, its markup, its plural forms, and the prose between them.

mod braces;
mod forms;
mod parts;
mod patterns;
mod percent;
mod syntax;

use std::ops::Range;

pub use forms::listed_forms;
pub use parts::{Choice, Kind, Message, Variable};
pub use syntax::Syntax;

use crate::format_strings::Format;
use crate::text::placeholders;

/// Real messages have two or three levels of choices.
const DEEPEST: usize = 8;

/// Reads one message. Unnumbered arguments are counted through all its parts.
struct Parser {
    syntax: Syntax,
    counts: percent::Counts,
}

/// What a stretch of syntax that starts at some byte is.
enum Piece<'a> {
    Variables(Vec<Variable<'a>>),
    Choice(braces::Opened<'a>),
    Tag,
}

pub fn parse(text: &str, syntax: Syntax) -> Message<'_> {
    Parser { syntax, counts: Default::default() }.message(text, None, 0)
}

impl Parser {
    /// Inside a plural form, `#` stands for the `count`.
    fn message<'a>(&mut self, text: &'a str, count: Option<&str>, depth: usize) -> Message<'a> {
        let (mut message, fixed) = (Message::default(), placeholders::find(text));
        let has_quotations = self.syntax.formats.has(Format::Icu);
        let is_mark = |byte: u8| {
            matches!(byte, b'%' | b'{' | b'$' | b':' | b'#') || has_quotations && byte == b'\''
        };
        let (mut done, mut at, mut fixed) = (0, 0, &fixed[..]);
        while at < text.len() {
            while fixed.first().is_some_and(|range| range.start < at) {
                fixed = &fixed[1..];
            }
            let next = fixed.first().map_or(text.len(), |range| range.start);
            at += text.as_bytes()[at..next]
                .iter()
                .position(|&byte| is_mark(byte))
                .unwrap_or(next - at);
            if at == text.len() {
                break;
            }
            let Some((length, piece)) =
                self.piece(text, at, count, fixed.first().filter(|range| range.start == at))
            else {
                at += 1;
                continue;
            };
            let written = &text[at..at + length];
            message.prose.push(&text[done..at]);
            match piece {
                Piece::Variables(variables) => message.variables.extend(variables),
                Piece::Tag => {
                    message.variables.push(Variable::tag(written));
                    // Its attributes may hold variables.
                    let inside = self.message(&written[1..], count, depth).variables;
                    message
                        .variables
                        .extend(inside.into_iter().filter(|it| it.kind == Kind::Argument));
                }
                Piece::Choice(opened) if depth < DEEPEST => {
                    self.add_choice(&mut message, opened, count, depth)
                }
                Piece::Choice(_) => {}
            }
            (at, done) = (at + length, at + length);
        }
        message.prose.push(&text[done..]);
        message
    }

    fn add_choice<'a>(
        &mut self,
        message: &mut Message<'a>,
        opened: braces::Opened<'a>,
        count: Option<&str>,
        depth: usize,
    ) {
        let braces::Opened { variable, is_plural, forms } = opened;
        let count = if is_plural { Some(&*variable.name) } else { count };
        let forms: Vec<_> = forms
            .into_iter()
            .map(|(selector, form)| (selector, self.message(form, count, depth + 1)))
            .collect();
        // One form stands for all in what is said of lengths and words.
        message.prose.extend(forms.last().into_iter().flat_map(|(_, form)| &form.prose));
        message.choices.push(Choice { variable, is_plural, forms });
    }

    /// `fixed` is what the tokenizer would keep whole from here on.
    fn piece<'a>(
        &mut self,
        text: &'a str,
        at: usize,
        count: Option<&str>,
        fixed: Option<&Range<usize>>,
    ) -> Option<(usize, Piece<'a>)> {
        let rest = &text[at..];
        let one =
            |variable: Variable<'a>| (variable.written.len(), Piece::Variables(vec![variable]));
        let passed_over = |length: usize| (length, Piece::Variables(Vec::new()));
        let own = match rest.as_bytes() {
            [b'%' | b'{', ..] if self.syntax.has_own_variables() => {
                return self.syntax.formats.directive_length(rest).map(passed_over);
            }
            // Before a directive, it is a dollar sign.
            [b'$', b'{', ..] if self.syntax.has_own_variables() => return None,
            _ if self.syntax.has_own_variables() => None,
            // A quotation that is never closed is a slip, and its words still count as prose.
            [b'\'', ..] => {
                Format::Icu.quoted(rest).filter(|&it| rest[1..it].ends_with('\'')).map(passed_over)
            }
            [b'%', b'{', ..] if !self.syntax.has_percent_braces && !self.syntax.is_printf => {
                return Some(passed_over(1));
            }
            [b'{', ..] | [b'%' | b'$', b'{', ..] => braces::read(rest, &mut self.counts.braces)
                .map(|found| match found {
                    braces::Found::Variable(variable) => one(variable),
                    braces::Found::Choice(opened) => {
                        (opened.variable.written.len(), Piece::Choice(opened))
                    }
                }),
            [b'%', ..] => {
                let (length, variables) = percent::read(text, at, self.syntax, &mut self.counts)?;
                return Some((length, Piece::Variables(variables)));
            }
            [b'#', ..] => count.map(|name| one(Variable::argument(name, "", &rest[..1]))),
            [b':', ..] if self.syntax.has_colons => percent::after_colon(rest).map(one),
            [b'$', b't', b'(', ..] => rest.find(')').map(|end| {
                let key = rest[..end].split(',').next().unwrap_or_default();
                one(Variable::argument(key, "", &rest[..=end]))
            }),
            _ => None,
        };
        own.or_else(|| {
            let written = &text[fixed?.clone()];
            match written.as_bytes() {
                // An entity is a character.
                [b'&', ..] => Some(passed_over(written.len())),
                [b'<', .., b'>'] => Some((written.len(), Piece::Tag)),
                [b'`', ..] if written.contains(['%', '{']) => None,
                [b'{', .., b'}'] => None,
                _ => Some(one(Variable::literal(written))),
            }
        })
    }
}
