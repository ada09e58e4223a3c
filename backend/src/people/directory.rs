//! Finds colleagues by the starts of words, through an index, so that a search costs the same in any company.

use std::collections::HashSet;

use portal_frontend::views::Colleague;
use portal_model::EmployeeId;
use serde::Deserialize;

use super::Employee;
use crate::{
    db::{Reader, Transaction, Value},
    params, spelling,
};

const MOST_QUERY_WORDS: usize = 6;
const RARITY_PROBE: usize = 500;

/// Each distinct word, with a space before it. Empty for a leaver or a joiner.
pub(super) fn search_text(employee: &Employee) -> String {
    if !employee.is_active() {
        return String::new();
    }
    let mailbox = employee.email.as_deref().and_then(|email| email.split('@').next()).map(String::from);
    let parts =
        [&employee.details().preferred_name, &mailbox, &employee.job_title, &employee.department, &employee.location];
    let text = parts.into_iter().flatten().fold(employee.name.clone(), |text, part| text + " " + part);
    let words = spelling::words(&text);
    let mut words: Vec<_> = words.split(' ').collect();
    words.sort_unstable();
    words.dedup();
    words.into_iter().flat_map(|word| [" ", word]).collect()
}

pub(super) async fn reindex(
    tx: &Transaction,
    records: &[(Option<&Employee>, &Employee)],
    texts: &[String],
) -> anyhow::Result<()> {
    let (mut stale, mut fresh) = (Vec::new(), Vec::new());
    for ((before, employee), text) in records.iter().zip(texts) {
        let earlier = before.map(search_text).unwrap_or_default();
        if earlier != *text {
            stale.extend(earlier.split_whitespace().map(|word| entry((word, employee.id.as_str()))));
            fresh.extend(text.split_whitespace().map(|word| (word, employee.id.as_str())));
        }
    }
    // An index grows fastest in its own order.
    fresh.sort_unstable();
    tx.execute_each("DELETE FROM search_words WHERE word = $1 AND employee_id = $2", stale).await?;
    let rows = (0..fresh.len()).map(|at| entry(fresh[at]));
    tx.insert_all("search_words", "word, employee_id", rows).await.map(drop)
}

fn entry((word, id): (&str, &str)) -> [Value; 2] {
    [Value::Bytes(word.into()), Value::Text(id.into())]
}

fn starting_with(word: &str) -> [Value; 2] {
    [Value::Bytes(word.into()), Value::Bytes([word.as_bytes(), &[u8::MAX]].concat())]
}

#[derive(Deserialize)]
struct Listing {
    #[serde(default)]
    id: EmployeeId,
    name: String,
    job_title: Option<String>,
    department: Option<String>,
    location: Option<String>,
    email: Option<String>,
}

impl From<Listing> for Colleague {
    fn from(Listing { name, job_title, department, location, email, .. }: Listing) -> Self {
        Self { name, job_title, department, location, email }
    }
}

async fn listed(db: &Reader, sql: &str, params: &[Value]) -> anyhow::Result<Vec<Colleague>> {
    Ok(db.all::<Listing>(sql, params).await?.into_iter().map(Colleague::from).collect())
}

pub async fn colleague(db: &Reader, id: &EmployeeId) -> anyhow::Result<Option<Colleague>> {
    let sql = "SELECT name, job_title, email FROM employees WHERE id = $1 AND standing = 'active'";
    Ok(listed(db, sql, &params![id]).await?.pop())
}

pub async fn reports_of(
    db: &Reader,
    manager: &EmployeeId,
    except: &EmployeeId,
    limit: usize,
) -> anyhow::Result<Vec<Colleague>> {
    let sql = "SELECT name, job_title FROM employees WHERE manager_id = $1 AND standing = 'active' AND id <> $2
        ORDER BY name LIMIT $3";
    listed(db, sql, &params![manager, except, limit]).await
}

/// The first `limit` active people who match every word of `query`.
pub async fn search(db: &Reader, query: &str, limit: usize) -> anyhow::Result<Vec<Colleague>> {
    let words = spelling::words(query.split('@').next().unwrap_or_default());
    let words: Vec<_> = words.split_whitespace().take(MOST_QUERY_WORDS).collect();
    let Some(rarest) = rarest(db, &words).await? else {
        let sql = "SELECT id, name, job_title, department, location, email FROM employees WHERE standing = 'active'
            ORDER BY name LIMIT $1";
        return if query.trim().is_empty() { listed(db, sql, &params![limit]).await } else { Ok(Vec::new()) };
    };
    let sql =
        "SELECT id, name, job_title, department, location, email FROM search_words JOIN employees ON id = employee_id
        WHERE word >= $1 AND word < $2 AND search_text LIKE $3 AND search_text LIKE $4 AND search_text LIKE $5
            AND search_text LIKE $6 AND search_text LIKE $7 AND search_text LIKE $8
        ORDER BY word, employee_id LIMIT $9";
    // A word is letters and digits alone, so none can be a wildcard.
    let patterns =
        (0..MOST_QUERY_WORDS).map(|at| Value::Text(words.get(at).map_or("%".into(), |word| format!("% {word}%"))));
    let conditions: Vec<_> = starting_with(rarest).into_iter().chain(patterns).collect();
    // Someone appears once for each of their words with this start, so more rows than people may be needed.
    let mut rows = limit;
    loop {
        let found: Vec<Listing> = db.all(sql, &[&conditions[..], &params![rows]].concat()).await?;
        let is_all = found.len() < rows;
        let mut seen = HashSet::new();
        let people: Vec<_> =
            found.into_iter().filter(|it| seen.insert(it.id.clone())).map(Colleague::from).take(limit).collect();
        if is_all || people.len() == limit {
            return Ok(people);
        }
        rows *= 2;
    }
}

async fn rarest<'a>(db: &Reader, words: &[&'a str]) -> anyhow::Result<Option<&'a str>> {
    if words.len() < 2 {
        return Ok(words.first().copied());
    }
    let sql = "SELECT COUNT(*) FROM (SELECT 1 FROM search_words WHERE word >= $1 AND word < $2 LIMIT $3) AS probe";
    let mut fewest = (RARITY_PROBE, words[0]);
    for word in words {
        let count: usize = db.one(sql, &[&starting_with(word)[..], &params![fewest.0]].concat()).await?;
        if count < fewest.0 {
            fewest = (count, word);
        }
    }
    Ok(Some(fewest.1))
}
