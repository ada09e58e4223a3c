//! Says whose a file is, or whose each of its pages is.

use std::collections::HashSet;

use portal_frontend::{Phrase, pages::Question, words as t};
use portal_model::{About, DocumentKind};
use portal_pdf::{Fault, Pdf};

use super::{
    Reading,
    clues::Clues,
    mentions::{Mention, Mentions},
    naming::Named,
};
use crate::import::{Report, answers::SKIP, report::listed};

/// A logo may be a letter or two that no font explains. More could be a name.
const MOST_UNREADABLE_LETTERS: usize = 5;
/// Past this, the files need better names, and not an answer each.
const MOST_OWNERS_ASKED: usize = 20;

/// A whole file, or a page of it with those that continue it.
pub struct Part<'a> {
    /// Empty for the whole file.
    pub pages: Vec<usize>,
    pub owner: Mention<'a>,
    pub others: Vec<Mention<'a>>,
    /// The first page's.
    pub text: Clues,
    pub later_texts: Vec<Clues>,
}

impl<'a> Part<'a> {
    fn of(owner: Mention<'a>, pages: Vec<Page<'a>>) -> Self {
        let others = everyone_in(&pages).into_iter().filter(|it| it.person.id != owner.person.id).collect();
        let mut texts = pages.into_iter().map(|page| page.text);
        Self { others, text: texts.next().unwrap_or_default(), later_texts: texts.collect(), pages: Vec::new(), owner }
    }

    pub fn is_whole_file(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn texts(&self) -> impl Iterator<Item = &Clues> {
        [&self.text].into_iter().chain(&self.later_texts)
    }
}

/// A part, or a fault with the page that it is about, if it is about one.
type Outcome<'a> = Result<Part<'a>, (Option<usize>, Phrase)>;

struct Page<'a> {
    mentions: Mentions<'a>,
    text: Clues,
    fault: Option<Phrase>,
}

pub fn explain(fault: Fault) -> Phrase {
    match fault {
        Fault::Damaged => t::pdf_is_damaged(),
        Fault::NeedsPassword => t::pdf_needs_password(),
        Fault::TooManyPages(most) => t::pdf_too_many_pages(most),
        Fault::TooLarge | Fault::CannotBeSeparated => t::pdf_cannot_be_separated(),
        Fault::HasFormFields => t::pdf_has_form_fields(),
    }
}

fn shows_pay(clues: &Clues) -> bool {
    matches!(clues.first_kind(), Some(DocumentKind::Payslip | DocumentKind::TaxForm))
}

fn everyone_in<'a>(pages: &[Page<'a>]) -> Vec<Mention<'a>> {
    let mut people: Vec<_> = pages.iter().flat_map(|page| page.mentions.people.clone()).collect();
    people.sort_by_key(|it| (&it.person.id, !it.is_proved()));
    people.dedup_by_key(|it| &it.person.id);
    people
}

pub fn names_several<'a>(people: impl Iterator<Item = &'a Mention<'a>>) -> Phrase {
    t::page_names_several(listed(people.map(Mention::described).collect::<Vec<_>>().into_iter()))
}

impl<'a> Page<'a> {
    fn owner(&self) -> Result<Mention<'a>, Phrase> {
        match (&self.fault, self.mentions.foremost(), &self.mentions.people[..]) {
            (Some(fault), ..) => Err(fault.clone()),
            (_, Some(foremost), _) => Ok(foremost),
            _ if self.mentions.has_several_numbers => Err(t::page_has_several_numbers()),
            (.., []) => Err(t::page_names_nobody()),
            (.., several) => Err(names_several(several.iter())),
        }
    }

    fn is_continuation(&self) -> bool {
        self.text.kinds.is_empty() && self.text.dates.is_empty() && self.text.months.is_empty()
    }

    /// A contract also names whoever signs it, and a payslip perhaps a manager. Neither gives their number.
    fn is_about_other_than(&self, owner: &Mention) -> bool {
        let is_other = |it: &Mention| it.person.id != owner.person.id && it.is_proved();
        self.mentions.has_several_numbers || self.mentions.people.iter().any(is_other)
    }
}

/// The first page that does not name `owner`, and has another's number, or a heading and another's name.
fn first_page_in_doubt(pages: &[Page], owner: &Mention) -> Option<usize> {
    let is_own = |page: &Page| page.mentions.of(owner.person).is_some();
    let own_numbers: HashSet<_> =
        pages.iter().filter(|it| is_own(it)).flat_map(|it| &it.mentions.labelled_numbers).collect();
    pages.iter().position(|page| {
        let has_other_number = page.mentions.labelled_numbers.iter().any(|it| !own_numbers.contains(it));
        !is_own(page) && (has_other_number || (!page.mentions.people.is_empty() && !page.text.kinds.is_empty()))
    })
}

