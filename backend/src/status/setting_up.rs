//! The steps from an empty portal to one that runs itself.

use portal_frontend::pages::SetUpStep;

use crate::{notify, portal::Portal, sign_in};

/// Each with whether it is done. Empty once the portal has people, pay and somebody for payroll.
pub async fn steps(portal: &Portal) -> anyhow::Result<Vec<(SetUpStep, bool)>> {
    let mut steps = Vec::new();
    for (step, rows) in [
        (SetUpStep::People, "employees WHERE standing = 'active' LIMIT 1 OFFSET 1"),
        (SetUpStep::Roles, "roles WHERE role = 'payroll' LIMIT 1"),
        (SetUpStep::Pay, "pay_runs LIMIT 1"),
        (SetUpStep::Leave, "leave_balances LIMIT 1"),
        (SetUpStep::Handbook, "policies LIMIT 1"),
        (SetUpStep::Contacts, "contacts LIMIT 1"),
    ] {
        steps.push((step, portal.db.has_row(&format!("SELECT 1 FROM {rows}"), &[]).await?));
    }
    if steps[..3].iter().all(|(_, is_done)| *is_done) {
        return Ok(Vec::new());
    }
    let settings = &portal.settings;
    steps.extend([
        (SetUpStep::SignIn, sign_in::is_on(settings, portal.is_demo)),
        (SetUpStep::Mail, notify::is_on(settings)),
        (SetUpStep::Feeds, settings.inbox.is_some() || !settings.feeds.is_empty()),
    ]);
    Ok(steps)
}
