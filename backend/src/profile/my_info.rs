//! A person's own record, as they see it.

use chrono::TimeDelta;
use portal_frontend::{
    TypedText,
    views::{ChangedDetail, LastChange, LeaveBalance, MyInfo, Source},
};
use portal_model::{Happening, Matter, RequestId, Status};

use super::change;
use crate::{
    contacts::Contacts,
    db::Reader,
    params,
    people::{Employee, directory, leave, store},
    portal::{ByEmployee, Call},
    requests,
};

const TEAM_SHOWN: usize = 8;
/// What people look for in their profile, and the portal does not hold.
const NOT_HELD_HERE: [Matter; 3] = [Matter::BankDetails, Matter::TaxWithholding, Matter::AnythingElse];
const OUTCOME_SHOWN_FOR: TimeDelta = TimeDelta::days(60);

pub async fn of(db: &Reader, call: &Call) -> anyhow::Result<MyInfo> {
    let me = store::get(db, &call.employee()).await?;
    let mut team = directory::reports_of(db, &me.id, &me.id, TEAM_SHOWN + 1).await?;
    let leads_team = !team.is_empty();
    let mut manager = None;
    if let Some(manager_id) = &me.manager_id {
        manager = directory::colleague(db, manager_id).await?;
        if !leads_team {
            team = directory::reports_of(db, manager_id, &me.id, TEAM_SHOWN + 1).await?;
        }
    }
    let has_more_team = team.len() > TEAM_SHOWN;
    team.truncate(TEAM_SHOWN);
    let changed =
        me.changes.iter().flatten().map(|(field, it)| ChangedDetail { field: *field, approved_on: it.approved_on });
    let balance = |it: leave::Balance| LeaveBalance {
        leave_type: it.leave_type,
        balance: it.balance,
        unit: it.unit,
        source: Source::as_of(it.as_of),
    };
    let (open_change, last_change) = latest_change(db, call, &me).await?;
    let all = Contacts::of(db, &call.state.settings, &me.id).await?;
    let mut contacts: Vec<_> = NOT_HELD_HERE.into_iter().filter_map(|topic| all.about(topic)).collect();
    contacts.sort_by_key(|it| it.topic);
    contacts.dedup();
    // A private field may be a salary.
    let hides_private_fields =
        call.state.settings.keeps_pay_from_model && !call.caller.is_on_web_page && me.private_fields.is_some();
    Ok(MyInfo {
        service: me.service_on(call.today()),
        contacts,
        changed_here: changed.collect(),
        personal: me.details(),
        leave: leave::of(db, &me.id).await?.into_iter().map(balance).collect(),
        open_change,
        last_change,
        personal_email: me.personal_email,
        hides_private_fields,
        company: me.employer.unwrap_or_else(|| call.state.settings.company_name.clone()),
        private_fields: me.private_fields.filter(|_| !hides_private_fields).unwrap_or_default(),
        source: Source::as_of(me.as_of),
        id: me.id,
        name: me.name,
        job_title: me.job_title,
        department: me.department,
        location: me.location,
        cost_center: me.cost_center,
        hire_date: me.hire_date,
        email: me.email,
        manager,
        team,
        leads_team,
        has_more_team,
    })
}

/// The id of their open change, and whatever their latest one needs of them or has to tell them.
async fn latest_change(
    db: &Reader,
    call: &Call,
    me: &Employee,
) -> anyhow::Result<(Option<RequestId>, Option<LastChange>)> {
    let sql = "SELECT id, status, revision, updated_at FROM requests WHERE employee_id = $1 AND kind = 'profile_change'
        ORDER BY status = 'approved' OR status = 'rejected' OR status = 'withdrawn', updated_at DESC, number DESC LIMIT 1";
    let latest: Option<(RequestId, Status, i64, i64)> = db.optional(sql, &params![me.id]).await?;
    let Some((id, status, revision, updated_at)) = latest else { return Ok((None, None)) };
    let open = (status.is_editable() || status == Status::Submitted).then(|| id.clone());
    let is_recent = updated_at > (call.now - OUTCOME_SHOWN_FOR).timestamp();
    if !(status.is_editable() || (is_recent && matches!(status, Status::Approved | Status::Rejected))) {
        return Ok((open, None));
    }
    let event = requests::store::latest_events(db, &id, 1).await?.events.pop();
    let contest = match event.as_ref().map(|it| &it.what) {
        Some(&Happening::Contested { field, was_replaced }) => Some(Happening::Contested { field, was_replaced }),
        _ if status == Status::Approved => return Ok((open, None)),
        _ => None,
    };
    let changes = change::changes_of(db, &id).await?;
    let last = LastChange {
        fields: changes.iter().map(|change| change.field).collect(),
        reason: event.and_then(|it| it.comment).map(|comment| TypedText::new(&comment, false)),
        drafted: status.is_editable().then(|| me.details().with(&changes)),
        id,
        status,
        revision,
        contest,
    };
    Ok((open, Some(last)))
}
