use mcp_app_kit::prelude::*;
use portal_frontend::views::{ChangedDetail, Directory, EmergencyContact, MyInfo, PersonalDetails, Request, Source};

use super::{changes, directory, store};
use crate::{
    Actor, Portal,
    approvals::{self, Body},
    paging::Page,
    portal::Call,
};

const TEAM_SHOWN: usize = 8;
const DIRECTORY_PAGE: usize = 10;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let my_info = "Shows the user's own profile: job, contact details, manager, team and leave balances.";
    let colleague = "Finds colleagues' work details by name, job title, department or location.";
    let update = "Drafts a change to the user's preferred name, phone, home address or emergency contacts, and shows \
        it before and after. It takes effect once submitted with submit_request and approved. \
        Bank details are not held here.";
    app.widget(
        Tool::read("get_employee_info", my_info, Everyone)
            .title("My info")
            .status("Opening your profile…", "Your profile"),
        get_employee_info,
    )
    .widget(Tool::read("find_colleague", colleague, Everyone), find_colleague)
    .widget(Tool::write("update_my_info", update, Everyone), update_my_info)
}

async fn get_employee_info(call: Call, _: NoInput) -> Result<MyInfo> {
    let db = &call.state.db.reader()?;
    let me = store::get(db, &call.caller.id).await?;
    let mut team = store::reports_of(db, &me.id, &me.id, TEAM_SHOWN + 1).await?;
    let leads_team = !team.is_empty();
    let mut manager = None;
    if let Some(manager_id) = &me.manager_id {
        manager = store::active_colleague(db, manager_id).await?;
        if !leads_team {
            team = store::reports_of(db, manager_id, &me.id, TEAM_SHOWN + 1).await?;
        }
    }
    let has_more_team = team.len() > TEAM_SHOWN;
    team.truncate(TEAM_SHOWN);
    let changed = me
        .changes
        .iter()
        .flatten()
        .map(|(field, it)| ChangedDetail { field: field.clone(), approved_on: it.approved_on });
    Ok(MyInfo {
        changed_here: changed.collect(),
        personal: me.details(),
        leave: store::leave_of(db, &me.id).await?,
        open_change: approvals::store::open_profile_change(db, &me.id).await?,
        company: call.state.settings.company_name.clone(),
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
struct Search {
    /// Words or their starts, in any order. Case and accents do not matter. Leave it out to list everyone.
    #[schemars(length(max = 100))]
    query: Option<String>,
    page: Option<Page>,
}

async fn find_colleague(call: Call, Search { query, page }: Search) -> Result<Directory> {
    let (query, page) = (query.unwrap_or_default(), page.unwrap_or_default());
    let found = directory::search(&call.state.db, &query, page.offset(DIRECTORY_PAGE) + DIRECTORY_PAGE + 1).await?;
    let (people, paging) = page.cut(DIRECTORY_PAGE, found);
    Ok(Directory { query, people, paging })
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
    #[schemars(length(max = MyInfo::MOST_EMERGENCY_CONTACTS))]
    emergency_contacts: Option<Vec<EmergencyContact>>,
    /// Details that the user asks to have deleted.
    #[schemars(length(max = 4))]
    remove: Option<Vec<Detail>>,
    /// For the form, which shows every detail: removes each that is not given. Never set this yourself.
    clear_omitted: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Detail {
    PreferredName,
    Phone,
    Address,
    EmergencyContacts,
}

impl Update {
    fn applied_to(self, base: PersonalDetails) -> Result<PersonalDetails> {
        let removed = self.remove.unwrap_or_default();
        let keeps = |detail, is_given: bool| match removed.contains(&detail) {
            true if is_given => Err(Error::invalid("remove", "A detail cannot be both given and removed.")),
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
    let (actor, tx) = (Actor::of(&call), call.state.db.begin().await?);
    let me = store::get(&tx, &actor.id).await?;
    let (current, open) = (me.details(), approvals::store::open_profile_change(&tx, &me.id).await?);
    let mut draft =
        approvals::Draft::open(&tx, &call.state.settings, &me, open.as_deref(), Body::ProfileChange(Vec::new()))
            .await?;
    // A second call adds to the draft, so that the first call's change is not lost.
    let base = match &draft.record.body {
        Body::ProfileChange(drafted) => changes::overlaid(&current, drafted.iter().map(|it| (&it.field, &it.after))),
        _ => current.clone(),
    };
    let changes = changes::between(&current, &update.applied_to(base)?);
    if changes.is_empty() {
        return Err(Error::invalid("", "Nothing differs from what is on record."));
    }
    let fields: Vec<_> = changes.iter().map(|change| change.field.replace('_', " ")).collect();
    draft.record.title = format!("Change of {}", fields.join(", "));
    draft.record.body = Body::ProfileChange(changes);
    draft.save(tx, &call).await
}
