//! `/portal`: the same views and tools as a web page, and the pages around them.

mod account;
mod admin;
mod leavers;
mod privacy;
mod receipts;
mod screens;
mod session;

use std::sync::Arc;

use poem::{EndpointExt, Route, endpoint::make_sync, get, post, web::Redirect};

use crate::{
    portal::Portal,
    sign_in::{Budgets, StrangerLog},
};

pub fn routes(route: Route, portal: &Arc<Portal>, budgets: &Budgets) -> Route {
    let start_sign_in = budgets.starting.around(account::start_sign_in);
    let endpoints = [
        ("/portal", get(screens::show)),
        ("/portal/", get(make_sync(|_| Redirect::temporary("/portal")))),
        ("/portal/:section", get(screens::show)),
        ("/portal/tools/:name", post(screens::call)),
        ("/portal/sign-in", get(account::sign_in_page).post(start_sign_in)),
        ("/portal/sign-out", post(account::sign_out)),
        ("/portal/apps", get(account::apps).post(account::disconnect)),
        ("/portal/leavers", get(leavers::page).post(budgets.starting.around(leavers::ask_for_link))),
        ("/portal/leavers/link", get(leavers::open_link).post(budgets.continuing.around(leavers::spend_link))),
        ("/portal/leavers/file", get(leavers::file).head(leavers::file)),
        ("/portal/leavers/sign-out", post(leavers::sign_out)),
        ("/portal/admin/lines", get(admin::wording::lines).post(admin::wording::change_line)),
        ("/portal/admin/letter", get(admin::wording::letter).post(admin::wording::change_letter)),
        ("/portal/admin/rates", get(admin::finance::rates).post(admin::finance::change_rates)),
        ("/portal/admin/accounts", get(admin::finance::accounts).post(admin::finance::change_accounts)),
        ("/portal/admin/handbook", get(admin::answers::handbook).post(admin::answers::remove_policy)),
        ("/portal/admin/contacts", get(admin::answers::contacts).post(admin::answers::change_contacts)),
        ("/portal/admin/time-off", get(admin::answers::time_off).post(admin::answers::change_time_off)),
        ("/portal/admin/people", get(admin::people::list)),
        ("/portal/admin/person", get(admin::people::person).post(admin::people::change)),
        ("/portal/admin/erase", get(admin::people::erasure).post(admin::people::erase)),
        ("/portal/admin/trail", get(admin::records::trail)),
        ("/portal/admin/trail.csv", get(admin::records::trail_file)),
        ("/portal/admin/auditor.zip", get(admin::records::auditors_file)),
        ("/portal/admin/retention", get(admin::records::retention).post(admin::records::change_retention)),
        ("/portal/admin/travel-policy", get(admin::travel_policy::page).post(admin::travel_policy::change)),
        ("/portal/admin/files", post(admin::discard_file)),
        ("/portal/privacy", get(privacy::page)),
        ("/portal/privacy/data.zip", get(privacy::download)),
        ("/portal/leavers/data.zip", get(leavers::own_data)),
        ("/portal/receipts/:id", get(receipts::preview)),
        ("/portal/admin", get(admin::page)),
        ("/portal/admin/uploads", post(admin::imports::upload)),
        ("/portal/admin/uploads/discard", post(admin::imports::discard)),
        ("/portal/admin/import", post(admin::imports::next_round)),
        ("/portal/admin/source", get(admin::source::page).post(admin::source::change)),
        ("/portal/admin/runs", post(admin::change_run)),
        ("/portal/admin/profile-changes.csv", get(admin::profile_changes)),
    ];
    let strangers = Arc::new(StrangerLog::default());
    endpoints
        .into_iter()
        .fold(route, |route, (path, endpoint)| route.at(path, endpoint.data(portal.clone()).data(strangers.clone())))
}
