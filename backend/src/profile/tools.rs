use mcp_app_kit::prelude::*;
use portal_frontend::{
    views::{ChangedDetail, LeaveBalance, MyInfo, Request, Source},
    words as t,
};
use portal_model::{Detail, EmergencyContact, PersonalDetails};
use serde_json::json;

use super::change::{self, ProfileChanges};
use crate::{
    people::{directory, leave, store},
    portal::{ByEmployee, Call, Portal},
    requests::Draft,
};

const TEAM_SHOWN: usize = 8;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let my_info = "Shows the user's own profile: job, contact details, manager, team and leave balances.";
    let update = "Drafts a change to the user's preferred name, phone, home address or emergency contacts, and shows \
        it before and after. It takes effect once submitted with submit_request and approved. \
        Bank details are not held here.";
    app.widget(
        Tool::read("get_employee_info", my_info, Everyone)
            .title("My info")
            .status("Opening your profile…", "Your profile"),
        get_employee_info,
    )
    .widget(
        Tool::write("update_my_info", update, Everyone).example(json!({ "phone": "+1 312 555 0199" })),
        update_my_info,
    )
}

async fn get_employee_info(call: Call, _: NoInput) -> Result<MyInfo> {
    let db = &call.state.db.reader()?;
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
        source: Source { name: it.source, as_of: it.as_of },
    };
    Ok(MyInfo {
        changed_here: changed.collect(),
        personal: me.details(),
        leave: leave::of(db, &me.id).await?.into_iter().map(balance).collect(),
        open_change: change::open_of(db, &me.id).await?,
        company: me.employer.unwrap_or_else(|| call.state.settings.company_name.clone()),
        private_fields: me.private_fields.unwrap_or_default(),
        source: Source { name: me.source, as_of: me.as_of },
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

#[derive(Deserialize, JsonSchema)]
struct Update {
    /// Give only what changes. An empty value changes nothing.
    #[schemars(length(max = 200))]
    preferred_name: Option<String>,
    #[schemars(length(max = 200))]
    phone: Option<String>,
    /// The home address, on one line.
    #[schemars(length(max = 200))]
    address: Option<String>,
    /// The whole list, which replaces the one on record.
    #[schemars(length(max = PersonalDetails::MOST_EMERGENCY_CONTACTS))]
    emergency_contacts: Option<Vec<EmergencyContact>>,
    /// Details that the user asks to have deleted.
    #[schemars(length(max = 4))]
    remove: Option<Vec<Detail>>,
    /// For the form, which shows every detail: removes each that is not given. Never set this yourself.
    clear_omitted: Option<bool>,
    /// Of the open change as it was shown, or 0 if there was none.
    revision: Option<i64>,
}

impl Update {
    fn applied_to(self, base: PersonalDetails) -> Result<PersonalDetails> {
        let removed = self.remove.unwrap_or_default();
        let keeps = |detail, is_given: bool| match removed.contains(&detail) {
            true if is_given => Err(Error::invalid("remove", t::given_and_removed())),
            is_removed => Ok(!is_removed && self.clear_omitted != Some(true)),
        };
        let text = |detail, given: Option<String>, base: Option<String>| {
            let is_kept = keeps(detail, given.is_some())?;
            Ok::<_, Error>(given.map(|text| text.trim().to_owned()).or(base.filter(|_| is_kept)))
        };
        let contacts = self.emergency_contacts.filter(|contacts| !contacts.is_empty());
        let keeps_contacts = keeps(Detail::EmergencyContacts, contacts.is_some())?;
        Ok(PersonalDetails {
            preferred_name: text(Detail::PreferredName, self.preferred_name, base.preferred_name)?,
            phone: text(Detail::Phone, self.phone, base.phone)?,
            address: text(Detail::Address, self.address, base.address)?,
            emergency_contacts: contacts.or(keeps_contacts.then_some(base.emergency_contacts)).unwrap_or_default(),
        })
    }
}

async fn update_my_info(call: Call, update: Update) -> Result<Request> {
    let op = call.begin().await?;
    let me = store::get(&op, &call.employee()).await?;
    let open = change::open_of(&op, &me.id).await?;
    if open.is_none() && update.revision.is_some_and(|revision| revision != 0) {
        return Err(Error::conflict(t::change_no_longer_open()));
    }
    let mut draft = Draft::open(&op, &ProfileChanges, &me.id, open.as_deref(), update.revision).await?;
    // A second call adds to the draft, so that the first call's change is not lost.
    let mut drafted = me.details();
    if !draft.is_new() {
        change::changes_of(&op, &draft.record.id).await?.into_iter().for_each(|it| drafted.set(it.field, it.after));
    }
    let changes = me.details().changes_to(&update.applied_to(drafted)?);
    if changes.is_empty() {
        return Err(Error::invalid("", t::nothing_differs()));
    }
    draft.save(&op).await?;
    change::save(&op, &draft.record.id, &changes).await?;
    draft.finish(op, "request.save").await
}
