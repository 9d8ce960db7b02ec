//! Features from an encoder's vectors: how well a hypothesis fits the source, and the list.

use super::matrix::{Builder, RowLayout};
use crate::error::{Result, refuse};
use crate::lists::{Batch, Sentence};
use crate::meaning::{DEPTH, Matches};

pub(super) fn add(batch: &Batch, list: &Sentence, into: &mut Builder) -> Result<()> {
    if batch.vectors.get().is_none() {
        refuse!("the meaning features need an encoder; give --meaning");
    }
    let source = list.source.and_then(|it| batch.encoded(it));
    let all: Vec<_> = batch.list(list).iter().map(|it| batch.encoded(it.passage)).collect();
    let mut layout = RowLayout::new();
    for (row, own) in all.iter().enumerate().filter_map(|(row, it)| Some((row, (*it)?))) {
        let top = all.iter().take(DEPTH).flatten();
        let sum: f32 = top.map(|it| Matches::kept(batch, own, it).likeness()).sum();
        let consensus = sum / all.len().min(DEPTH) as f32;
        let means = source.map(|source| Matches::kept(batch, own, source).means(|it| it.contrast));
        let values = [consensus].into_iter().chain(means.into_iter().flatten());
        layout.begin_row();
        for (name, value) in
            ["consensus", "source-support", "source-coverage"].into_iter().zip(values)
        {
            let column = layout.next(name, || into.column(format_args!("meaning:{name}")));
            into.real(row, column, value.into());
        }
    }
    Ok(())
}
