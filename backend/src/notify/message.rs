//! What a notification says, and to whom, at the moment when it is sent.

use portal_frontend::{Phrase, Worded, spelling::date, words as t};
use portal_model::News;

use super::{Notification, Subject};
use crate::{
    params,
    people::{self, Employee},
    portal::Portal,
};

pub struct Message {
    pub subject: Phrase,
    pub path: String,
    pub recipients: Vec<Employee>,
}

impl Message {
    pub async fn of(
        portal: &Portal,
        Notification { news, subject, recipients }: &Notification,
    ) -> anyhow::Result<Self> {
        let db = &portal.db;
        let company = portal.settings.company_name.as_str();
        let (about, path) = match subject {
            Subject::Request { kind, request, requester } => {
                let requester = people::store::name_of(db, requester).await?;
                (t::news_subject(kind.words(), request.as_str(), requester), format!("/portal/request?id={request}"))
            }
            Subject::Payslip { pay_date } => (date(pay_date), format!("/portal/payslip?pay_date={pay_date}")),
            Subject::Recipient {} if *news == News::Document => (Phrase::verbatim(company), "/portal/documents".into()),
            Subject::Recipient {} if *news == News::NeedsRate => {
                (Phrase::verbatim(company), "/portal/admin/rates".into())
            }
            Subject::Recipient {} if matches!(news, News::FileWaits | News::DraftWaits | News::Overdue) => {
                (Phrase::verbatim(company), "/portal/admin".into())
            }
            Subject::Recipient {} => (Phrase::verbatim(company), "/portal".into()),
        };
        let mut people = Vec::new();
        for id in recipients {
            // A run may have been withdrawn since.
            let sql = "SELECT 1 FROM released_payslips WHERE employee_id = $1 AND pay_date = $2";
            match subject {
                Subject::Payslip { pay_date } if !db.has_row(sql, &params![id, pay_date]).await? => {}
                _ => people.push(people::store::get(db, id).await?),
            }
        }
        let subject = match news {
            News::Waiting => t::news_waiting(about),
            News::NeedsApprover => t::news_needs_approver(about),
            News::Approved => t::news_approved(about),
            News::Returned => t::news_returned(about),
            News::Rejected => t::news_rejected(about),
            News::Paid => t::news_paid(about),
            News::Contested => t::news_contested(about),
            News::Payslip => t::news_payslip(about),
            News::Document => t::news_document(about),
            News::PersonalEmail => t::news_personal_email(about),
            News::NeedsRate => t::news_needs_rate(),
            News::StillWaiting => t::news_still_waiting(about),
            News::FileWaits => t::news_file_waits(about),
            News::DraftWaits => t::news_draft_waits(about),
            News::Overdue => t::news_overdue(about),
            News::Left => t::news_left(about),
        };
        Ok(Self { subject, path, recipients: people })
    }
}
