use mcp_app_kit::prelude::*;
use portal_frontend::{
    views::{MyInfo, Request},
    words as t,
};
use portal_model::{Detail, EmergencyContact, PersonalDetails};
use serde_json::json;

use super::{
    change::{self, ProfileChanges},
    my_info,
};
use crate::{
    notify,
    people::{Employee, store},
    portal::{ByEmployee, Call, Portal},
    requests::Draft,
    spelling,
};

pub fn tools(app: App<Portal>) -> App<Portal> {
    let shows = "Shows the user's own profile: job, service, contact details, manager and team, and whom to ask about bank details or tax.";
    let update = "Drafts a change to the user's preferred name, phone, home address or emergency contacts, and shows \
        it before and after. It takes effect once submitted with submit_request and approved. \
        Bank details are not held here.";
    // That address decides who sees their pay once they have left, so no model may set it.
    let personal_email = "Sets the private address to which the user's sign-in link goes once they have left.";
    app.widget(
        Tool::read("get_employee_info", shows, Everyone)
            .title("My info")
            .status("Opening your profile…", "Your profile"),
        get_employee_info,
    )
    .widget(
        Tool::write("update_my_info", update, Everyone).example(json!({ "phone": "+1 312 555 0199" })),
        update_my_info,
    )
    .widget(Tool::write("set_personal_email", personal_email, Everyone).app_only(), set_personal_email)
}

async fn get_employee_info(call: Call, _: NoInput) -> Result<MyInfo> {
    Ok(my_info::of(&call.state.db.reader()?, &call).await?)
}

#[derive(Deserialize, JsonSchema)]
struct PersonalEmail {
    /// Leave it out to remove the one on record.
    #[schemars(length(max = 200))]
    email: Option<String>,
}

async fn set_personal_email(call: Call, PersonalEmail { email }: PersonalEmail) -> Result<MyInfo> {
    let email = email.map(|email| email.trim().to_owned()).filter(|email| !email.is_empty());
    if let Some(faulty) = email.as_ref().filter(|email| !spelling::is_email(email)) {
        return Err(Error::invalid("email", t::not_an_email(format!("\"{faulty}\""))));
    }
    let op = call.begin().await?;
    let before = store::get(&op, &call.employee()).await?;
    if before.personal_email != email {
        store::save(&op, &[(Some(&before), &Employee { personal_email: email, ..before.clone() })]).await?;
        notify::personal_email_changed(&op, &before.id).await?;
    }
    let shown = my_info::of(&op, &call).await?;
    op.commit().await?;
    Ok(shown)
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
    /// For the form, which shows every detail. Never set this yourself.
    clear_omitted: Option<bool>,
    /// For the form too.
    #[schemars(length(max = 8000))]
    shown: Option<String>,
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

async fn update_my_info(call: Call, mut update: Update) -> Result<Request> {
    let shown = update.shown.take().map(|json| serde_json::from_str::<PersonalDetails>(&json));
    let shown = shown.transpose().map_err(|_| Error::invalid("shown", t::open_it_again()))?;
    let op = call.begin().await?;
    let me = store::get(&op, &call.employee()).await?;
    let open = change::open_of(&op, &me.id).await?;
    if open.is_none() && update.revision.is_some_and(|revision| revision != 0) {
        return Err(Error::conflict(t::change_no_longer_open()));
    }
    let mut draft = Draft::open(&op, &ProfileChanges, &me.id, open.as_deref(), update.revision).await?;
    // A second call adds to the draft, so that the first call's change is not lost.
    let earlier = if draft.is_new() { Vec::new() } else { change::changes_of(&op, &draft.record.id).await? };
    let drafted = me.details().with(&earlier);
    // Only what was typed counts, because HR may have changed another detail while the form was open.
    let shown = shown.unwrap_or_else(|| drafted.clone());
    let typed = shown.changes_to(&update.applied_to(shown.clone())?);
    let changes = me.details().changes_to(&drafted.with(&typed));
    if changes.is_empty() {
        return Err(Error::invalid("", t::nothing_differs()));
    }
    draft.save(&op).await?;
    change::save(&op, &draft.record.id, &changes).await?;
    draft.finish(op, "request.save").await
}
