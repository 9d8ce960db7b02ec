//! Bounds on input, so that a wrong file is refused before it exhausts time or memory.

use crate::error::{Error, Result, refuse};

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: usize,
    what: &'static str,
    variable: &'static str,
}

impl Limit {
    fn from_environment(
        variable: &'static str,
        what: &'static str,
        default: usize,
    ) -> Result<Self> {
        let most = match std::env::var(variable).map(|value| value.parse()) {
            Ok(Ok(most)) => most,
            Ok(Err(_)) => refuse!("{variable} must be a whole number"),
            Err(_) => default,
        };
        Ok(Self { most, what, variable })
    }

    #[inline]
    pub fn check(&self, count: usize) -> Result<()> {
        if count > self.most {
            let Self { most, what, variable } = self;
            let cause = format!("more than {most} {what}; set {variable} to raise this limit");
            return Err(Error { is_limit: true, ..Error::new(cause) });
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub line_bytes: Limit,
    pub words: Limit,
    pub hypotheses: Limit,
    pub id_jump: Limit,
    pub json_depth: Limit,
    pub model_bytes: Limit,
    pub workbook_bytes: Limit,
    pub cell_bytes: Limit,
}

impl Limits {
    pub fn from_environment() -> Result<Self> {
        let limit = Limit::from_environment;
        Ok(Self {
            line_bytes: limit("WCE_MAX_LINE_BYTES", "bytes in a line", 64 << 20)?,
            words: limit("WCE_MAX_WORDS", "words in a sentence", 10_000)?,
            hypotheses: limit("WCE_MAX_HYPOTHESES", "hypotheses in a list", 200_000)?,
            id_jump: limit("WCE_MAX_ID_JUMP", "ids skipped at once", 10_000_000)?,
            json_depth: limit("WCE_MAX_JSON_DEPTH", "levels of JSON nesting", 64)?,
            model_bytes: limit("WCE_MAX_MODEL_BYTES", "unpacked bytes in a model", 4_000_000_000)?,
            workbook_bytes: limit(
                "WCE_MAX_WORKBOOK_BYTES",
                "unpacked bytes in a workbook",
                512 << 20,
            )?,
            cell_bytes: limit("WCE_MAX_CELL_BYTES", "bytes of repeated or empty cells", 16 << 20)?,
        })
    }
}
