//! `import documents`: gives people the provider's own payslips, their tax forms and other papers.
//!
//! Whose a file is, and what, comes from its name and its text. One that holds several documents is split by page.

mod clues;
mod mentions;
mod naming;
mod parts;
mod payslips;
mod storing;
mod subject;

use std::collections::{BTreeMap, HashMap, HashSet};

use mentions::{Finder, Mention};
pub(super) use parts::explain;
use portal_frontend::{
    Phrase,
    pages::{ListedPerson, Listing, Question},
    words as t,
};
use portal_model::{About, EmployeeId};
use portal_pdf::{Fault, Pdf};

use super::{
    Bundle, Import, Report,
    answers::{NO, YES},
    roster::{Roster, name_key},
    sources,
};
use crate::{
    documents::{FileType, store, store::NewDocument},
    payroll::runs,
    people, spelling,
};

const MOST_BYTES: usize = 10 << 20;

struct Reading<'a> {
    import: &'a Import<'a>,
    roster: Roster<'a>,
    finder: Finder<'a>,
    sees_pay: bool,
    owners_asked: usize,
}

struct Found<'a> {
    file: &'a str,
    /// Empty for the whole file.
    pages: Vec<usize>,
    owner: Mention<'a>,
    document: NewDocument,
    label: Phrase,
    digest: String,
}

pub async fn import(import: &Import<'_>, mut bundle: Bundle, report: &mut Report) -> anyhow::Result<()> {
    let db = &import.portal.db;
    let Ok(files) = bundle.names().map_err(|fault| report.stop(fault)) else { return Ok(()) };
    let everyone = people::store::all(db).await?;
    let finder = Finder::new(&everyone, &sources::all(db).await?);
    let mut reading =
        Reading { import, roster: Roster::new(&everyone), finder, sees_pay: import.sees_pay().await?, owners_asked: 0 };
    let mut found = Vec::new();
    let mut digests = HashMap::new();
    for (at, file) in files.iter().enumerate() {
        import.progress.set_message(format!("Checking {} of {}", at + 1, files.len()));
        for outcome in reading.documents_in(file, &mut bundle, report).await? {
            let checked = outcome.and_then(|it| match digests.insert(it.document.id(&it.digest), it.digest.clone()) {
                None => Ok(Some(it)),
                Some(earlier) if earlier == it.digest => Ok(None),
                Some(_) => Err((it.pages.first().copied(), t::same_document_twice())),
            });
            match checked {
                Ok(document) => found.extend(document),
                Err((None, fault)) => report.problem_at(at as u32, || t::in_file(file, fault)),
                Err((Some(page), fault)) => report.problem_at(at as u32, || t::on_page(file, page + 1, fault)),
            }
        }
    }
    let confirmed = confirm_owners(&mut found, &runs::confirmed_names(db).await?, report);
    let count = found.len();
    let mut changed = Vec::new();
    for it in found {
        changed.extend(
            (store::digest_of(db, &it.document.id(&it.digest)).await?.as_ref() != Some(&it.digest)).then_some(it),
        );
    }
    report.summary.push(t::documents_found(count, changed.len()));
    report.listings.extend(
        (!changed.is_empty())
            .then(|| Listing { heading: t::documents(), entries: changed.iter().map(Found::listed).collect() }),
    );
    report.has_changes = !changed.is_empty();
    report.end_plan(import.options.seen.as_deref());
    if !report.has_changes || report.is_refused() || report.is_dry_run {
        return Ok(());
    }
    storing::store(import, &mut bundle, &changed, &confirmed).await
}

impl Found<'_> {
    fn listed(&self) -> ListedPerson {
        let Mention { person, .. } = self.owner;
        ListedPerson { id: person.id.clone(), name: person.name.clone(), remark: Some(self.label.clone()) }
    }

    fn origin(&self) -> Phrase {
        self.pages.first().map_or_else(|| Phrase::verbatim(self.file), |page| t::page_of_file(self.file, page + 1))
    }
}

/// The bytes that its owner gets.
fn content(file: &[u8], pdf: Option<&Pdf>, pages: &[usize]) -> Result<Vec<u8>, Phrase> {
    let content = match pdf {
        _ if pages.is_empty() => file.to_vec(),
        pdf => pdf.ok_or(Fault::Damaged).and_then(|pdf| pdf.extract(pages)).map_err(parts::explain)?,
    };
    if content.len() > MOST_BYTES { Err(t::document_too_large(MOST_BYTES >> 20)) } else { Ok(content) }
}

