//! The admin page's view of one import: its questions, its first rows, and what it would change.

use askama::Template;
use chrono::NaiveDate;
use mcp_app_words::Phrase;
use portal_model::{About, EmployeeId, Money};

use super::{Choice, Question};
use crate::{Worded, spelling, views::Payslip, words as t};

#[derive(Clone, Default)]
pub struct PreviewColumn {
    pub name: String,
    pub meaning: &'static str,
    /// Empty if it cannot be changed.
    pub choices: Vec<Choice>,
    /// Stands in place of the meaning.
    pub remark: Option<Phrase>,
    /// `None` if this reader may not see them.
    pub cells: Option<Vec<String>>,
}

#[derive(Clone)]
pub struct Listing {
    pub heading: Phrase,
    pub entries: Vec<ListedPerson>,
}

#[derive(Clone)]
pub struct ListedPerson {
    pub id: EmployeeId,
    pub name: String,
    pub remark: Option<Phrase>,
}

impl Worded for ListedPerson {
    fn words(&self) -> Phrase {
        let person = Phrase::verbatim(format!("{} {}", self.id, self.name));
        self.remark.as_ref().map_or(person.clone(), |remark| t::id_with_facts(person, remark))
    }
}

/// For one pay date and currency of a file.
#[derive(Clone)]
pub struct ControlTotals {
    pub pay_date: NaiveDate,
    pub payslips: usize,
    pub net: Money,
    pub sums: Vec<(Phrase, Money)>,
}

impl Worded for ControlTotals {
    fn words(&self) -> Phrase {
        let sums = self.sums.iter().map(|(label, sum)| Phrase::joined([label.clone(), spelling::sum(sum)], " "));
        t::in_this_file(
            spelling::date(self.pay_date),
            t::run_totals(self.payslips, spelling::sum(self.net)),
            Phrase::joined(sums, ", "),
        )
    }
}

#[derive(Clone)]
pub struct SamplePayslip {
    pub owner: String,
    pub slip: Payslip,
}

/// What the reader can do next.
#[derive(PartialEq)]
pub enum Stage {
    /// The file is faulty, or a question has no answer and no proposal.
    Blocked,
    Ready,
    Done,
}

#[derive(Template)]
#[template(path = "pages/import-report.html")]
pub struct ImportReport {
    pub file_name: String,
    pub kind: Option<&'static str>,
    /// The kinds that the reader may import.
    pub kinds: Vec<&'static str>,
    pub stage: Stage,
    /// It was to be applied, and has changed since it was shown.
    pub is_stale: bool,
    pub has_changes: bool,
    pub verdict: Phrase,
    pub plan: String,
    pub problems: Vec<Phrase>,
    pub questions: Vec<Question>,
    pub columns: Vec<PreviewColumn>,
    pub listings: Vec<Listing>,
    pub summary: Vec<Phrase>,
    pub totals: Vec<ControlTotals>,
    pub notes: Vec<Phrase>,
    pub payslip: Option<SamplePayslip>,
    /// Whether it makes drafts, and whether any of those has a pay date that is still to come.
    pub can_release: bool,
    pub can_schedule: bool,
}

/// Such a question stands among the settings, unless it needs an answer.
fn is_setting(question: &Question) -> bool {
    let settings = [About::Sheet, About::Source, About::Currency, About::RunKind, About::Employer, About::PayDays];
    !question.is_required && settings.contains(&question.topic.about)
}

fn is_settled_line(question: &Question) -> bool {
    !question.is_required && question.topic.about == About::Line
}

impl ImportReport {
    /// Each with its position, which makes the ids of its controls.
    fn those(&self, test: impl Fn(&Question) -> bool) -> Vec<(usize, &Question)> {
        self.questions.iter().enumerate().filter(|(_, question)| test(question)).collect()
    }

    fn asked(&self) -> Vec<(usize, &Question)> {
        self.those(|question| !is_setting(question) && !is_settled_line(question))
    }

    fn settings(&self) -> Vec<(usize, &Question)> {
        self.those(is_setting)
    }

    fn settled_lines(&self) -> Vec<(usize, &Question)> {
        self.those(is_settled_line)
    }

    fn is_asked(&self, column: &PreviewColumn) -> bool {
        self.questions.iter().any(|it| it.is_open() && it.topic == About::Column.of(&column.name))
    }

    fn rows(&self) -> usize {
        self.columns.iter().filter_map(|column| Some(column.cells.as_ref()?.len())).max().unwrap_or(0)
    }

    fn consequence(&self) -> Phrase {
        let open = || self.questions.iter().filter(|it| it.is_open());
        match self.stage {
            Stage::Blocked if open().any(|it| it.proposal.is_none()) => t::answer_to_go_on(),
            Stage::Blocked if self.kind.is_none() && self.problems.is_empty() => t::choose_what_it_holds(),
            Stage::Blocked => t::mend_to_go_on(),
            _ => {
                let proposals = (open().count() > 0).then(|| t::takes_proposals(open().count()));
                let effect = match () {
                    () if self.can_release => t::releasing_shows_pay(),
                    () if self.has_changes => t::nothing_changed_yet(),
                    () => t::all_here_already(),
                };
                Phrase::joined(proposals.into_iter().chain([effect]), " ")
            }
        }
    }
}

