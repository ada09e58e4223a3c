use portal_model::{Actor, EmployeeId, Holder, Role};

use crate::{
    people,
    portal::{Operation, Portal},
    requests::routing,
};

/// Grants or revokes, and moves the requests whose approver that changes. False if nothing changed.
pub async fn set_role(
    portal: &Portal,
    actor: &Actor,
    id: &EmployeeId,
    role: Role,
    is_granted: bool,
) -> anyhow::Result<bool> {
    let op = portal.begin(actor).await?;
    let has_changed = set_role_in(&op, id, role, is_granted).await?;
    op.commit().await.map(|()| has_changed)
}

pub async fn set_role_in(op: &Operation<'_>, id: &EmployeeId, role: Role, is_granted: bool) -> anyhow::Result<bool> {
    people::store::get_with_access(op, id).await?;
    if !change(op, id, role, is_granted).await? {
        return Ok(false);
    }
    if is_granted {
        routing::tell_newcomer(op, &Holder::Role(role), id).await?;
    }
    routing::reroute(op, &[], &[role].into()).await.map(|_| true)
}

pub(super) async fn change(op: &Operation<'_>, id: &EmployeeId, role: Role, is_granted: bool) -> anyhow::Result<bool> {
    let has_changed = people::roles::set(op, id, role, is_granted).await?;
    if has_changed {
        op.audit(if is_granted { "role.grant" } else { "role.revoke" }, &format!("{id} {role}")).await?;
    }
    Ok(has_changed)
}
