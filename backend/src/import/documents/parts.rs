//! Says whose a file is, or whose each of its pages is.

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

/// A whole file, or one page of it.
pub struct Part<'a> {
    pub page: Option<usize>,
    pub owner: Mention<'a>,
    pub text: Clues,
}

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

fn described(mention: &Mention) -> String {
    format!("{} ({})", mention.person.name, mention.person.id)
}

impl<'a> Page<'a> {
    fn owner(&self) -> Result<Mention<'a>, Phrase> {
        match (&self.fault, self.mentions.only(), &self.mentions.people[..]) {
            (Some(fault), ..) => Err(fault.clone()),
            (_, Some(only), _) => Ok(only),
            _ if self.mentions.has_several_numbers => Err(t::page_has_several_numbers()),
            (.., []) => Err(t::page_names_nobody()),
            (.., several) => Err(t::page_names_several(listed(several.iter().map(described)))),
        }
    }

    /// A contract also names whoever signs it, and a payslip perhaps a manager. Neither gives their number.
    fn is_about_other_than(&self, owner: &Mention) -> bool {
        let (own, others): (Vec<&Mention>, Vec<_>) =
            self.mentions.people.iter().partition(|it| it.person.id == owner.person.id);
        let is_only_others = own.is_empty() && !others.is_empty() && shows_pay(&self.text);
        self.mentions.has_several_numbers || is_only_others || others.iter().any(|it| it.by_number && it.by_name)
    }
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

    /// Each with the page that it is about, if it is about one. `pdf` is `None` for an image.
    pub(super) fn parts(
        &mut self,
        file: &str,
        named: &Named<'a>,
        pdf: Option<&Result<Pdf, Fault>>,
        report: &mut Report,
    ) -> Vec<Result<Part<'a>, (Option<usize>, Phrase)>> {
        let mut pages = pdf.and_then(|it| it.as_ref().ok()).map(|pdf| self.pages_of(pdf)).unwrap_or_default();
        let everyone = |pages: &[Page<'a>]| {
            let mut people: Vec<_> = pages.iter().flat_map(|page| page.mentions.people.clone()).collect();
            people.sort_by_key(|it| (&it.person.id, !(it.by_name && it.by_number)));
            people.dedup_by_key(|it| &it.person.id);
            people
        };
        let mentioned = everyone(&pages);
        let is_each_ones = !mentioned.is_empty() && pages.iter().all(|page| page.owner().is_ok());
        let holds_pay = shows_pay(&named.clues) || pages.iter().any(|page| shows_pay(&page.text));
        let contradiction =
            named.owner.and_then(|owner| Some((owner, pages.iter().position(|it| it.is_about_other_than(&owner))?)));
        let owner = match (named.owner, contradiction) {
            // A number alone in the name of a combined file is more likely a run's or a company's.
            (_, Some((owner, at))) if owner.by_name => {
                return vec![Err((Some(at), t::page_is_anothers(described(&owner))))];
            }
            (Some(owner), None) => {
                let inside = mentioned.iter().find(|it| it.person.id == owner.person.id).unwrap_or(&owner);
                Ok(Some(Mention {
                    by_name: owner.by_name || inside.by_name,
                    by_number: owner.by_number || inside.by_number,
                    ..owner
                }))
            }
            _ if is_each_ones || (holds_pay && pages.len() > 1) || (holds_pay && !mentioned.is_empty()) => {
                let part = |(at, page): (usize, Page<'a>)| match page.owner() {
                    Ok(owner) => Ok(Part { page: Some(at), owner, text: page.text }),
                    Err(fault) => Err((Some(at), fault)),
                };
                return pages.into_iter().enumerate().map(part).collect();
            }
            _ => self.ask_owner(file, &mentioned, pdf.and_then(|it| it.as_ref().err()), report),
        };
        let text = pages.drain(..).next().map(|first| first.text).unwrap_or_default();
        let part = owner.map_err(|fault| (None, fault)).transpose();
        part.map(|owner| owner.map(|owner| Part { page: None, owner, text })).into_iter().collect()
    }

    /// `None` while there is no answer, or if the file is to be left out.
    fn ask_owner(
        &mut self,
        file: &str,
        mentioned: &[Mention<'a>],
        fault: Option<&Fault>,
        report: &mut Report,
    ) -> Result<Option<Mention<'a>>, Phrase> {
        let cause = fault.cloned().map_or_else(
            || if mentioned.is_empty() { t::file_names_nobody() } else { t::not_each_page_names_one() },
            explain,
        );
        let topic = About::Owner.of(file);
        self.owners_asked += usize::from(report.answer_to(topic.clone()).is_none());
        if self.owners_asked > MOST_OWNERS_ASKED && report.answer_to(topic.clone()).is_none() {
            return Err(t::put_the_id_in_its_name(cause));
        }
        let is_paper = |only: &&Mention| mentioned.len() == 1 && only.by_name;
        let question = Question::new(topic, t::ask_owner(file))
            .evidence([cause])
            .choices(
                mentioned.iter().take(MOST_OWNERS_ASKED).map(|it| (&it.person.id, Phrase::verbatim(described(it)))),
            )
            .choices([(SKIP, t::leave_it_out())])
            .or_text(t::employee_id())
            .proposing(mentioned.first().filter(is_paper).map(|it| &it.person.id));
        let Some(id) = report.ask(question).filter(|answer| answer != SKIP) else { return Ok(None) };
        self.roster.by_id(&id).map(|person| Some(Mention { person, by_name: true, by_number: true }))
    }
}
