//! Follows each partner of the translations through a corpus, and says which do not belong.

use super::shift::{Shift, ShiftFinder};
use super::sketch::{Role, Row, Sketch, Sketches};

/// A file that has more engines than this has them by chance, as with a name for each sample.
const MOST_PARTNERS: usize = 32;
/// Two engines' translations into one language share more of their stems, even if one is poor.
const LEAST_OVERLAP: f32 = 0.5;

#[derive(Debug)]
pub enum Finding {
    Shifted {
        partner: Role,
        shift: Shift,
    },
    /// Most of its lines are the source's, where the translations are not.
    CopiesSource {
        partner: Role,
    },
    OtherLanguage {
        partner: Role,
        language: &'static str,
        expected: &'static str,
    },
}

struct Partner {
    role: Role,
    shift: ShiftFinder,
    /// The rows whose translation differs from its source, and those where this partner does not.
    translated: usize,
    copied: usize,
    sample: String,
    own_sample: String,
    sample_overlaps: Vec<f32>,
}

impl Partner {
    fn other_language(&self) -> Option<Finding> {
        let overlap = self.sample_overlaps.iter().sum::<f32>() / self.sample_overlaps.len() as f32;
        if self.role == Role::Source || overlap >= LEAST_OVERLAP {
            return None;
        }
        let name =
            |text| Some(whatlang::detect(text).filter(|it| it.is_reliable())?.lang().eng_name());
        let (language, expected) = (name(&self.sample)?, name(&self.own_sample)?);
        let partner = self.role.clone();
        (language != expected).then_some(Finding::OtherLanguage { partner, language, expected })
    }

    fn finding(&mut self) -> Option<Finding> {
        let partner = self.role.clone();
        if self.role != Role::Source && self.copied > 1 && 2 * self.copied > self.translated {
            return Some(Finding::CopiesSource { partner });
        }
        self.other_language()
            .or(self.shift.finish().map(|shift| Finding::Shifted { partner, shift }))
    }
}

#[derive(Default)]
pub struct PairingMonitor {
    partners: Vec<Partner>,
}

impl PairingMonitor {
    fn partner(&mut self, role: &Role) -> Option<&mut Partner> {
        let known = self.partners.iter().position(|it| it.role == *role);
        let at = known.unwrap_or(self.partners.len());
        if known.is_none() && at < MOST_PARTNERS {
            let (shift, translated, copied, sample, own_sample, sample_overlaps) =
                Default::default();
            self.partners.push(Partner {
                role: role.clone(),
                shift,
                translated,
                copied,
                sample,
                own_sample,
                sample_overlaps,
            });
        }
        self.partners.get_mut(at)
    }

    pub fn add(&mut self, sketches: &Sketches) {
        for row in &sketches.rows {
            self.add_row(row, &sketches.partners[row.partners.clone()]);
        }
    }

    fn add_row(&mut self, row: &Row, partners: &[(Role, Sketch)]) {
        let source = partners.iter().find(|it| it.0 == Role::Source).map(|it| it.1.hash);
        let is_translated = source.is_some_and(|source| source != row.own.hash);
        for (at, (role, sketch)) in partners.iter().enumerate() {
            let Some(partner) = self.partner(role) else { continue };
            partner.translated += usize::from(is_translated);
            partner.copied += usize::from(is_translated && source == Some(sketch.hash));
            if let Some(text) = row.samples.get(at + 1) {
                partner.sample.extend([text, "\n"]);
                partner.own_sample.extend([&row.samples[0], "\n"]);
                partner.sample_overlaps.push(row.own.overlap(sketch));
            }
            partner.shift.add(row.place, row.own, *sketch);
        }
    }

    /// At most one for each partner, and the number of partners.
    pub fn findings(&mut self) -> (Vec<Finding>, usize) {
        (self.partners.iter_mut().filter_map(Partner::finding).collect(), self.partners.len())
    }
}
