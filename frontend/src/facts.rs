//! Words for the model's facts.

use mcp_app_words::{Phrase, Spelling};
use portal_model::*;
use rust_decimal::Decimal;

use crate::{
    spelling::{day, number, sum},
    words as t,
};

pub trait Worded {
    fn words(&self) -> Phrase;
}

macro_rules! words_for {
    ($($type:ty { $($variant:ident => $message:ident),+ $(,)? })+) => {$(
        impl Worded for $type {
            fn words(&self) -> Phrase {
                match self {
                    $(Self::$variant => t::$message()),+
                }
            }
        }
    )+};
}

words_for! {
    Matter {
        PayrollQuery => matter_payroll_query, BankDetails => matter_bank_details, TaxWithholding => matter_tax_withholding,
        Benefits => matter_benefits, BookingLeave => matter_booking_leave, ConfidentialSupport => matter_confidential_support,
        ItSupport => matter_it_support, AnythingElse => matter_anything_else,
    }
    FeedFault {
        Unreachable => fault_unreachable, TimedOut => fault_timed_out, Refused => fault_refused, Throttled => fault_throttled,
        Failed => fault_failed, TooLarge => fault_too_large, NoRows => fault_no_rows, Loops => fault_loops,
        Incomplete => fault_incomplete, OtherSite => fault_other_site, Unreadable => fault_unreadable,
    }
    RecordKind {
        Pay => records_pay, Claims => records_claims, Absences => records_absences, Trail => audit_trail, Leavers => records_leavers,
    }
    DayKind { Company => day_kind_company, Public => day_kind_public, Working => day_kind_working }
    Role { Payroll => role_payroll, Finance => role_finance, Admin => role_admin }
    RequestKind {
        Trip => kind_trip, Claim => kind_claim, ProfileChange => kind_profile_change,
        Letter => kind_letter, SalaryLetter => kind_salary_letter,
    }
    DocumentKind { Letter => kind_letter, Other => document, TaxForm => tax_form, Payslip => payslip }
    Status {
        Draft => status_draft, Submitted => status_submitted, Returned => status_returned, Approved => status_approved,
        Rejected => status_rejected, Withdrawn => status_withdrawn, Exported => status_exported, Paid => status_paid,
    }
    Detail {
        PreferredName => preferred_name, Phone => phone, Address => address, EmergencyContacts => emergency_contacts,
    }
    LineKind {
        Earning => earnings, NonCash => non_cash_earnings, Tax => taxes, Deduction => deductions,
        Reimbursement => reimbursements, Employer => paid_by_employer,
    }
    RunStatus { Draft => status_draft, Released => run_released, Superseded => run_superseded, Withdrawn => status_withdrawn }
    LedgerFormat {
        Csv => format_journal, Datev => format_datev, Xero => format_xero, Quickbooks => format_quickbooks,
        Payroll => format_payroll, Receipts => format_receipts,
    }
    DayPart { DayTrip => day_trip, First => first_day, Full => full_day, Last => last_day }
    Meal { Breakfast => breakfast, Lunch => lunch, Dinner => dinner }
    MealSource { Employer => from_employer, Conference => from_conference, Hotel => from_hotel, Carrier => from_carrier }
}

/// A company's own category is shown as it is written, with `cost_center` as `Cost center`.
pub fn category(name: impl AsRef<str>) -> Phrase {
    match name.as_ref() {
        "airfare" => t::category_airfare(),
        "lodging" => t::category_lodging(),
        "meals" => t::category_meals(),
        "ground" => t::category_ground(),
        MILEAGE => t::category_mileage(),
        PER_DIEM => t::category_per_diem(),
        "other" => t::category_other(),
        own => {
            let mut letters = own.chars().map(|letter| if letter == '_' { ' ' } else { letter });
            Phrase::verbatim(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>())
        }
    }
}

/// The name that the company gave a scheme, or else that of a standard one.
pub fn scheme_name(id: &str, own_name: Option<&str>) -> Phrase {
    match (own_name, id) {
        (None, "us-gsa") => t::scheme_gsa(),
        (None, "us-gsa abroad") => t::scheme_state(),
        (None, "de") => t::scheme_german(),
        (None, "de abroad") => t::scheme_german_abroad(),
        (None, "hmrc") => t::scheme_hmrc(),
        (name, id) => Phrase::verbatim(name.unwrap_or(id)),
    }
}

pub fn mileage_scheme_name(id: impl AsRef<str>) -> Phrase {
    match id.as_ref() {
        "irs" => t::mileage_irs(),
        "hmrc" => t::mileage_hmrc(),
        "de" => t::mileage_german(),
        "de-motorcycle" => t::mileage_german_motorcycle(),
        own => Phrase::joined([t::category_mileage(), Phrase::verbatim(own)], ": "),
    }
}

