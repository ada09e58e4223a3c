//! An address decides whose account opens a record at its first sign-in, and whose pay a row without an ID is.
//! So changing one can hand over that person's pay.

use portal_model::{Role, Who};

use super::{ById, plan::Planned};
use crate::{
    db::Reader,
    import::{Import, Report, report::listed},
    lifecycle::has_another_address,
    payroll,
    people::roles,
};

/// Only someone who handles everyone's pay anyway may do that: payroll, or whoever runs commands.
pub async fn keep_those_that_open_pay(
    import: &Import<'_>,
    db: &Reader,
    before: &ById<'_>,
    after: &mut [Planned<'_>],
    report: &mut Report,
) -> anyhow::Result<()> {
    let handles_pay = match &import.actor.who {
        Who::Operator => true,
        Who::Person(importer) => roles::of(db, importer).await?.contains(&Role::Payroll),
        Who::Schedule | Who::Stranger => false,
    };
    if handles_pay {
        return Ok(());
    }
    let mut kept = Vec::new();
    for Planned { employee: new, .. } in after {
        let Some(old) = before.get(new.id.as_str()) else { continue };
        // Clearing one counts too, because that frees it for another record.
        if has_another_address(old, new) && payroll::runs::has_pay(db, &new.id).await? {
            new.email.clone_from(&old.email);
            kept.push(&old.id);
        }
    }
    if !kept.is_empty() {
        report.summary.push(format!(
            "Email not changed: {}. They have pay here, which a change of address could hand over. \
             Import this file on the command line, or as an admin who also has the payroll role.",
            listed(kept.into_iter())
        ));
    }
    Ok(())
}
