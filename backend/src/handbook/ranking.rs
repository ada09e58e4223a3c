//! Ranks passages by BM25, their own and their document's. Only what is for the reader counts, in the statistics too.

use portal_model::Audience;

use super::{index::Index, query::Query, terms::Language};

const SATURATION: f32 = 1.6;
/// Lower than is usual, since a long passage holds more answers than a short one.
const PASSAGE_LENGTH_NORMALISATION: f32 = 0.3;
const DOCUMENT_LENGTH_NORMALISATION: f32 = 0.75;
const DOCUMENT_WEIGHT: f32 = 0.5;
const PAIR_WEIGHT: f32 = 0.4;
/// A document's first passage often states its rule.
const OPENING_WEIGHT: f32 = 1.1;

/// Scores texts one word at a time.
struct Bm25 {
    /// `None` for a text that is not for the reader.
    dampings: Vec<Option<f32>>,
    count: f32,
    scores: Vec<f32>,
    /// How often each text has the word that is being counted.
    times: Vec<f32>,
    holders: Vec<usize>,
}

impl Bm25 {
    fn new(lengths: &[Option<usize>], normalisation: f32) -> Self {
        let count = lengths.iter().flatten().count() as f32;
        let mean = lengths.iter().flatten().sum::<usize>() as f32 / count;
        let damping = |length| SATURATION * (1.0 - normalisation + normalisation * length as f32 / mean);
        let zeros = vec![0.0; lengths.len()];
        Self {
            dampings: lengths.iter().map(|it| it.map(damping)).collect(),
            count,
            scores: zeros.clone(),
            times: zeros,
            holders: Vec::new(),
        }
    }

    fn count(&mut self, at: usize, times: f32) {
        if self.dampings[at].is_some() && times > 0.0 {
            self.holders.extend((self.times[at] == 0.0).then_some(at));
            self.times[at] += times;
        }
    }

    fn end_word(&mut self, weight: f32) {
        let holders = self.holders.len() as f32;
        let rarity = (1.0 + (self.count - holders + 0.5) / (holders + 0.5)).ln();
        for at in self.holders.drain(..) {
            let times = std::mem::take(&mut self.times[at]);
            self.scores[at] += weight * rarity * times / (times + self.dampings[at].unwrap_or_default());
        }
    }
}

/// An index, and where its entries and its documents start among those of all.
struct Placed<'a> {
    index: &'a Index,
    first_entry: usize,
    first_document: usize,
}

struct Scores<'a> {
    indexes: Vec<Placed<'a>>,
    passages: Bm25,
    documents: Bm25,
}

impl<'a> Scores<'a> {
    fn new(indexes: &[&'a Index], reader: &Audience) -> Self {
        let (mut placed, mut passages, mut documents) = (Vec::new(), Vec::new(), Vec::new());
        for index in indexes {
            placed.push(Placed { index, first_entry: passages.len(), first_document: documents.len() });
            for document in &index.documents {
                let may_read = document.policy.audience.includes(reader);
                let lengths = index.entries[document.entries.clone()].iter().map(|entry| entry.terms.len());
                passages.extend(lengths.clone().map(|length| may_read.then_some(length)));
                documents.push(may_read.then(|| lengths.sum()));
            }
        }
        Self {
            indexes: placed,
            passages: Bm25::new(&passages, PASSAGE_LENGTH_NORMALISATION),
            documents: Bm25::new(&documents, DOCUMENT_LENGTH_NORMALISATION),
        }
    }

    /// `find` reports each entry of an index that has the word, and how often.
    fn add_word(&mut self, weight: f32, find: impl Fn(&Index, &mut dyn FnMut(usize, f32))) {
        for Placed { index, first_entry, first_document } in &self.indexes {
            find(index, &mut |at, times| {
                self.passages.count(first_entry + at, times);
                self.documents.count(first_document + index.entries[at].document, times);
            });
        }
        self.passages.end_word(weight);
        self.documents.end_word(weight);
    }

    fn add(&mut self, query: &Query, language: Language) {
        for (stem, asked) in &query.stems {
            self.add_word(asked.sqrt(), |index, count| {
                for (term, share) in index.vocabulary(language).terms_for(stem, language) {
                    index.postings(term).iter().for_each(|(at, times)| count(*at as usize, times * share));
                }
            });
        }
        for (pair, asked) in &query.pairs {
            self.add_word(PAIR_WEIGHT * asked.sqrt(), |index, count| {
                let [Some(first), Some(second)] = pair.each_ref().map(|stem| index.vocabulary(language).get(stem))
                else {
                    return;
                };
                for (at, _) in std::cmp::min_by_key(index.postings(first), index.postings(second), |it| it.len()) {
                    let terms = &index.entries[*at as usize].terms;
                    count(*at as usize, terms.windows(2).filter(|it| it[0] == first && it[1] == second).count() as f32);
                }
            });
        }
    }
}

/// An entry that has at least one of the words.
pub struct Hit<'a> {
    pub index: &'a Index,
    pub at: usize,
    score: f32,
}

/// Best first.
pub fn hits<'a>(indexes: &[&'a Index], reader: &Audience, question: &str, keywords: &[String]) -> Vec<Hit<'a>> {
    let mut scores = Scores::new(indexes, reader);
    for language in Language::ALL {
        scores.add(&Query::new(question, keywords, language), language);
    }
    let mut hits = Vec::new();
    for Placed { index, first_entry, first_document } in scores.indexes {
        for (document, of_document) in index.documents.iter().zip(&scores.documents.scores[first_document..]) {
            let own = document.entries.clone().map(|at| (at, scores.passages.scores[first_entry + at]));
            hits.extend(own.filter(|(_, own)| *own > 0.0).map(|(at, own)| {
                let weight = if at == document.entries.start { OPENING_WEIGHT } else { 1.0 };
                Hit { index, at, score: (own + DOCUMENT_WEIGHT * of_document) * weight }
            }));
        }
    }
    hits.sort_by(|one, other| other.score.total_cmp(&one.score));
    hits
}
