//! Says what a document is. A payslip's file stays hidden while its run is, and any other shows at once, so only a
//! payslip is taken for one on slight evidence.

use chrono::{Datelike, Days, NaiveDate};
use portal_frontend::{Phrase, Worded, pages::Question, words as t};
use portal_model::{About, DocumentKind};

use super::{
    Reading,
    clues::Clues,
    naming::{Named, TITLE_BYTES},
    parts::Part,
};
use crate::{
    documents::store::NewDocument,
    import::{Report, answers::SKIP},
    paging::clip,
    payroll::runs::{self, Candidate},
    spelling::date::YEARS,
};

/// A page with a later date than this after a pay date is more likely the next payslip, whose period began that day.
const LONGEST_AFTER_PAY_DATE: Days = Days::new(6);

/// `None` while a question about it is open, or if it is to be left out.
type Settled = Result<Option<(NewDocument, Phrase)>, Phrase>;

fn is_in_month(payslip: &Candidate, months: &[NaiveDate]) -> bool {
    months.iter().any(|month| Some(*month) == payslip.pay_date.with_day(1))
}

fn has_net(text: &Clues, payslip: &Candidate) -> bool {
    payslip.net != 0 && text.digits.contains(&payslip.net.unsigned_abs())
}

/// Its name outranks its text.
fn payslips_meant<'p>(
    all: &'p [Candidate],
    given: Option<NaiveDate>,
    name: &Clues,
    text: &Clues,
) -> Vec<&'p Candidate> {
    let is_among = |it: &Candidate, dates: &[[NaiveDate; 2]]| dates.iter().flatten().any(|date| *date == it.pay_date);
    let is_last = |it: &Candidate| text.dates.iter().all(|[date, _]| *date <= it.pay_date + LONGEST_AFTER_PAY_DATE);
    let by_text = |it: &Candidate| match text.dates.is_empty() {
        false if is_among(it, &text.dates) => has_net(text, it) || is_last(it),
        false => is_in_month(it, &text.months) && has_net(text, it),
        true => {
            is_in_month(it, &text.months)
                && (has_net(text, it) || text.months.iter().all(|month| *month <= it.pay_date))
        }
    };
    let fits = |it: &&Candidate| match (&name.dates[..], given, &name.months[..]) {
        ([], None, []) => by_text(it),
        ([], None, months) => {
            is_in_month(it, months) && (text.dates.is_empty() || by_text(it) || has_net(text, it) || is_last(it))
        }
        ([], Some(date), _) => it.pay_date == date,
        (dates, ..) => is_among(it, dates),
    };
    let mut found: Vec<_> =
        all.iter().filter(fits).filter(|it| name.run.is_none_or(|run| run == it.run_id.0)).collect();
    let tests: [&dyn Fn(&Candidate) -> bool; 2] = [&|it| has_net(text, it), &|it| is_among(it, &text.dates)];
    for is_likelier in tests {
        if found.iter().any(|it| is_likelier(it)) {
            found.retain(|it| is_likelier(it));
        }
    }
    found
}

impl Reading<'_> {
    /// The document, and a few words for it.
    pub(super) async fn settle(
        &self,
        named: &Named<'_>,
        part: &Part<'_>,
        report: &mut Report,
    ) -> anyhow::Result<Settled> {
        let all = runs::candidates(&self.import.portal.db, &part.owner.person.id).await?;
        let given = report.answer_to(About::PayDate).and_then(|date| date.parse().ok());
        let payslips = payslips_meant(&all, given, &named.clues, &part.text);
        let pattern = named.pattern(self.import.actor.today);
        let heading = part.text.kinds.first().map(|(_, written)| written.as_str());
        let group = match (pattern.as_str(), heading.filter(|_| part.page.is_some() || pattern.is_empty())) {
            ("", heading) => heading.unwrap_or("unnamed").into(),
            (pattern, Some(heading)) => format!("{pattern}: {heading}"),
            (pattern, None) => pattern.into(),
        };
        let document = |kind, title: String, year| NewDocument {
            employee: part.owner.person.id.clone(),
            kind,
            payslip: None,
            title,
            year,
        };
        Ok(match kind_of(&group, named, part, &payslips, report) {
            None => Ok(None),
            Some(DocumentKind::Payslip | DocumentKind::TaxForm) if !self.sees_pay => Err(t::documents_need_payroll()),
            Some(DocumentKind::Payslip) => only_payslip(&payslips, named, part, given, report).map(|found| {
                let payslip = found?;
                let document = NewDocument {
                    payslip: Some(payslip.id.clone()),
                    ..document(DocumentKind::Payslip, "Payslip".into(), payslip.pay_date.year())
                };
                Some((document, Phrase::joined([t::payslip(), portal_frontend::spelling::date(payslip.pay_date)], " ")))
            }),
            Some(DocumentKind::TaxForm) => {
                let in_name =
                    named.clues.says(DocumentKind::TaxForm).filter(|_| part.page.is_none()).map(|_| pattern.clone());
                let written = || {
                    part.text.says(DocumentKind::TaxForm).or(named.clues.says(DocumentKind::TaxForm)).map(String::from)
                };
                let title = title(&group, named.form_title.clone().or(in_name).or_else(written), report);
                year(&group, named, part, report).map(|year| {
                    let (title, year) = title.zip(year)?;
                    Some((
                        document(DocumentKind::TaxForm, title.clone(), year),
                        Phrase::verbatim(format!("{title} {year}")),
                    ))
                })
            }
            Some(_) => {
                let by_name = Some(named.title()).filter(|_| !pattern.is_empty());
                let year = named.clues.year.unwrap_or(self.import.actor.today.year());
                let title = title(&group, by_name.or(heading.map(String::from)), report);
                Ok(title.map(|title| (document(DocumentKind::Other, title.clone(), year), Phrase::verbatim(title))))
            }
        })
    }
}