impl Worded for CountryName {
    fn words(&self) -> Phrase {
        struct Spelt(CountryName);
        impl Spelling for Spelt {
            fn text(&self, locale: &str) -> String {
                self.0.german.as_ref().filter(|_| locale.starts_with("de")).unwrap_or(&self.0.english).clone()
            }
        }
        Phrase::spelt(Spelt(self.clone()))
    }
}

impl Worded for RatePlace {
    fn words(&self) -> Phrase {
        match self {
            Self::Domestic => t::domestic_rate(),
            Self::Listed { name } => name.words(),
            Self::General { country } => t::general_rate_of(country.words()),
            Self::StandIn { rate_of: Some(country) } => t::stand_in_rate_of(country.words()),
            Self::StandIn { rate_of: None } => t::rate_for_other_countries(),
            Self::InFlight { rate_of } => t::in_flight_rate_of(rate_of.words()),
        }
    }
}

impl Worded for Flag {
    fn words(&self) -> Phrase {
        match self {
            Self::OverLimit { line, limit, category: name } => t::flag_over_limit(line, sum(limit), category(name)),
            Self::ConvertedAllowance { line } => t::flag_converted_allowance(line),
            Self::MealWithPerDiem { line } => t::flag_meal_with_per_diem(line),
            Self::InFuture { line } => t::flag_in_future(line),
            Self::Late { line, days } => t::flag_late(line, days),
            Self::RepeatsClaim { line, claim } => t::flag_repeats_claim(line, claim.as_str()),
            Self::RepeatsLine { line, other } => t::flag_repeats_line(line, other),
            Self::OverLodgingCap { spent, cap } => t::flag_over_lodging_cap(sum(spent), sum(cap)),
            Self::NeedsReceipts { lines, attached } => {
                let need = t::lines_need_receipts(lines.len(), Phrase::joined(lines, ", "));
                if *attached == 0 { t::flag_needs_receipts(need) } else { t::flag_needs_more_receipts(need, attached) }
            }
            Self::SharedReceipt { claim } => t::flag_shared_receipt(claim.as_str()),
            Self::TripNotApproved { trip } => t::flag_trip_not_approved(trip.as_str()),
            Self::AwaitsRate { line } => t::flag_awaits_rate(line),
            Self::OtherCountrysScheme { line } => t::flag_other_countrys_scheme(line),
            Self::OffReferenceRate { line, percent: percent @ 0.. } => t::flag_above_reference(line, percent),
            Self::OffReferenceRate { line, percent } => t::flag_below_reference(line, percent.saturating_neg()),
            Self::RatesDisagree { line, other } => t::flag_rates_disagree(line, other),
            Self::PayslipTakenBack => t::flag_payslip_taken_back(),
            Self::PayslipPaysUnapproved => t::flag_payslip_pays_unapproved(),
            Self::PayslipPaysEarly => t::flag_payslip_pays_early(),
            Self::PayslipInOtherCurrency => t::flag_payslip_in_other_currency(),
            Self::PayslipPaysLess => t::flag_payslip_pays_less(),
            Self::PayslipPaysMore => t::flag_payslip_pays_more(),
        }
    }
}

impl Worded for String {
    fn words(&self) -> Phrase {
        Phrase::verbatim(self)
    }
}

impl Worded for Mentioned<String> {
    fn words(&self) -> Phrase {
        let (Self::Known(name) | Self::Named { name }) = self;
        name.words()
    }
}

impl<P: Worded> Worded for Holder<P> {
    fn words(&self) -> Phrase {
        match self {
            Self::Person(person) => person.words(),
            Self::Role(role) => role.words(),
            Self::Nobody => t::holder_nobody(),
        }
    }
}

impl Worded for Happening<String> {
    fn words(&self) -> Phrase {
        match self {
            Self::Drafted => t::event_drafted(),
            Self::Submitted => t::status_submitted(),
            Self::Withdrawn => t::status_withdrawn(),
            Self::Decided { decision, by, in_place_of } => {
                let by = in_place_of.as_ref().map_or_else(|| by.words(), |other| t::in_place_of(by, other.words()));
                match decision {
                    Decision::Approve => t::event_approved(by),
                    Decision::Return => t::event_returned(by),
                    Decision::Reject => t::event_rejected(by),
                }
            }
            Self::Moved { to } => t::event_moved(to.words()),
            Self::Batched { batch } => t::event_batched(batch.0),
            Self::Paid => t::status_paid(),
            Self::Flagged { flag } => flag.words(),
            Self::Reduced { line, by, to } if to.minor == 0 => t::event_line_refused(line, by),
            Self::Reduced { line, by, to } => t::event_line_reduced(line, sum(to), by),
            Self::TakenOutOfBatch { batch } => t::event_taken_out(batch.0),
            Self::Priced => t::event_priced(),
            Self::TookEffect => t::event_took_effect(),
            Self::Contested { field, was_replaced: true } => t::event_replaced(field.words()),
            Self::Contested { field, was_replaced: false } => t::event_kept(field.words()),
        }
    }
}