fn split(pages: Vec<Page<'_>>) -> Vec<Outcome<'_>> {
    let mut parts = Vec::<Outcome>::new();
    for (at, page) in pages.into_iter().enumerate() {
        let is_continuation = page.is_continuation();
        match (page.owner(), parts.last_mut()) {
            (Ok(owner), Some(Ok(last)))
                if is_continuation && page.mentions.only().is_some() && owner.person.id == last.owner.person.id =>
            {
                last.pages.push(at);
                last.later_texts.push(page.text);
            }
            (Ok(owner), _) => parts.push(Ok(Part { pages: vec![at], ..Part::of(owner, vec![page]) })),
            (Err(fault), last) => {
                // Half a payslip would pass for a whole one.
                if let Some(last @ Ok(_)) = last.filter(|_| is_continuation) {
                    *last = Err((Some(at - 1), t::next_page_is_refused()));
                }
                parts.push(Err((Some(at), fault)));
            }
        }
    }
    parts
}

impl<'a> Reading<'a> {
    fn pages_of(&self, pdf: &Pdf) -> Vec<Page<'a>> {
        let read = |at| {
            self.import.progress.set_message(format!("Reading page {} of {}", at + 1, pdf.page_count()));
            let text = pdf.text_of(at);
            let words = text.as_deref().unwrap_or_default();
            let is_garbled = words.matches(char::REPLACEMENT_CHARACTER).count() > MOST_UNREADABLE_LETTERS;
            Page {
                mentions: self.finder.in_text(words),
                text: Clues::of_text(words, self.import.actor.today),
                fault: text.err().map(explain).or(is_garbled.then(t::page_is_garbled)),
            }
        };
        (0..pdf.page_count()).map(read).collect()
    }

    /// `pdf` is `None` for an image.
    pub(super) fn parts(
        &mut self,
        file: &str,
        named: &Named<'a>,
        pdf: Option<&Result<Pdf, Fault>>,
        report: &mut Report,
    ) -> Vec<Outcome<'a>> {
        let pages = pdf.and_then(|it| it.as_ref().ok()).map(|pdf| self.pages_of(pdf)).unwrap_or_default();
        let mentioned = everyone_in(&pages);
        let is_proved = |page: &Page| page.fault.is_none() && page.mentions.only().is_some_and(|it| it.is_proved());
        let holds_pay = shows_pay(&named.clues) || pages.iter().any(|page| shows_pay(&page.text));
        let is_combined = (!pages.is_empty() && pages.iter().all(is_proved))
            || (holds_pay && (pages.len() > 1 || !mentioned.is_empty()));
        let is_several_payslips = named.clues.dates.is_empty()
            && named.clues.months.is_empty()
            && pages.iter().filter(|it| it.text.first_kind() == Some(DocumentKind::Payslip)).count() > 1
            && pages.iter().all(|page| page.owner().is_ok());
        let contradiction = named.owner.and_then(|owner| pages.iter().position(|it| it.is_about_other_than(&owner)));
        let doubt = named.owner.and_then(|owner| first_page_in_doubt(&pages, &owner));
        let owner = match (named.owner, contradiction, doubt) {
            (Some(owner), Some(at), _) if owner.by_name => {
                return vec![Err((Some(at), t::page_is_anothers(owner.described())))];
            }
            (Some(owner), None, Some(at)) if owner.by_name => {
                let cause = t::on_page(file, at + 1, t::page_is_anothers(owner.described()));
                self.ask_owner(file, &[owner], cause, report)
            }
            (Some(owner), None, None) if !is_several_payslips => {
                let inside = mentioned.iter().find(|it| it.person.id == owner.person.id).unwrap_or(&owner);
                let (by_name, by_number) = (owner.by_name || inside.by_name, owner.by_number || inside.by_number);
                Ok(Some(Mention { by_name, by_number, ..owner }))
            }
            // A number alone in the name of a combined file is more likely a run's or a company's.
            _ if is_combined => return split(pages),
            _ => {
                let cause = match pdf {
                    Some(Err(fault)) => explain(fault.clone()),
                    _ if mentioned.is_empty() => t::file_names_nobody(),
                    _ => t::not_each_page_names_one(),
                };
                self.ask_owner(file, &mentioned, cause, report)
            }
        };
        let owner = owner.map_err(|fault| (None, fault)).transpose();
        owner.map(|owner| owner.map(|owner| Part::of(owner, pages))).into_iter().collect()
    }

    /// `None` while there is no answer, or if the file is to be left out. Nobody is proposed, since the one person whom
    /// a paper names may be its signer.
    fn ask_owner(
        &mut self,
        file: &str,
        choices: &[Mention<'a>],
        cause: Phrase,
        report: &mut Report,
    ) -> Result<Option<Mention<'a>>, Phrase> {
        let topic = About::Owner.of(file);
        self.owners_asked += usize::from(report.answer_to(topic.clone()).is_none());
        if self.owners_asked > MOST_OWNERS_ASKED && report.answer_to(topic.clone()).is_none() {
            return Err(t::put_the_id_in_its_name(cause));
        }
        let question = Question::new(topic, t::ask_owner(file))
            .evidence([cause])
            .choices(choices.iter().take(MOST_OWNERS_ASKED).map(|it| (&it.person.id, Phrase::verbatim(it.described()))))
            .choices([(SKIP, t::leave_it_out())])
            .or_text(t::employee_id());
        let Some(id) = report.ask(question).filter(|answer| answer != SKIP) else { return Ok(None) };
        self.roster.by_id(&id).map(|person| Some(Mention { person, by_name: true, by_number: true, is_backed: true }))
    }
}
