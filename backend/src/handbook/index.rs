//! Policies in memory, with the passages in which each stem stands.

use std::{collections::HashMap, ops::Range, sync::Arc};

use portal_model::Passage;

use super::{
    store::{self, Policy},
    terms::{self, Language},
    vocabulary::{Term, Vocabulary},
};
use crate::db::Reader;

/// A word of a title or a heading counts as this many of the text.
const HEADING_WEIGHT: f32 = 2.0;

pub struct Entry {
    pub passage: Passage,
    /// Its position in [`Index::documents`].
    pub document: usize,
    /// Those of its file's name, its title, its heading and its text, in order.
    pub terms: Vec<Term>,
}

pub struct Document {
    pub policy: Policy,
    pub entries: Range<usize>,
}

#[derive(Default)]
pub struct Index {
    pub documents: Vec<Document>,
    pub entries: Vec<Entry>,
    /// For each language.
    vocabularies: [Vocabulary; 2],
    postings: Vec<Vec<(u32, f32)>>,
}

impl Index {
    pub fn new(policies: Vec<(Policy, Vec<Passage>)>) -> Self {
        let mut index = Self::default();
        // Stemming takes most of the time, and most words come many times.
        let mut known = Language::ALL.map(|_| HashMap::<String, Option<Term>>::new());
        for (policy, passages) in policies {
            let language = Language::of(passages.iter().map(|it| it.text.as_str())).unwrap_or(Language::English);
            let file_name = Policy::stem_of(&policy.name);
            let start = index.entries.len();
            for passage in passages {
                let mut terms = Vec::new();
                let parts = [
                    (file_name, 1.0),
                    (&policy.title, HEADING_WEIGHT),
                    (&passage.heading, HEADING_WEIGHT),
                    (&passage.text, 1.0),
                ];
                for (text, weight) in parts {
                    for word in terms::words(text) {
                        let term =
                            known[language as usize].entry(word).or_insert_with_key(|it| index.term(language, it));
                        terms.extend(term.inspect(|term| index.count(*term, weight)));
                    }
                }
                terms.shrink_to_fit();
                index.entries.push(Entry { passage, document: index.documents.len(), terms });
            }
            index.documents.push(Document { policy, entries: start..index.entries.len() });
        }
        index
    }

    pub fn vocabulary(&self, language: Language) -> &Vocabulary {
        &self.vocabularies[language as usize]
    }

    /// The entries that have a term, and how often.
    pub fn postings(&self, term: Term) -> &[(u32, f32)] {
        &self.postings[term as usize]
    }

    fn term(&mut self, language: Language, word: &str) -> Option<Term> {
        let (stem, next) = (language.stem(word)?, self.postings.len() as Term);
        self.vocabulary(language).get(&stem).or_else(|| {
            self.vocabularies[language as usize].insert(&stem, next, language);
            self.postings.push(Vec::new());
            Some(next)
        })
    }

    /// In the entry that is added next.
    fn count(&mut self, term: Term, weight: f32) {
        let (postings, entry) = (&mut self.postings[term as usize], self.entries.len() as u32);
        match postings.last_mut().filter(|(last, _)| *last == entry) {
            Some((_, count)) => *count += weight,
            None => postings.push((entry, weight)),
        }
    }
}

/// The index of the stored policies, and the revision that it was made at.
#[derive(Default)]
pub struct Shelf(tokio::sync::Mutex<(String, Arc<Index>)>);

impl Shelf {
    /// `revision` is read before the policies, so an index is never older than its revision says.
    pub async fn at(&self, db: &Reader, revision: String) -> anyhow::Result<Arc<Index>> {
        let mut held = self.0.lock().await;
        if held.0 != revision {
            *held = Default::default();
            let mut policies = Vec::new();
            for policy in store::all(db).await? {
                let passages = store::passages(db, &policy.id).await?;
                policies.push((policy, passages));
            }
            *held = (revision, Arc::new(tokio::task::spawn_blocking(|| Index::new(policies)).await?));
        }
        Ok(held.1.clone())
    }
}
