//! Features from an encoder's vectors: how well a hypothesis fits the source, and the list.

use super::matrix::Builder;
use crate::error::{Result, refuse};
use crate::lists::{Batch, Sentence};
use crate::meaning::{DEPTH, Matches};

pub(super) fn add(batch: &Batch, list: &Sentence, into: &mut Builder) -> Result<()> {
    if batch.vectors.get().is_none() {
        refuse!("the meaning features need an encoder; give --meaning");
    }
    let source = list.source.and_then(|it| batch.encoded(it));
    let all: Vec<_> = batch.list(list).iter().map(|it| batch.encoded(it.passage)).collect();
    for (row, own) in all.iter().enumerate().filter_map(|(row, it)| Some((row, (*it)?))) {
        let top = all.iter().take(DEPTH).flatten();
        let sum: f32 = top.map(|it| Matches::kept(batch, own, it).likeness()).sum();
        let consensus = sum / all.len().min(DEPTH) as f32;
        into.real(row, format_args!("meaning:consensus"), consensus.into());
        if let Some(source) = source {
            let [support, coverage] = Matches::kept(batch, own, source).means(|it| it.contrast);
            into.real(row, format_args!("meaning:source-support"), support.into());
            into.real(row, format_args!("meaning:source-coverage"), coverage.into());
        }
    }
    Ok(())
}
