//! One language's stems, each with its number.

use std::collections::BTreeMap;

use super::terms::Language;

const SHORTEST_PART: usize = 4;
/// For a stem that starts the one searched for, or starts with it: bereave and bereavement.
const LONGER_FORM_WEIGHT: f32 = 0.3;
/// In German it may end it too, and means nearly the same: Urlaub and Resturlaub.
const COMPOUND_WEIGHT: f32 = 0.6;
const MOST_RELATED: usize = 64;

pub type Term = u32;

#[derive(Default)]
pub struct Vocabulary {
    forwards: BTreeMap<Vec<u8>, Term>,
    /// The same stems spelt backwards, so that those with one ending stand together.
    backwards: BTreeMap<Vec<u8>, Term>,
}

fn reversed(stem: &str) -> Vec<u8> {
    stem.bytes().rev().collect()
}

/// The stems that `stem` starts with, and those that start with it.
fn related<'a>(stems: &'a BTreeMap<Vec<u8>, Term>, stem: &'a [u8]) -> impl Iterator<Item = Term> + 'a {
    let shorter = (SHORTEST_PART..stem.len()).filter_map(|length| stems.get(&stem[..length]));
    let longer = stems
        .range(stem.to_vec()..)
        .take_while(move |(other, _)| stem.len() >= SHORTEST_PART && other.starts_with(stem));
    shorter
        .chain(longer.filter(move |(other, _)| other.len() > stem.len()).map(|(_, term)| term))
        .copied()
        .take(MOST_RELATED)
}

impl Vocabulary {
    pub fn get(&self, stem: &str) -> Option<Term> {
        self.forwards.get(stem.as_bytes()).copied()
    }

    pub fn insert(&mut self, stem: &str, term: Term, language: Language) {
        self.forwards.insert(stem.into(), term);
        if language == Language::German {
            self.backwards.insert(reversed(stem), term);
        }
    }

    /// The terms that stand for a stem, each with its weight.
    pub fn terms_for(&self, stem: &str, language: Language) -> Vec<(Term, f32)> {
        let (weight, backwards) =
            (if language == Language::German { COMPOUND_WEIGHT } else { LONGER_FORM_WEIGHT }, reversed(stem));
        let others = related(&self.forwards, stem.as_bytes()).chain(related(&self.backwards, &backwards));
        self.get(stem).map(|term| (term, 1.0)).into_iter().chain(others.map(|term| (term, weight))).collect()
    }
}
