//! Reads one employee's record from a row. A column that the file lacks leaves its field as it is, and an empty
//! cell clears it.

use chrono::{DateTime, Datelike, Days, Months, NaiveDate, Utc};
use portal_config::TimeZone;
use portal_frontend::{Phrase, words as t};
use portal_model::{Currency, EmergencyContact, EmployeeId, Labelled, Standing};

use super::status::Statuses;
use crate::{
    import::{
        Job, Report,
        cells::{self, Dates, RowReader},
        file::Row,
        report::quoted,
        roster::PersonColumns,
        table::{IGNORE, Table},
    },
    people::{Employee, store::email_key},
    spelling,
};

/// A leaver's hire date that moves to within this time is a new employment, and an older one is a correction.
const RECENT: Days = Days::new(92);
/// A last day longer ago than this is a contract's future end, written with a two-digit year.
const OLDEST_LEAVING_YEARS: i32 = 70;

pub struct Records<'a> {
    table: &'a Table,
    person: PersonColumns,
    hired: Dates<'a>,
    rehired: Dates<'a>,
    ended: Dates<'a>,
    now: DateTime<Utc>,
    zone: TimeZone,
    pub statuses: Statuses<'a>,
}

impl<'a> Records<'a> {
    pub fn new(job: &Job, table: &'a Table, rows: &[Row<'a>], report: &mut Report) -> Self {
        let actor = job.import.actor;
        let stated = table.field("country").map(|column| table.values(column)).unwrap_or_default();
        let stored = job.everyone.iter().filter_map(|it| it.country.as_deref());
        let countries: Vec<_> =
            stated.into_iter().filter_map(|text| -> Option<&str> { spelling::country(text) }).chain(stored).collect();
        let fields = ["hire_date", "rehire_date", "end_date"];
        let [hired, rehired, ended] = Dates::of_fields(fields, table, rows, actor.today, &countries, report);
        Self {
            table,
            person: PersonColumns::of(table),
            hired,
            rehired,
            ended,
            now: actor.now,
            zone: job.import.portal.settings.time_zone.clone(),
            statuses: Statuses::settle(table, report),
        }
    }

    pub fn today_of(&self, employee: &Employee) -> NaiveDate {
        self.zone.or_own(employee.time_zone.as_deref()).date_at(self.now)
    }

    pub fn read(&self, reader: &mut RowReader, id: &str, known: Option<&Employee>) -> Employee {
        let mut employee =
            known.cloned().unwrap_or_else(|| Employee { id: EmployeeId::new(id), ..Employee::default() });
        let name = self.person.name(reader.row);
        let personal_before = employee.personal.clone();
        employee.name = reader.required(self.person.name_column(), |_| cells::text(&name)).unwrap_or_default();
        self.read_details(reader, &mut employee);
        self.read_emergency_contact(reader, &mut employee);
        self.read_employment(reader, &mut employee);
        employee.catch_up(&personal_before);
        employee
    }

    fn update<T>(
        &self,
        reader: &mut RowReader,
        field: &str,
        slot: &mut Option<T>,
        read: impl FnOnce(&str) -> Result<Option<T>, Phrase>,
    ) {
        if let column @ Some(_) = self.table.field(field) {
            *slot = reader.optional(column, read);
        }
    }

    fn read_details(&self, reader: &mut RowReader, employee: &mut Employee) {
        self.update(reader, "email", &mut employee.email, read_email);
        self.update(reader, "country", &mut employee.country, |text| {
            coded(text, spelling::country(text).map(String::from), t::not_a_country)
        });
        self.update(reader, "currency", &mut employee.currency, |text| {
            coded(text, Currency::typed(text), t::not_a_currency)
        });
        self.update(reader, "time_zone", &mut employee.time_zone, read_time_zone);
        self.update(reader, "language", &mut employee.language, read_language);
        for (field, slot) in [
            ("job_title", &mut employee.job_title),
            ("department", &mut employee.department),
            ("location", &mut employee.location),
            ("region", &mut employee.region),
            ("cost_center", &mut employee.cost_center),
            ("preferred_name", &mut employee.personal.preferred_name),
            ("phone", &mut employee.personal.phone),
            ("employer", &mut employee.employer),
        ] {
            self.update(reader, field, slot, cells::text);
        }
        self.update(reader, "payroll_number", &mut employee.payroll_number, |text| cells::text(cells::id(text)?));
        let row = reader.row;
        self.update(reader, "address", &mut employee.personal.address, |street| {
            cells::text(&address(street, self.table.all("address_part").map(|column| row.cell(column))))
        });
        self.read_personal_email(reader, employee);
        self.read_private_fields(reader, employee);
    }

    /// A cell that is no address counts as empty, since it must not hold up a file that also names leavers.
    fn read_personal_email(&self, reader: &mut RowReader, employee: &mut Employee) {
        let before = employee.imported_personal_email.clone();
        let read = |text: &str| Ok(read_email(text).unwrap_or_default());
        self.update(reader, "personal_email", &mut employee.imported_personal_email, read);
        let imported = &employee.imported_personal_email;
        let is_own = employee.personal_email.as_deref().map(email_key) != before.as_deref().map(email_key);
        if imported.as_deref().map(email_key) != before.as_deref().map(email_key) && (imported.is_some() || !is_own) {
            employee.personal_email.clone_from(imported);
        }
    }

    /// A column that somebody has chosen to leave out takes its field away.
    fn read_private_fields(&self, reader: &mut RowReader, employee: &mut Employee) {
        let mut fields = employee.private_fields.take().unwrap_or_default();
        for at in self.table.all("private").chain(self.table.all(IGNORE)) {
            let column = &self.table.columns()[at];
            let value = reader.optional(Some(at).filter(|_| column.target != Some(IGNORE)), cells::text);
            let stored = fields.iter().position(|field| field.label.eq_ignore_ascii_case(&column.header));
            match (stored, value) {
                (Some(stored), Some(value)) => fields[stored].value = value,
                (Some(stored), None) => _ = fields.remove(stored),
                (None, value) => fields.extend(value.map(|value| Labelled { label: column.header.clone(), value })),
            }
        }
        employee.private_fields = Some(fields).filter(|fields| !fields.is_empty());
    }

    /// A file has room for one contact. What it has no column for stays only with a contact of the same name.
    fn read_emergency_contact(&self, reader: &mut RowReader, employee: &mut Employee) {
        let contacts = &employee.personal.emergency_contacts;
        let mut name = contacts.first().map(|it| it.name.clone());
        self.update(reader, "emergency_name", &mut name, cells::text);
        let namesake = name.as_ref().and_then(|name| {
            contacts.iter().cloned().chain(employee.details().emergency_contacts).find(|it| it.name == *name)
        });
        let (mut relation, mut phone) = namesake.map_or((None, None), |it| (it.relation, it.phone));
        self.update(reader, "emergency_relation", &mut relation, cells::text);
        self.update(reader, "emergency_phone", &mut phone, cells::text);
        employee.personal.emergency_contacts =
            Vec::from_iter(name.map(|name| EmergencyContact { name, relation, phone }));
    }

    /// A fault in these cells says nothing of who has left, while one in another cell does not matter to it.
    fn read_employment(&self, reader: &mut RowReader, employee: &mut Employee) {
        let is_rest_sound = std::mem::replace(&mut reader.is_sound, true);
        let (stored_start, stored_last_day) = (employee.starts_on, employee.leaves_on);
        let mut rehired = employee.starts_on.filter(|first| Some(*first) != employee.hire_date);
        self.update(reader, "hire_date", &mut employee.hire_date, |text| self.hired.read(text));
        self.update(reader, "rehire_date", &mut rehired, |text| self.rehired.read(text));
        if self.table.field("end_date").is_some() {
            let days =
                self.table.all("end_date").filter_map(|at| reader.optional(Some(at), |text| self.read_last_day(text)));
            employee.leaves_on = days.max();
        }
        employee.starts_on = employee.hire_date.max(rehired);
        let is_employed = self.statuses.of(reader.row);
        // Being listed is not enough to bring a leaver back, since many reports list everyone who ever worked here.
        let starts_again = employee.starts_on > stored_start
            && employee.starts_on > stored_last_day.or(Some(self.today_of(employee) - RECENT));
        let may_be_back = is_employed.is_some()
            || (stored_last_day.is_some() && employee.leaves_on != stored_last_day)
            || starts_again;
        if reader.is_sound {
            employee.standing = match (is_employed, employee.standing) {
                (Some(false), _) => Standing::Left,
                (_, Standing::Left) if may_be_back => Standing::Returning,
                (_, standing) => standing,
            };
            employee.standing = employee.standing_on(self.today_of(employee));
        }
        reader.is_sound &= is_rest_sound;
    }

    fn read_last_day(&self, text: &str) -> Result<Option<NaiveDate>, Phrase> {
        let is_misread = |day: NaiveDate| day.year() < self.now.year() - OLDEST_LEAVING_YEARS;
        Ok(self.ended.read(text)?.map(|day| if is_misread(day) { day + Months::new(1200) } else { day }))
    }
}

