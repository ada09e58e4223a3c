use askama::Template;
use chrono::NaiveDate;
use mcp_app_words::Phrase;
use portal_model::{About, SourceId};
use serde::{Deserialize, Serialize};

use super::{Frame, SCRIPT, STYLE, column_words, kind_words};
use crate::{spelling::date, words as t};

#[derive(Serialize, Deserialize)]
pub struct SourceRow {
    pub id: SourceId,
    pub name: String,
    pub kind: String,
    pub revision: i64,
    pub employer: Option<String>,
    pub currency: Option<String>,
    pub pay_days: Option<String>,
    pub due_every_days: Option<String>,
    pub releases_on_pay_day: bool,
    pub last_file: Option<NaiveDate>,
    pub next_due: Option<NaiveDate>,
}

impl SourceRow {
    pub(super) fn facts(&self) -> Phrase {
        let own = [&self.employer, &self.currency].into_iter().flatten().map(Phrase::verbatim);
        let last = self.last_file.map(|day| t::last_file_on(date(day)));
        let due = self.next_due.map(|day| t::next_due_on(date(day)));
        Phrase::joined([kind_words(&self.kind)].into_iter().chain(own).chain(last).chain(due), " · ")
    }
}

/// One thing that a source remembers.
#[derive(Serialize, Deserialize)]
pub struct Remembered {
    pub about: About,
    pub subject: String,
    pub answer: String,
}

/// Of a person, or of an absence.
pub fn status_words(answer: &str) -> Phrase {
    match answer {
        "left" => t::they_have_left(),
        "approved" => t::status_approved(),
        "requested" => t::absence_requested(),
        "cancelled" => t::absence_cancelled(),
        _ => t::they_work_here(),
    }
}

impl Remembered {
    fn topic(&self) -> String {
        self.about.of(&self.subject).to_string()
    }

    fn words(&self, kind: &str) -> Phrase {
        let Self { about, subject, answer } = self;
        let is_yes = answer == "yes";
        match about {
            About::Column | About::Line => t::remembered(subject, column_words(kind, answer)),
            About::Field => t::remembered(answer, t::employee_id()),
            About::Status => t::remembered(subject, status_words(answer)),
            About::Balance if answer == "no" => t::remembered(subject, t::draws_on_no_balance()),
            About::PastLastDay => t::remembered_last_day(subject, answer),
            About::Sheet => t::remembered(t::sheet(), answer),
            About::DateOrder => {
                t::remembered(t::option_dates(), if answer == "dmy" { t::day_first() } else { t::month_first() })
            }
            About::DecimalMark => t::remembered(
                t::option_decimals(),
                if answer == "comma" { t::decimal_comma() } else { t::decimal_point() },
            ),
            About::Unit => {
                t::remembered(t::meaning_unit(), if answer == "hours" { t::in_hours() } else { t::in_days() })
            }
            About::PayDate => t::remembered_period_end(),
            About::Numbering => {
                t::remembered(t::employee_id(), if is_yes { t::payroll_numbers() } else { t::employee_ids() })
            }
            About::Continuation | About::Summaries | About::Signs | About::Rounding | About::Bookings => {
                let question = match about {
                    About::Continuation => t::ask_continuation(),
                    About::Summaries => t::remembered_summaries(),
                    About::Bookings => t::ask_bookings(),
                    About::Signs => t::remembered_signs(),
                    _ => t::remembered_rounding(),
                };
                Phrase::joined([question, if is_yes { t::answer_yes() } else { t::answer_no() }], " ")
            }
            _ => t::remembered(subject, answer),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SourceDetail {
    pub row: SourceRow,
    pub answers: Vec<Remembered>,
}

#[derive(Template)]
#[template(path = "pages/source.html")]
pub struct SourcePage {
    pub frame: Frame,
    pub source: SourceDetail,
    pub error: Option<Phrase>,
}