impl<'a> Reading<'a> {
    async fn documents_in(
        &mut self,
        file: &'a str,
        bundle: &mut Bundle,
        report: &mut Report,
    ) -> anyhow::Result<Vec<Result<Found<'a>, (Option<usize>, Phrase)>>> {
        let opened = bundle.read(file).and_then(|bytes| {
            let is_pdf = FileType::of(&bytes).ok_or_else(t::not_a_document)? == FileType::PDF;
            let named = naming::read(file, &self.roster, &self.finder, self.import.actor.today)?;
            Ok((is_pdf.then(|| Pdf::open(bytes.clone())), bytes, named))
        });
        let (pdf, bytes, named) = match opened {
            Ok(opened) => opened,
            Err(fault) => return Ok(vec![Err((None, fault))]),
        };
        let (mut outcomes, mut documents) = (Vec::new(), Vec::<Found>::new());
        // One person's pages need not be next to each other.
        let mut places = HashMap::new();
        for part in self.parts(file, &named, pdf.as_ref(), report) {
            let Ok(part) = part.map_err(|fault| outcomes.push(Err(fault))) else { continue };
            match self.settle(&named, &part, report).await? {
                Ok(Some((document, label))) => {
                    let at = *places.entry(document.id(&document.title)).or_insert_with(|| {
                        documents.push(Found {
                            file,
                            pages: Vec::new(),
                            // A payslip that it can read has been checked against its net.
                            owner: Mention {
                                is_backed: part.owner.is_backed || document.payslip.is_some(),
                                ..part.owner
                            },
                            document,
                            label,
                            digest: String::new(),
                        });
                        documents.len() - 1
                    });
                    documents[at].pages.extend(&part.pages);
                }
                Ok(None) => {}
                Err(fault) => outcomes.push(Err((part.pages.first().copied(), fault))),
            }
        }
        let pdf = pdf.and_then(Result::ok);
        for mut it in documents {
            // Left as it is, it keeps its signature.
            if pdf.as_ref().is_some_and(|pdf| pdf.page_count() == it.pages.len()) {
                it.pages.clear();
            }
            outcomes.push(match content(&bytes, pdf.as_ref(), &it.pages) {
                Ok(content) => Ok(Found { digest: spelling::digest(content), ..it }),
                Err(fault) => Err((it.pages.first().copied(), fault)),
            });
        }
        Ok(outcomes)
    }
}

/// A name and a number that agree prove an owner. Either alone is asked about, and a name is then remembered.
fn confirm_owners(
    found: &mut Vec<Found>,
    known: &BTreeMap<String, EmployeeId>,
    report: &mut Report,
) -> BTreeMap<String, EmployeeId> {
    let is_proved = |Found { owner, .. }: &Found| {
        owner.is_proved()
            || (owner.by_name && owner.is_backed && known.get(&name_key(&owner.person.name)) == Some(&owner.person.id))
    };
    let doubtful: Vec<_> = found.iter().filter(|it| !is_proved(it)).collect();
    if doubtful.is_empty() {
        return BTreeMap::new();
    }
    let mut seen = HashSet::new();
    let evidence = doubtful.iter().filter(|it| seen.insert(&it.owner.person.id)).map(|it| {
        let owner = it.owner.described();
        if it.owner.by_name { t::found_by_name(it.origin(), owner) } else { t::found_by_number(it.origin(), owner) }
    });
    let question = Question::new(About::Names, t::ask_owners()).evidence(evidence);
    let question = question
        .choices([(YES, t::all_are_right()), (NO, t::skip_these_files())])
        .proposing(doubtful.iter().all(|it| it.owner.is_backed).then_some(YES));
    if report.ask(question).as_deref() == Some(NO) {
        found.retain(is_proved);
        return BTreeMap::new();
    }
    let by_name = doubtful.iter().map(|it| it.owner).filter(|owner| owner.by_name);
    by_name.map(|Mention { person, .. }| (name_key(&person.name), person.id.clone())).collect()
}
