//! Finds colleagues by words and parts of names, through an index, and lists them in alphabetical order.

use portal_frontend::views::Colleague;
use portal_model::EmployeeId;

use super::{Employee, chart};
use crate::{
    db::{Reader, Transaction, Value},
    params,
    spelling::{self, search},
};

const MOST_QUERY_WORDS: usize = 6;
/// The holders of a rarer word are fetched and sorted. Those of a commoner one soon turn up in alphabetical order.
const COMMON: usize = 1000;

/// Empty for a leaver or a joiner.
pub(super) fn search_text(employee: &Employee) -> String {
    if !employee.is_active() {
        return String::new();
    }
    let mailbox = employee.email.as_deref().and_then(|email| email.split('@').next()).map(String::from);
    let parts =
        [&employee.details().preferred_name, &mailbox, &employee.job_title, &employee.department, &employee.location];
    search::text(&employee.name, &parts.into_iter().flatten().fold(String::new(), |text, part| text + " " + part))
}

pub(super) async fn reindex(
    tx: &Transaction,
    records: &[(Option<&Employee>, &Employee)],
    texts: &[String],
) -> anyhow::Result<()> {
    let mut stale = Vec::new();
    let mut fresh = Vec::new();
    for ((before, employee), text) in records.iter().zip(texts) {
        let id = employee.id.as_str();
        let earlier = before.map(|it| (&it.name, search_text(it)));
        if earlier.as_ref().is_some_and(|(name, earlier)| (*name, earlier) == (&employee.name, text)) {
            continue;
        }
        stale.extend(earlier.iter().flat_map(|(name, text)| search::entries(name, text)).map(|word| entry((word, id))));
        fresh.extend(search::entries(&employee.name, text).into_iter().map(|word| (word, id)));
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

pub async fn colleague(db: &Reader, id: &EmployeeId) -> anyhow::Result<Option<Colleague>> {
    let sql = "SELECT name, preferred_name, job_title, email FROM employees WHERE id = $1 AND standing = 'active'";
    db.optional(sql, &params![id]).await
}

pub async fn reports_of(
    db: &Reader,
    manager: &EmployeeId,
    except: &EmployeeId,
    limit: usize,
) -> anyhow::Result<Vec<Colleague>> {
    let sql = "SELECT name, preferred_name, job_title FROM employees
        WHERE manager_id = $1 AND standing = 'active' AND id <> $2 ORDER BY sort_name LIMIT $3";
    db.all(sql, &params![manager, except, limit]).await
}

macro_rules! select_matching {
    ($among:literal) => {
        concat!(
            "SELECT id FROM employees WHERE ",
            $among,
            " AND search_text LIKE $1 AND search_text LIKE $2 AND search_text LIKE $3 AND search_text LIKE $4
            AND search_text LIKE $5 AND search_text LIKE $6 ORDER BY sort_name, id LIMIT $7"
        )
    };
}

/// The first `limit` active people who match every word of `query`.
pub async fn search(db: &Reader, query: &str, limit: usize) -> anyhow::Result<Vec<Colleague>> {
    chart::cards(db, &matching(db, query, limit).await?).await
}

pub(super) async fn matching(db: &Reader, query: &str, limit: usize) -> anyhow::Result<Vec<EmployeeId>> {
    let words = spelling::words(query.split('@').next().unwrap_or_default());
    let words: Vec<_> = words.split_whitespace().take(MOST_QUERY_WORDS).collect();
    if words.is_empty() && !query.trim().is_empty() {
        return Ok(Vec::new());
    }
    // A word is letters and digits alone, so none can be a wildcard.
    let pattern =
        |word: &&str| if word.len() < search::SHORTEST_PART { format!("% {word}%") } else { format!("%{word}%") };
    let patterns = (0..MOST_QUERY_WORDS).map(|at| Value::Text(words.get(at).map_or("%".into(), pattern)));
    let mut values: Vec<_> = patterns.chain(params![limit]).collect();
    let sql = match rarest(db, &words).await? {
        Some(word) => {
            values.extend(starting_with(word));
            select_matching!("id IN (SELECT employee_id FROM search_words WHERE word >= $8 AND word < $9)")
        }
        None => select_matching!("standing = 'active'"),
    };
    db.all(sql, &values).await
}

/// `None` if all are common.
async fn rarest<'a>(db: &Reader, words: &[&'a str]) -> anyhow::Result<Option<&'a str>> {
    let sql = "SELECT COUNT(*) FROM (SELECT 1 FROM search_words WHERE word >= $1 AND word < $2 LIMIT $3) AS probe";
    let mut fewest = (COMMON, None);
    for word in words {
        let count: usize = db.one(sql, &[&starting_with(word)[..], &params![fewest.0]].concat()).await?;
        if count < fewest.0 {
            fewest = (count, Some(*word));
        }
    }
    Ok(fewest.1)
}
