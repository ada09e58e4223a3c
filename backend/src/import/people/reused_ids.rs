//! Stops an import that would hand one person's ID to another.

use super::{ById, plan::Planned};
use crate::{
    db::Reader,
    import::{Report, report::listed, roster::shares_a_word, table::Table},
    lifecycle::has_another_address,
    payroll, requests,
};

/// Whoever is given a leaver's ID would see the leaver's pay and requests.
pub async fn refuse_reused_ids(
    db: &Reader,
    table: &Table,
    before: &ById<'_>,
    after: &[Planned<'_>],
    report: &mut Report,
) -> anyhow::Result<()> {
    let mut reused = Vec::new();
    for Planned { employee: new, .. } in after {
        let Some(old) = before.get(new.id.as_str()) else { continue };
        let keeps_address = || table.field("email").is_some() && old.email.is_some() && !has_another_address(old, new);
        let seems_another =
            old.name != new.name && !keeps_address() && (!old.standing.has_access() || !shares_a_word(old, &new.name));
        if seems_another
            && (payroll::runs::has_pay(db, &new.id).await? || requests::store::has_requests(db, &new.id).await?)
        {
            reused.push(format!("{} from {} to {}", new.id, old.name, new.name));
        }
    }
    if !reused.is_empty() {
        report.stop(format!(
            "This renames {}, and so may hand one person's pay and requests to another. A new person needs a new ID. \
             If it is the same person, give --allow-renames.",
            listed(reused.into_iter())
        ));
    }
    Ok(())
}
