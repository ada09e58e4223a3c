//! `import documents`: attaches the provider's own payslips and tax forms, by their file names.
//!
//! `00042_2027-01-29.pdf` is a payslip, `00042_2027-01-29_run7.pdf` one of two that day, and
//! `00042_2026_W-2.pdf` a tax form. A folder named for the employee can stand for the first part.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Context;
use chrono::{Datelike, NaiveDate};
use portal_config::mapping::PRESETS;
use portal_frontend::Phrase;
use portal_model::EmployeeId;

use super::{File, Import, Report, roster::Roster};
use crate::{
    db::Reader,
    documents::{
        FileType,
        store::{self, NewDocument, StoredContent},
    },
    payroll::runs,
    people, spelling,
};

const MOST_BYTES: usize = 10 << 20;
const BYTES_IN_ONE_COMMIT: usize = 4 << 20;
/// A server that waits for the write lock on SQLite tries again every 2 ms.
const PAUSE_FOR_OTHER_WRITERS: Duration = Duration::from_millis(5);
const NAMING: &str = "name it like ID_2027-01-29.pdf for a payslip, or ID_2026_W-2.pdf for a tax form.";

pub async fn import(import: &Import<'_>, folder: &Path, report: &mut Report) -> anyhow::Result<()> {
    let paths = files_in(folder, true).with_context(|| format!("cannot read the folder {}", folder.display()))?;
    let everyone = people::store::all(&import.portal.db).await?;
    let named: Vec<_> = {
        let roster = Roster::new(&everyone);
        paths.iter().map(|path| read_name(path.strip_prefix(folder).unwrap_or(path), &roster)).collect()
    };
    let (found, changed) = check(import, folder, paths.iter().zip(named), report).await?;
    if paths.is_empty() {
        report.stop(Phrase::verbatim("The folder has no files."));
    }
    report.summary.push(Phrase::verbatim(format!("Documents: {found}, of which new or changed: {}", changed.len())));
    report.has_changes = !changed.is_empty();
    if !report.has_changes || report.is_refused() || import.options.dry_run {
        return Ok(());
    }
    let contents = store_contents(import, &changed).await?;
    let tx = import.portal.begin(import.actor).await?;
    for ((_, document), content) in changed.iter().zip(&contents) {
        store::save(&tx, document, content).await?;
    }
    tx.audit("documents.import", &format!("{} documents", changed.len())).await?;
    tx.commit().await
}

/// Reads every file, with no lock held. Gives the number of sound ones, and those of them that are new or changed.
async fn check<'a>(
    import: &Import<'_>,
    folder: &Path,
    files: impl ExactSizeIterator<Item = (&'a PathBuf, Result<(EmployeeId, Subject), String>)>,
    report: &mut Report,
) -> anyhow::Result<(usize, Vec<(&'a Path, NewDocument)>)> {
    let db = &import.portal.db;
    let count = files.len();
    let mut seen = HashSet::new();
    let mut changed = Vec::new();
    for (at, (path, named)) in files.enumerate() {
        import.progress.set_message(format!("Checking {} of {count}", at + 1));
        let document = match named {
            Ok((employee, subject)) => place(db, employee, subject).await?,
            Err(fault) => Err(fault),
        };
        let checked = document.and_then(|document| {
            let content = File::read(path, MOST_BYTES).map_err(|error| format!("{error:#}."))?.bytes;
            FileType::of(&content).ok_or("it is not a PDF or an image.")?;
            if seen.insert(document.id()) {
                Ok((document, spelling::digest(content)))
            } else {
                Err("another file here is for the same document.".into())
            }
        });
        match checked {
            Ok((document, digest)) if store::digest_of(db, &document.id()).await?.as_ref() == Some(&digest) => {}
            Ok((document, _)) => changed.push((path.as_path(), document)),
            Err(fault) => {
                let name = path.strip_prefix(folder).unwrap_or(path).display();
                report.problem_at(at as u32, || Phrase::verbatim(format!("{name}: {fault}")))
            }
        }
    }
    Ok((seen.len(), changed))
}

/// Reads the files again and stores them a few at a time, since all of them may not fit in memory.
async fn store_contents(import: &Import<'_>, documents: &[(&Path, NewDocument)]) -> anyhow::Result<Vec<StoredContent>> {
    let mut stored = Vec::new();
    while stored.len() < documents.len() {
        import.progress.set_message(format!("Storing {} of {}", stored.len() + 1, documents.len()));
        let mut files = Vec::new();
        let mut bytes = 0;
        for (path, _) in &documents[stored.len()..] {
            let content = File::read(path, MOST_BYTES)?.bytes;
            bytes += content.len();
            files.push(content);
            if bytes >= BYTES_IN_ONE_COMMIT {
                break;
            }
        }
        stored.extend(store::store_contents(&import.portal.db, files, import.actor.now).await?);
        tokio::time::sleep(PAUSE_FOR_OTHER_WRITERS).await;
    }
    Ok(stored)
}

fn files_in(folder: &Path, enters_folders: bool) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (name, path) = entry.map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.path()))?;
        match path.is_dir() {
            _ if name.starts_with('.') || ["thumbs.db", "desktop.ini", "__macosx"].contains(&name.as_str()) => {}
            true if enters_folders => files.extend(files_in(&path, false)?),
            _ => files.push(path),
        }
    }
    files.sort();
    Ok(files)
}