/// On one line, as `Hauptstraße 5, 10115 Berlin` or `1 Main St, Dayton, OH 45402`.
fn address<'a>(street: &str, parts: impl Iterator<Item = &'a str>) -> String {
    let has_digit = |part: &str| part.contains(|letter: char| letter.is_ascii_digit());
    let parts: Vec<_> =
        parts.filter(|part| !spelling::is_placeholder(part) && !street.contains(&format!(", {part}"))).collect();
    let is_code = |at: usize| parts[at].starts_with(|letter: char| letter.is_ascii_digit()) && !parts[at].contains(' ');
    let is_house_number = |at: usize| at == 0 && is_code(at) && parts[at].len() < 4 && !has_digit(street);
    let mut address = street.to_owned();
    for (at, part) in parts.iter().enumerate().filter(|_| !street.is_empty()) {
        let is_last_code = at + 1 == parts.len() && at > 0 && has_digit(part);
        let follows_postcode = at > 0 && is_code(at - 1) && !is_house_number(at - 1);
        address.extend([if is_house_number(at) || is_last_code || follows_postcode { " " } else { ", " }, part]);
    }
    address
}

/// An unknown zone is no fault, since it must not hold up a file that also names leavers.
fn read_time_zone(text: &str) -> Result<Option<String>, Phrase> {
    Ok(text.parse::<TimeZone>().ok().and_then(|zone| zone.name().map(String::from)))
}

/// A language that the portal does not speak is no fault. That person reads English.
fn read_language(text: &str) -> Result<Option<String>, Phrase> {
    let first_word = spelling::words(text).split(' ').next().unwrap_or_default().to_owned();
    Ok(match first_word.as_str() {
        "german" | "deutsch" | "deu" | "ger" => Some("de".into()),
        "english" | "englisch" | "eng" => Some("en".into()),
        code if code.len() == 2 && !spelling::is_placeholder(text) => Some(first_word),
        _ => None,
    })
}

fn coded<T>(text: &str, code: Option<T>, fault: fn(String) -> Phrase) -> Result<Option<T>, Phrase> {
    if spelling::is_placeholder(text) || code.is_some() { Ok(code) } else { Err(fault(quoted(text))) }
}

fn read_email(text: &str) -> Result<Option<String>, Phrase> {
    if spelling::is_placeholder(text) {
        return Ok(None);
    }
    if spelling::is_email(text) { cells::text(text) } else { Err(t::not_an_email(quoted(text))) }
}
