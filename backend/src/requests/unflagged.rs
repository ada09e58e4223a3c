//! The claims that one click may approve together: unflagged ones, from people who still work here.

use std::collections::BTreeMap;

use portal_frontend::views::{ClaimTotal, Unflagged};

use super::{Record, Viewer, store::COLUMNS};
use crate::{db::Reader, params, spelling};

/// From each queue. It keeps the write lock short, and the next click takes the rest.
const MOST_AT_ONCE: usize = 50;

pub async fn claims(db: &Reader, viewer: &Viewer) -> anyhow::Result<Vec<Record>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM requests WHERE waiting_on = $1 AND is_unflagged = 1 AND kind = 'claim'
            AND employee_id <> $2 AND last_approver <> $2 ORDER BY waiting_since, number LIMIT $3"
    );
    let mut claims = Vec::<Record>::new();
    for holder in viewer.queues() {
        claims.extend(db.all(&sql, &params![holder, viewer.id, MOST_AT_ONCE]).await?);
    }
    claims.retain(|claim| claim.may_decide(viewer) && !claim.is_from_leaver());
    Ok(claims)
}

pub fn revision_of(claims: &[Record]) -> i64 {
    spelling::revision_of(claims.iter().map(|it| format!("{} {} ", it.id, it.revision)).collect::<String>())
}

/// `None` unless there are several.
pub async fn shown(db: &Reader, viewer: &Viewer) -> anyhow::Result<Option<Unflagged>> {
    let claims = claims(db, viewer).await?;
    let mut sums = BTreeMap::new();
    for amount in claims.iter().filter_map(Record::amount) {
        let (count, sum) = sums.entry(amount.currency).or_insert((0, 0));
        (*count, *sum) = (*count + 1, *sum + amount.minor);
    }
    let totals =
        sums.into_iter().map(|(currency, (claims, sum))| ClaimTotal { claims, total: currency.amount(sum), currency });
    Ok((claims.len() > 1).then(|| Unflagged { totals: totals.collect(), revision: revision_of(&claims) }))
}