fn kind_of(
    group: &str,
    named: &Named,
    part: &Part,
    payslips: &[&Candidate],
    report: &mut Report,
) -> Option<DocumentKind> {
    use DocumentKind::{Other, Payslip, TaxForm};
    let (name, text) = (&named.clues, &part.text);
    let by_name = name.says(Payslip).map(|_| Payslip).or(name.first_kind());
    let has_its_net = payslips.iter().any(|it| has_net(text, it));
    let is_dated = !name.dates.is_empty();
    // A combined file may mix payslips and forms, so there a page's own heading counts first.
    let likely = if part.page.is_some() { text.first_kind().or(by_name) } else { by_name.or(text.first_kind()) };
    match likely {
        Some(Payslip) => return likely,
        None if is_dated || has_its_net => return Some(Payslip),
        Some(TaxForm) if by_name == likely && !is_dated && text.first_kind().is_none_or(|it| it == TaxForm) => {
            return likely;
        }
        _ => {}
    }
    let may_be_payslip = has_its_net || text.first_kind() == Some(Payslip) || (is_dated && !payslips.is_empty());
    let proposal = likely.filter(|_| !may_be_payslip);
    let question = Question::new(About::Document.of(group), t::ask_document(group))
        .evidence([t::others_show_at_once()])
        .choices(
            [Payslip, TaxForm, Other].map(|kind| (kind, if kind == Other { t::another_paper() } else { kind.words() })),
        )
        .choices([(SKIP, t::skip_these_files())]);
    // The proposal was made for the first of its group, which this one may not resemble.
    let answer = report.ask(question.proposing(proposal));
    let is_proposed_only = report.answer_to(About::Document.of(group)).or(report.answer_to(About::Document)).is_none();
    match answer.as_deref().and_then(DocumentKind::named) {
        Some(_) if is_proposed_only && may_be_payslip => Some(Payslip),
        kind => kind,
    }
}

fn only_payslip<'p>(
    payslips: &[&'p Candidate],
    named: &Named,
    part: &Part,
    given: Option<NaiveDate>,
    report: &mut Report,
) -> Result<Option<&'p Candidate>, Phrase> {
    let owner = part.owner.person.id.as_str();
    let is_undated = [&named.clues, &part.text].iter().all(|it| it.dates.is_empty() && it.months.is_empty());
    if is_undated {
        report.ask(Question::new(About::PayDate, t::ask_documents_date()).or_date(t::option_pay_date()));
    }
    match payslips {
        [only] => Ok(Some(only)),
        [] if is_undated && given.is_none() => Ok(None),
        [] => Err(t::has_no_such_payslip(owner)),
        [first, ..] => Err(t::has_several_payslips(owner, first.run_id.0.to_string())),
    }
}

/// It is asked for only where neither the name nor the text gives one.
fn title(group: &str, known: Option<String>, report: &mut Report) -> Option<String> {
    let question = Question::new(About::Title.of(group), t::ask_title(group)).or_text(t::title());
    match known.filter(|title| !title.is_empty()) {
        Some(known) => report.answer_to(question.topic.clone()).map(String::from).or(Some(known)),
        None => report.ask(question),
    }
    .map(|title| clip(&title, TITLE_BYTES))
}

fn year(group: &str, named: &Named, part: &Part, report: &mut Report) -> Result<Option<i32>, Phrase> {
    if let Some(year) = named.clues.year.filter(|_| named.clues.dates.is_empty() && named.clues.months.is_empty()) {
        return Ok(Some(year));
    }
    let likely = part.text.year.or(named.clues.year);
    let group = likely.map_or(group.into(), |year| format!("{group} {year}"));
    let question = Question::new(About::Year.of(&group), t::ask_year(&group)).or_text(t::meaning_year());
    let read =
        |typed: String| typed.parse().ok().filter(|year| YEARS.contains(year)).ok_or_else(|| t::not_a_year(typed));
    report.ask(question.proposing(likely)).map(read).transpose()
}