impl Worded for [Working] {
    fn words(&self) -> Phrase {
        let (places, sums): (Vec<_>, Vec<_>) = self.iter().partition(|it| matches!(it, Working::RatesOf { .. }));
        let sums = Phrase::joined(sums.into_iter().map(Working::words), " = ");
        Phrase::joined(places.into_iter().map(Working::words).chain([sums]), " · ")
    }
}

impl Worded for Working {
    fn words(&self) -> Phrase {
        match self {
            Self::Mileage { unit, stretches } => {
                let stretch = |(length, rate): &(Decimal, Decimal)| {
                    t::distance_at_rate(number(length), unit.name(), number(rate))
                };
                Phrase::joined(stretches.iter().map(stretch), " + ")
            }
            Self::PerDiem { times, days } => {
                let run = |(count, amount): &(usize, Decimal)| match count {
                    1 => number(amount),
                    _ => t::times(count, number(amount)),
                };
                let days = Phrase::joined(days.iter().map(run), " + ");
                let Some((left, back)) = times else { return days };
                t::left_and_back(left.format("%H:%M").to_string(), back.format("%H:%M").to_string(), days)
            }
            Self::RatesOf { places } => Phrase::joined(places.iter().map(RatePlace::words), " → "),
            Self::AwaitsRate(_) => t::awaits_rate(),
            Self::AtReferenceRate { foreign, day: rate_day, from, to } => {
                let amount = if *to == Decimal::ONE { sum(foreign) } else { t::times(sum(foreign), number(to)) };
                let amount = if *from == Decimal::ONE { amount } else { t::divided(amount, number(from)) };
                t::at_reference_rate(amount, day(rate_day))
            }
            Self::AsCharged { foreign } => t::as_charged(sum(foreign)),
            Self::TimesRate { foreign, rate } => t::times(sum(foreign), number(rate)),
            Self::DividedByRate { foreign, rate } => t::divided(sum(foreign), number(rate)),
        }
    }
}

impl Worded for DayWorking {
    fn words(&self) -> Phrase {
        let with_cents = |mut amount: Decimal| {
            amount.rescale(2);
            number(amount)
        };
        match self {
            Self::TooShort { hours } => t::day_too_short(hours),
            Self::ByHours { hours, is_past_evening: false } => t::day_by_hours(hours),
            Self::ByHours { hours, is_past_evening: true } => t::day_by_hours_past_evening(hours),
            Self::AllMealsProvided => t::day_all_meals_provided(),
            Self::CountedWithOtherDay => t::day_counted_with_other(),
            Self::Paid { part, base, meals, floor } => {
                let meal = |MealWorking { meal, source, deducted }: &MealWorking| {
                    let meal = match meal {
                        Meal::Breakfast => t::breakfast_in_sentence(),
                        Meal::Lunch => t::lunch_in_sentence(),
                        Meal::Dinner => t::dinner_in_sentence(),
                    };
                    match (deducted, source) {
                        (Some(amount), _) => t::less_meal(meal, with_cents(*amount)),
                        (None, MealSource::Employer) => t::employer_meal_kept(meal),
                        (None, MealSource::Conference) => t::conference_meal_kept(meal),
                        (None, MealSource::Hotel) => t::hotel_meal_kept(meal),
                        (None, MealSource::Carrier) => t::carrier_meal_kept(meal),
                    }
                };
                let base = Phrase::joined([part.words(), with_cents(*base)], " ");
                let floor = floor.map(|floor| t::but_at_least(with_cents(floor)));
                Phrase::joined([base].into_iter().chain(meals.iter().map(meal)).chain(floor), ", ")
            }
        }
    }
}

/// The title of a request to change these details.
impl Worded for [Detail] {
    fn words(&self) -> Phrase {
        let in_sentence = |detail: &Detail| match detail {
            Detail::PreferredName => t::preferred_name_in_sentence(),
            Detail::Phone => t::phone_in_sentence(),
            Detail::Address => t::address_in_sentence(),
            Detail::EmergencyContacts => t::emergency_contacts_in_sentence(),
        };
        t::change_of(Phrase::joined(self.iter().map(in_sentence), ", "))
    }
}

impl Worded for RunNote {
    fn words(&self) -> Phrase {
        match self {
            Self::NotTheirClaim { employee, claim } => t::run_names_other_claim(employee.as_str(), claim.as_str()),
            Self::Flagged { claim, flag } => Phrase::joined([Phrase::verbatim(claim), flag.words()], ": "),
            Self::AlsoInBatch { batch, claims } => t::run_overlaps_batch(batch.0, claims),
        }
    }
}

impl Worded for Audience {
    fn words(&self) -> Phrase {
        match (self.country.as_str(), self.employer.as_str()) {
            ("", "") => t::for_everyone(),
            (country, "") => t::for_country(country),
            ("", employer) => t::for_employer(employer),
            (country, employer) => t::for_employer_in(employer, country),
        }
    }
}
