use std::io::Write;

use portal_model::Actor;

use crate::{people, portal::Portal, spreadsheet};

/// Every approved change that the HR system does not hold yet, so that none is lost if one export is.
pub async fn export_changes(portal: &Portal, actor: &Actor, out: impl Write) -> anyhow::Result<()> {
    let employees = people::store::with_changes(&portal.db).await?;
    portal.read_log.record(actor, "profile_changes.export", "").await?;
    let header = ["Employee ID", "Name", "Field", "Old Value", "New Value", "Approved On", "Request"];
    let mut csv = spreadsheet::Writer::new(out, &header)?;
    for employee in employees {
        for (detail, approved) in employee.changes.iter().flatten() {
            let imported = employee.personal.get(*detail);
            // A change that was taken back before the HR system had it leaves nothing to carry over.
            if imported != approved.value {
                csv.row(&[
                    &employee.id,
                    &employee.name,
                    detail.name(),
                    &imported.spelt(),
                    &approved.value.spelt(),
                    &approved.approved_on.to_string(),
                    &approved.request,
                ])?;
            }
        }
    }
    csv.finish()
}