impl Question {
    fn is(&self, choice: &Choice) -> bool {
        self.value() == Some(&choice.value)
    }

    fn has_choice(&self) -> bool {
        self.choices.iter().any(|choice| self.is(choice))
    }

    fn typed(&self) -> &str {
        self.value().filter(|_| !self.has_choice()).unwrap_or_default()
    }

    /// A setting's short name.
    fn label(&self) -> Phrase {
        match self.topic.about {
            About::Sheet => t::sheet(),
            About::Source => t::source_label(),
            About::RunKind => t::kind_of_pay(),
            _ => Phrase::verbatim(&self.topic.subject),
        }
    }
}

pub fn kind_words(kind: &str) -> Phrase {
    match kind {
        "people" => t::holds_people(),
        "leave" => t::holds_leave(),
        "absences" => t::absences(),
        "policies" => t::policies(),
        "rates" => t::holds_rates(),
        "documents" => t::documents(),
        _ => t::pay(),
    }
}

/// In a people file, `employer` is a company's name and no cost.
pub fn column_words(kind: &str, meaning: &str) -> Phrase {
    if (kind, meaning) == ("people", "employer") { t::employer() } else { meaning_words(meaning) }
}

/// What a column or a line can be, by the name that a mapping file gives it.
pub fn meaning_words(meaning: &str) -> Phrase {
    match meaning {
        "ignore" => t::not_imported(),
        "employee_id" => t::employee_id(),
        "email" => t::email(),
        "personal_email" => t::personal_email(),
        "phone" => t::phone(),
        "location" => t::location(),
        "cost_center" => t::cost_center(),
        "preferred_name" => t::preferred_name(),
        "address" => t::home_address(),
        "emergency_name" => t::emergency_contact(),
        "gross" => t::gross_pay(),
        "net" => t::net_pay(),
        "paid" => t::total_paid(),
        "year_to_date" => t::year_to_date(),
        "pay_date" => t::option_pay_date(),
        "currency" => t::option_currency(),
        "earning" => t::meaning_earning(),
        "tax" => t::meaning_tax(),
        "deduction" => t::meaning_deduction(),
        "reimbursement" => t::meaning_reimbursement(),
        "non-cash" => t::meaning_non_cash(),
        "employer" => t::meaning_employer(),
        "private" => t::meaning_private(),
        "name" => t::meaning_name(),
        "first_name" => t::meaning_first_name(),
        "last_name" => t::meaning_last_name(),
        "job_title" => t::meaning_job_title(),
        "department" => t::meaning_department(),
        "manager" => t::meaning_manager(),
        "manager_id" => t::meaning_manager_id(),
        "hire_date" => t::meaning_hire_date(),
        "rehire_date" => t::meaning_rehire_date(),
        "end_date" => t::meaning_end_date(),
        "status" => t::meaning_status(),
        "has_left" => t::meaning_has_left(),
        "primary_position" => t::meaning_primary_position(),
        "payroll_number" => t::meaning_payroll_number(),
        "country" => t::meaning_country(),
        "time_zone" => t::meaning_time_zone(),
        "language" => t::meaning_language(),
        "address_part" => t::meaning_address_part(),
        "emergency_relation" => t::meaning_emergency_relation(),
        "emergency_phone" => t::meaning_emergency_phone(),
        "leave_type" => t::meaning_leave_type(),
        "balance" => t::meaning_balance(),
        "balance_of_type" => t::meaning_balance_of_type(),
        "amount_taken_off" => t::meaning_amount_taken_off(),
        "all_earnings" => t::meaning_all_earnings(),
        "all_deductions" => t::meaning_all_deductions(),
        "region" => t::region(),
        "used" => t::leave_used(),
        "booked" => t::leave_booked(),
        "carried_over" => t::leave_carried_over(),
        "expiring" => t::leave_expiring(),
        "expires_on" => t::leave_expires_on(),
        "first_day" => t::first_day(),
        "last_day" => t::last_day(),
        "length" => t::meaning_length(),
        "approval" => t::meaning_approval(),
        "unit" => t::meaning_unit(),
        "as_of" => t::meaning_as_of(),
        "period" => t::meaning_period(),
        "period_start" => t::meaning_period_start(),
        "period_end" => t::meaning_period_end(),
        "month" => t::meaning_month(),
        "year" => t::meaning_year(),
        "kind" => t::meaning_kind(),
        "description" => t::meaning_description(),
        "amount" => t::meaning_amount(),
        "hours" => t::meaning_hours(),
        "rate" => t::meaning_rate(),
        "tax_code" => t::meaning_tax_code(),
        "state" => t::meaning_state(),
        "destination" => t::meaning_destination(),
        "county" => t::meaning_county(),
        "season_begin" => t::meaning_season_begin(),
        "season_end" => t::meaning_season_end(),
        "lodging" => t::meaning_lodging(),
        "meals" => t::meaning_meals(),
        "effective_date" => t::meaning_effective_date(),
        other => Phrase::verbatim(other),
    }
}
