//! Takes a person's name and addresses out of text that stays.

use std::ops::Range;

use serde_json::Value;

use crate::{db::Transaction, params, spelling};

const IN_PLACE: &str = "[erased]";
/// Where a lone word in JSON is something that a person typed, and no category or unit.
const FREE_TEXT_KEYS: [&str; 3] = ["description", "attendees", "reason"];

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
}

/// Finds runs of words, whatever their case, accents and the marks between them.
pub struct Scrubber {
    /// The longest first.
    phrases: Vec<Vec<String>>,
}

fn words_of(text: &str) -> Vec<(Range<usize>, String)> {
    let words = text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    let located = words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word));
    located.map(|(start, word)| (start..start + word.len(), spelling::key(word))).collect()
}

impl Scrubber {
    pub fn new(texts: &[String]) -> Self {
        let phrase = |text: &String| words_of(text).into_iter().map(|(_, word)| word).collect::<Vec<_>>();
        let mut phrases: Vec<_> = texts.iter().map(phrase).filter(|words| !words.concat().is_empty()).collect();
        phrases.sort_by_key(|words| std::cmp::Reverse(words.len()));
        Self { phrases }
    }

    fn with_at_least(&self, least_words: usize, text: &str) -> String {
        let (words, mut kept, mut copied_to) = (words_of(text), String::new(), 0);
        for (at, (place, _)) in words.iter().enumerate() {
            let is_here = |phrase: &&Vec<String>| {
                phrase.len() >= least_words && words[at..].iter().map(|(_, word)| word).take(phrase.len()).eq(*phrase)
            };
            if let Some(phrase) = self.phrases.iter().find(is_here).filter(|_| place.start >= copied_to) {
                kept.extend([&text[copied_to..place.start], IN_PLACE]);
                copied_to = words[at + phrase.len() - 1].0.end;
            }
        }
        kept + &text[copied_to..]
    }

    pub fn text(&self, text: &str) -> String {
        self.with_at_least(1, text)
    }

    fn json(&self, value: &mut Value, is_free_text: bool) {
        match value {
            Value::String(text) => *text = self.with_at_least(if is_free_text { 1 } else { 2 }, text),
            Value::Array(items) => items.iter_mut().for_each(|it| self.json(it, is_free_text)),
            Value::Object(fields) => {
                fields.iter_mut().for_each(|(key, it)| self.json(it, FREE_TEXT_KEYS.contains(&key.as_str())))
            }
            _ => {}
        }
    }

    /// In the rows that `condition` selects.
    pub async fn column(
        &self,
        tx: &Transaction,
        (table, column, format): (&str, &str, Format),
        condition: &str,
    ) -> anyhow::Result<()> {
        let sql = format!("SELECT DISTINCT {column} FROM {table} WHERE {condition} AND {column} IS NOT NULL");
        let mut changes = Vec::new();
        for old in tx.all::<String>(&sql, &[]).await? {
            let new = match format {
                Format::Text => Some(self.text(&old)).filter(|new| *new != old),
                Format::Json => {
                    let before: Value = serde_json::from_str(&old)?;
                    let mut after = before.clone();
                    self.json(&mut after, false);
                    (after != before).then(|| after.to_string())
                }
            };
            changes.extend(new.map(|new| params![old, new]));
        }
        let sql = format!("UPDATE {table} SET {column} = $2 WHERE {column} = $1 AND {condition}");
        tx.execute_each(&sql, changes).await.map(drop)
    }
}
