//! Adds sources, letters, leavers' passes, rates, ledgers, the handbook, time off, feeds and retention,
//! and finds people by parts of their names.

use serde_json::Value as Json;

use crate::{
    db::{Bind, Transaction, Value},
    spelling::{self, search},
};

pub async fn apply(tx: &Transaction) -> anyhow::Result<()> {
    tx.execute_script(include_str!("../../../migrations/0003_sources.sql")).await?;
    tx.execute_script(include_str!("../../../migrations/0003_documents.sql")).await?;
    tx.execute_script(include_str!("../../../migrations/0003_expenses.sql")).await?;
    tx.execute_script(include_str!("../../../migrations/0003_answers.sql")).await?;
    tx.execute_script(include_str!("../../../migrations/0003_upkeep.sql")).await?;
    index_names(tx).await
}

/// The index is made from the names and holds no fact of its own, so it is spelt as today's search expects it.
async fn index_names(tx: &Transaction) -> anyhow::Result<()> {
    let people: Vec<(String, String, String, String, Option<String>)> =
        tx.all("SELECT id, name, search_text, personal, changes FROM employees", &[]).await?;
    let (mut updates, mut entries) = (Vec::new(), Vec::new());
    for (id, name, old_text, personal, changes) in people {
        let [personal, changes]: [Json; 2] =
            [serde_json::from_str(&personal)?, serde_json::from_str(changes.as_deref().unwrap_or("null"))?];
        let preferred = changes.get("preferred_name").map_or(&personal["preferred_name"], |it| &it["value"]).as_str();
        // Leavers and joiners have no text, and are in no directory.
        let text = if old_text.is_empty() { old_text } else { search::text(&name, &old_text) };
        entries.extend(search::entries(&name, &text).into_iter().map(|word| [Value::Bytes(word.into()), id.value()]));
        updates.push([id.value(), preferred.value(), Value::Bytes(spelling::words(&name).into()), Value::Text(text)]);
    }
    let sql = "UPDATE employees SET preferred_name = $2, sort_name = $3, search_text = $4 WHERE id = $1";
    tx.execute_each(sql, updates).await?;
    tx.execute("DELETE FROM search_words", &[]).await?;
    tx.insert_all("search_words", "word, employee_id", entries).await.map(drop)
}
