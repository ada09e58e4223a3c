//! Reads one employee's record from a row. A column that the file lacks leaves its field as it is, and an empty
//! cell clears it.

use chrono::{DateTime, Datelike, Months, NaiveDate, Utc};
use portal_config::TimeZone;
use portal_model::{Currency, EmergencyContact, EmployeeId, Standing};

use crate::{
    import::{
        Import, Report,
        cells::{self, Dates, RowReader},
        report::quoted,
        roster::PersonColumns,
        sheet::Row,
        table::Table,
    },
    people::Employee,
    spelling,
};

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
    /// Whether the file can say who is active: by a column, or by listing all of the staff.
    gives_status: bool,
}

impl<'a> Records<'a> {
    pub fn new(import: &Import, table: &'a Table, rows: &[Row<'a>], report: &mut Report) -> Self {
        let (today, end_date) = (import.actor.today, table.field("end_date"));
        let columns = [table.field("hire_date"), table.field("rehire_date"), end_date];
        let [hired, rehired, ended] = Dates::of_columns(columns, table, rows, today, report);
        let gives_status = !import.options.partial || table.field("status").or(end_date).is_some();
        Self {
            table,
            person: PersonColumns::of(table),
            hired,
            rehired,
            ended,
            now: import.actor.now,
            zone: import.portal.settings.time_zone.clone(),
            gives_status,
        }
    }

    pub fn read(&self, reader: &mut RowReader, id: &str, known: Option<&Employee>) -> Employee {
        let mut employee =
            known.cloned().unwrap_or_else(|| Employee { id: EmployeeId::new(id), ..Employee::default() });
        let (name, personal_before) = (self.person.name(reader.row), employee.personal.clone());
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
        read: impl FnOnce(&str) -> Result<Option<T>, String>,
    ) {
        if let column @ Some(_) = self.table.field(field) {
            *slot = reader.optional(column, read);
        }
    }

    fn read_details(&self, reader: &mut RowReader, employee: &mut Employee) {
        self.update(reader, "email", &mut employee.email, read_email);
        self.update(reader, "country", &mut employee.country, |text| {
            coded(text, spelling::country(text).map(String::from), "a country. Use its two-letter code")
        });
        self.update(reader, "currency", &mut employee.currency, |text| {
            coded(text, Currency::typed(text), "a currency code")
        });
        self.update(reader, "time_zone", &mut employee.time_zone, read_time_zone);
        self.update(reader, "language", &mut employee.language, read_language);
        for (field, slot) in [
            ("job_title", &mut employee.job_title),
            ("department", &mut employee.department),
            ("location", &mut employee.location),
            ("cost_center", &mut employee.cost_center),
            ("preferred_name", &mut employee.personal.preferred_name),
            ("phone", &mut employee.personal.phone),
            ("address", &mut employee.personal.address),
        ] {
            self.update(reader, field, slot, cells::text);
        }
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
        let stored_last_day = employee.leaves_on;
        let mut rehired = employee.starts_on.filter(|first| Some(*first) != employee.hire_date);
        self.update(reader, "hire_date", &mut employee.hire_date, |text| self.hired.read(text));
        self.update(reader, "rehire_date", &mut rehired, |text| self.rehired.read(text));
        self.update(reader, "end_date", &mut employee.leaves_on, |text| self.read_last_day(text));
        employee.starts_on = employee.hire_date.max(rehired);
        let is_employed = reader.optional(self.table.field("status"), read_status);
        let today = self.zone.or_own(employee.time_zone.as_deref()).date_at(self.now);
        // The status outranks a past last day that is news, since systems keep one from an earlier employment.
        if is_employed == Some(true) && employee.leaves_on != stored_last_day {
            employee.leaves_on.take_if(|last| *last < today);
        }
        if reader.is_sound {
            employee.standing = match (is_employed, employee.standing) {
                (Some(false), _) => Standing::Left,
                (_, Standing::Left) if self.gives_status => Standing::Returning,
                (_, standing) => standing,
            };
            employee.standing = employee.standing_on(today);
        }
        reader.is_sound &= is_rest_sound;
    }

    fn read_last_day(&self, text: &str) -> Result<Option<NaiveDate>, String> {
        let is_misread = |day: NaiveDate| day.year() < self.now.year() - OLDEST_LEAVING_YEARS;
        Ok(self.ended.read(text)?.map(|day| if is_misread(day) { day + Months::new(1200) } else { day }))
    }

    /// Whether the row, taken alone, would have made this leaver active.
    pub fn is_overruled_by_last_day(&self, row: Row, employee: &Employee) -> bool {
        let is_employed = read_status(cells::cell(row, self.table.field("status"))).ok().flatten();
        employee.standing == Standing::Left
            && is_employed.unwrap_or(self.gives_status && self.table.field("end_date").is_none())
    }
}

fn read_time_zone(text: &str) -> Result<Option<String>, String> {
    let zone = text.parse::<TimeZone>().ok();
    coded(text, zone.as_ref().and_then(TimeZone::name).map(String::from), "an IANA time zone, such as Europe/Berlin")
}

/// A language that the portal does not speak is no fault. That person reads English.
fn read_language(text: &str) -> Result<Option<String>, String> {
    let first_word = spelling::words(text).split(' ').next().unwrap_or_default().to_owned();
    Ok(match first_word.as_str() {
        "german" | "deutsch" | "deu" | "ger" => Some("de".into()),
        "english" | "englisch" | "eng" => Some("en".into()),
        code if code.len() == 2 && !spelling::is_placeholder(text) => Some(first_word),
        _ => None,
    })
}

fn coded<T>(text: &str, code: Option<T>, what: &str) -> Result<Option<T>, String> {
    if spelling::is_placeholder(text) || code.is_some() {
        Ok(code)
    } else {
        Err(format!("{} is not {what}.", quoted(text)))
    }
}

fn read_email(text: &str) -> Result<Option<String>, String> {
    if spelling::is_placeholder(text) {
        return Ok(None);
    }
    let is_address = text
        .split_once('@')
        .is_some_and(|(user, domain)| !user.is_empty() && !domain.is_empty() && !domain.contains('@'));
    if is_address && !text.contains([' ', ',', ';', '<']) {
        cells::text(text)
    } else {
        Err(format!("{} is not one email address.", quoted(text)))
    }
}

fn read_status(text: &str) -> Result<Option<bool>, String> {
    let active = "active a true yes y 1 enabled current employed fulltime parttime leave onleave leaveofabsence l \
        probation onboarding aktiv wahr ja";
    let inactive = "inactive i false no n 0 disabled suspended terminated t left former retired deceased archived \
        inaktiv ausgetreten falsch nein";
    // A reason may follow, as in `Active - Paid Leave` or `Terminated (Voluntary)`.
    let key = spelling::key(text.split_once(" - ").or(text.split_once(" (")).map_or(text, |(status, _)| status));
    let is_in = |words: &str| words.split(' ').any(|word| word == key);
    match text {
        "" => Ok(None),
        _ if is_in(active) => Ok(Some(true)),
        _ if is_in(inactive) => Ok(Some(false)),
        _ => Err(format!("{} is neither active nor inactive.", quoted(text))),
    }
}
