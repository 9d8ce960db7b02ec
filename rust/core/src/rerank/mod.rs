//! Discriminative reranking, after Libin Shen's proposal to use syntactic structures as features.

mod alignment;
mod features;
pub mod learn;
mod lexical;
mod matrix;
mod meaning;
pub mod own_scores;
pub mod ranking;
mod request;
mod structures;
mod systems;

pub use matrix::{Matrix, Weights};
pub use request::{Extractor, Group};
