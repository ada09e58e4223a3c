//! What a search looks for, in one language.

use std::{collections::BTreeMap, sync::LazyLock};

use super::terms::{self, Language};

const MOST_WORDS: usize = 80;
/// Against a word that was asked for. Its square root is what counts.
const SYNONYM_WEIGHT: f32 = 0.5;

/// Each with how often it was asked for.
#[derive(Default)]
pub struct Query {
    pub stems: BTreeMap<String, f32>,
    /// Stems that stand next to each other.
    pub pairs: BTreeMap<[String; 2], f32>,
}

/// The stems of everyday words, and those of a policy's words for the same.
fn synonyms(language: Language) -> &'static [[Vec<String>; 2]] {
    static ALL: LazyLock<[Vec<[Vec<String>; 2]>; 2]> = LazyLock::new(|| {
        Language::ALL.map(|language| {
            let lines = include_str!("everyday-words.txt").lines().filter_map(|line| line.split_once(':'));
            let stems = |text: &str| terms::words(text).filter_map(|word| language.stem(&word)).collect();
            lines.map(|(everyday, formal)| [stems(everyday), stems(formal)]).collect()
        })
    });
    &ALL[language as usize]
}

impl Query {
    pub fn new(question: &str, keywords: &[String], language: Language) -> Self {
        // One language's little words may be rare words of the other, as "die" is.
        let asked_in = Language::of([question].into_iter()).unwrap_or(language);
        let (mut query, mut room) = (Self::default(), MOST_WORDS);
        for text in keywords.iter().map(String::as_str).chain([question]) {
            let words = terms::words(text).filter(|word| !asked_in.is_stop_word(word));
            let stems: Vec<_> = words.filter_map(|word| language.stem(&word)).take(room).collect();
            room -= stems.len();
            stems
                .windows(2)
                .for_each(|pair| *query.pairs.entry([pair[0].clone(), pair[1].clone()]).or_default() += 1.0);
            stems.into_iter().for_each(|stem| *query.stems.entry(stem).or_default() += 1.0);
        }
        // A chat model's keywords do this better.
        if keywords.is_empty() {
            let is_asked =
                |[everyday, _]: &&[Vec<String>; 2]| everyday.iter().any(|stem| query.stems.contains_key(stem));
            let formal: Vec<_> = synonyms(language).iter().filter(is_asked).flat_map(|[_, formal]| formal).collect();
            formal.into_iter().for_each(|stem| _ = query.stems.entry(stem.clone()).or_insert(SYNONYM_WEIGHT));
        }
        query
    }
}
