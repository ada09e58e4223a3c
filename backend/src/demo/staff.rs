use chrono::{Datelike, Days, Months, NaiveDate};

use crate::spelling;

pub struct Member {
    pub number: u32,
    pub salary: i64,
    pub hired: NaiveDate,
    cells: Vec<&'static str>,
}

pub fn id(number: u32) -> String {
    format!("E{}", 1000 + number)
}

pub fn all(today: NaiveDate) -> impl Iterator<Item = Member> {
    (1..).zip(include_str!("staff.csv").lines().skip(1)).map(move |(number, line)| {
        let cells: Vec<_> = line.split(',').collect();
        let month = today - Months::new(cells[6].parse().unwrap_or(0));
        let first = month - Days::new(month.day0().into());
        let first_monday = first + Days::new((7 - u64::from(first.weekday().num_days_from_monday())) % 7);
        Member { number, salary: cells[5].parse().unwrap_or(0), hired: first_monday, cells }
    })
}

pub fn csv(today: NaiveDate) -> String {
    let header = "Employee ID,Name,Email,Job Title,Department,Manager ID,Hire Date,Country,Currency,Location,\
        Cost Center,Phone,Home Address,Emergency Contact,Emergency Contact Relationship,Emergency Contact Phone\n";
    let row = |Member { number, hired, cells, .. }: Member| {
        let name = cells[0];
        let title = cells[1];
        let department = cells[2];
        let location = cells[4];
        let manager = cells[3].parse().map(id).unwrap_or_default();
        let mailbox = spelling::words(name).replace(' ', ".");
        let family_name = name.rsplit(' ').next().unwrap_or(name);
        let center = department[..3].to_uppercase();
        format!(
            "{},{name},{mailbox}@larkspur.example,{title},{department},{manager},{hired},US,USD,{location},{center}-100,+1 312 555 01{number:02},\
             \"{} Example Lane, Springfield\",Robin {family_name},Partner,+1 312 555 01{}\n",
            id(number),
            number * 2,
            number + 50,
        )
    };
    all(today).map(row).fold(header.to_owned(), |csv, row| csv + &row)
}

pub fn leave_csv(today: NaiveDate) -> String {
    let expiry = format!("{}-03-31", (today + Months::new(9)).year());
    let rows = all(today).map(|Member { number, .. }| {
        let id = id(number);
        format!(
            "{id},Paid time off,{}.5,days,{},{expiry}\n{id},Sick leave,{},days,,\n{id},Volunteering,{},hours,,\n",
            7 + number % 11,
            1 + number % 5,
            3 + number % 4,
            8 * (1 + number % 2)
        )
    });
    rows.fold("Employee ID,Leave Type,Balance,Unit,Carried Over,Expires On\n".to_owned(), |csv, row| csv + &row)
}