/// The employee's ID, and what of theirs the file is.
fn read_name(path: &Path, roster: &Roster) -> Result<(EmployeeId, Subject), String> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let folder = path.parent().map(|folder| folder.to_string_lossy()).unwrap_or_default();
    // An ID may hold underscores itself, so each one is tried as its end.
    let splits =
        stem.match_indices(['_', ' ']).filter_map(|(at, _)| Some((roster.by_id(&stem[..at]).ok()?, &stem[at + 1..])));
    let mut readings: Vec<_> = splits.chain(roster.by_id(&folder).ok().map(|employee| (employee, &*stem))).collect();
    readings.retain(|(_, rest)| year_of(rest).is_some());
    // A folder such as `2026` is more likely named for the year than for the employee with that ID.
    let owner = roster.by_id(&folder).ok().filter(|_| year_of(&format!("{folder}_")).is_none());
    let mut named = readings.iter().map(|(employee, _)| *employee).chain(owner);
    match readings[..] {
        [] => Err(format!("it does not start with an employee's ID and a date or year: {NAMING}")),
        [(employee, rest), ..] if named.all(|other| other.id == employee.id) => {
            Ok((employee.id.clone(), subject_of(rest)?))
        }
        _ => Err("its name or folder fits more than one employee.".into()),
    }
}

fn year_of(rest: &str) -> Option<i32> {
    rest.get(..4)?
        .parse()
        .ok()
        .filter(|year| spelling::date::YEARS.contains(year) && rest[4..].starts_with(['-', '_', ' ']))
}

/// What the rest of a file's name says it is.
enum Subject {
    Payslip { date: NaiveDate, run: Option<i64> },
    TaxForm { year: i32, title: String },
}

/// A tax form shows at once, so nothing that may be an unreleased payslip is taken for one. Nor is a form with a
/// date served as that day's payslip.
fn subject_of(rest: &str) -> Result<Subject, String> {
    let words = spelling::words(rest);
    let has_one_of = |known: &[String]| known.iter().any(|word| spelling::has_phrase(&words, word));
    let names_a_form = has_one_of(&PRESETS.tax_form_words) && !has_one_of(&PRESETS.payslip_words);
    match rest.get(..10).and_then(|date| date.replace(['_', ' '], "-").parse().ok()) {
        Some(_) if names_a_form => Err(format!("it has a pay date, but may be a tax form: {NAMING}")),
        Some(date) => {
            // The date comes first, so `run` always follows a space.
            let run = words.replace(" run ", " run").split(' ').find_map(|word| word.strip_prefix("run")?.parse().ok());
            Ok(Subject::Payslip { date, run })
        }
        None if names_a_form => {
            let year = year_of(rest).unwrap_or_default();
            // A tax year may be written as 2025-26.
            let ends = [format!("{}_", year + 1), format!("{:02}_", (year + 1) % 100)];
            let title = ends.iter().find_map(|end| rest[5..].strip_prefix(end)).unwrap_or(&rest[5..]);
            Ok(Subject::TaxForm { year, title: title.replace('_', " ").trim().into() })
        }
        None => {
            Err(format!("it has no pay date, and names no known tax form: {NAMING} Any form can end in _tax_form."))
        }
    }
}

async fn place(db: &Reader, employee: EmployeeId, subject: Subject) -> anyhow::Result<Result<NewDocument, String>> {
    let (date, run) = match subject {
        Subject::Payslip { date, run } => (date, run),
        Subject::TaxForm { year, title } => return Ok(Ok(NewDocument { employee, payslip: None, title, year })),
    };
    let mut payslips = runs::current_payslips(db, &employee, date).await?;
    payslips.retain(|(id, _)| run.is_none_or(|run| run == id.0));
    Ok(match &payslips[..] {
        [(_, id)] => {
            Ok(NewDocument { employee, payslip: Some(id.clone()), title: "Payslip".into(), year: date.year() })
        }
        [] => Err(format!("{employee} has no such payslip on {date}. Import the pay first.")),
        [(first, _), ..] => {
            Err(format!("{employee} has several payslips on {date}. End its name with the run, as in _run{first}."))
        }
    })
}
