//! Which inputs a sentence has. In the mixed set, a column is 0 where its input is missing.

use crate::columns::column::{Need, Set, Table};

pub(super) fn declare(table: &mut Table) {
    table.begin(Set::Mixed, &[Need::Lists]);
    table.add("HasList", "Whether there are other hypotheses", |judged| judged.constant(1.0));
    table.add("InList", "Whether the translation is one of the list's hypotheses", |judged| {
        let tokens = judged.batch.tokens();
        let is_listed = judged.list().iter().any(|it| tokens.of(it.passage) == judged.tokens());
        judged.constant(is_listed.into())
    });
    table.begin(Set::Mixed, &[Need::Source]);
    table.add("SourceGiven", "Whether there is a source", |judged| judged.constant(1.0));
}
