//! Joining, changing, leaving and returning, and all that each sets off. An import and a date both come through here.

mod dates;
mod roles;

use std::collections::BTreeSet;

pub use dates::follow_dates_forever;
use portal_model::{EmployeeId, News, Role, Standing};
pub use roles::{set_role, set_role_in};

use crate::{
    notify, payroll,
    people::{self, Employee, store::email_key},
    portal::Operation,
    requests::{delegation, routing},
    sign_in::grants,
};

/// Saving builds each record's search words, which take more memory than the record does.
const RECORDS_AT_ONCE: usize = 10_000;

#[derive(Default)]
pub struct Consequences {
    /// Those who had signed in under an address that has now been corrected.
    pub signed_out: Vec<EmployeeId>,
    pub moved_requests: usize,
}

/// Stores each record, given with the one that it replaces.
pub async fn apply(op: &Operation<'_>, records: &[(Option<&Employee>, &Employee)]) -> anyhow::Result<Consequences> {
    for some in records.chunks(RECORDS_AT_ONCE) {
        people::store::save(op, some).await?;
    }
    let mut consequences = Consequences::default();
    let mut changed_lines = Vec::new();
    let mut changed_roles = BTreeSet::new();
    for &(old, new) in records {
        dates::schedule_if_changed(op, old, new).await?;
        let Some(old) = old else { continue };
        match (old.standing.has_access(), new.standing.has_access()) {
            (true, false) => changed_roles.extend(leave(op, new).await?),
            (false, true) => op.audit("people.reactivate", &new.id).await?,
            _ if old.standing == Standing::Joining && new.is_active() => op.audit("people.start", &new.id).await?,
            _ => {}
        }
        if has_another_address(old, new) {
            op.audit("people.change_email", &new.id).await?;
            consequences.signed_out.extend(grants::end_sign_ins_of(op, &new.id).await?.then(|| new.id.clone()));
        }
        if old.personal_email != new.personal_email && payroll::runs::has_pay(op, &new.id).await? {
            notify::personal_email_changed(op, &new.id).await?;
        }
        if old.manager_id != new.manager_id || old.is_active() != new.is_active() {
            changed_lines.push(&new.id);
        }
    }
    consequences.moved_requests = routing::reroute(op, &changed_lines, &changed_roles).await?;
    Ok(consequences)
}

pub fn has_another_address(old: &Employee, new: &Employee) -> bool {
    old.email.as_deref().map(email_key) != new.email.as_deref().map(email_key)
}

/// Gives the roles that they had. They lose those, so that a rehire does not find them again unasked.
async fn leave(op: &Operation<'_>, Employee { id, personal_email, .. }: &Employee) -> anyhow::Result<Vec<Role>> {
    grants::end_all_of(op, id).await?;
    delegation::end_all_of(op, id).await?;
    let roles = people::roles::of(op, id).await?;
    for role in &roles {
        roles::change(op, id, *role, false).await?;
    }
    op.audit("people.deactivate", id).await?;
    notify::tell(op, News::Left, personal_email.iter().map(|_| id.clone()).collect()).await?;
    Ok(roles)
}
