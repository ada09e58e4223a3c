//! Says what a document is. A payslip's file stays hidden while its run is, and any other shows at once, so only a
//! payslip is taken for one on slight evidence.

use chrono::Datelike;
use portal_frontend::{Phrase, Worded, pages::Question, words as t};
use portal_model::{About, DocumentKind};

use super::{
    Reading,
    mentions::Mention,
    naming::{Named, TITLE_BYTES},
    parts::{Part, names_several},
    payslips::{self, shows_net},
};
use crate::{
    documents::store::NewDocument,
    import::{Report, answers::SKIP},
    paging::clip,
    payroll::runs::{self, Candidate},
    spelling::date::YEARS,
};

/// `None` while a question about it is open, or if it is to be left out.
type Settled = Result<Option<(NewDocument, Phrase)>, Phrase>;

impl Reading<'_> {
    /// None for someone who may not see pay, since the answers to their uploads would give a net away.
    async fn payslips_of(&self, mention: &Mention<'_>) -> anyhow::Result<Vec<Candidate>> {
        if self.sees_pay { runs::candidates(&self.import.portal.db, &mention.person.id).await } else { Ok(Vec::new()) }
    }

    /// The document, and a few words for it.
    pub(super) async fn settle(
        &self,
        named: &Named<'_>,
        part: &Part<'_>,
        report: &mut Report,
    ) -> anyhow::Result<Settled> {
        let all = self.payslips_of(&part.owner).await?;
        let several = || names_several([&part.owner].into_iter().chain(&part.others));
        for other in &part.others {
            // Colleagues may be paid alike.
            let is_only_theirs = |it: &Candidate| shows_net(part, it) && all.iter().all(|own| own.net != it.net);
            if self.payslips_of(other).await?.iter().any(is_only_theirs) {
                return Ok(Err(several()));
            }
        }
        let given = report.answer_to(About::PayDate).and_then(|date| date.parse().ok());
        let payslips = payslips::meant(&all, given, &named.clues, &part.text);
        let pattern = named.pattern(self.import.actor.today);
        let heading = part.text.kinds.first().map(|(_, written)| written.as_str());
        let group = match (pattern.as_str(), heading.filter(|_| !part.is_whole_file() || pattern.is_empty())) {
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
        Ok(match kind_of(&group, named, part, &payslips, &all, report) {
            None => Ok(None),
            Some(DocumentKind::Payslip | DocumentKind::TaxForm) if !self.sees_pay => Err(t::documents_need_payroll()),
            Some(DocumentKind::Payslip) => payslips::only(&payslips, named, part, given, report).and_then(|found| {
                let Some(payslip) = found else { return Ok(None) };
                payslips::check(part, payslip, &all)?;
                let document = NewDocument {
                    payslip: Some(payslip.id.clone()),
                    ..document(DocumentKind::Payslip, "Payslip".into(), payslip.pay_date.year())
                };
                Ok(Some((
                    document,
                    Phrase::joined([t::payslip(), portal_frontend::spelling::date(payslip.pay_date)], " "),
                )))
            }),
            Some(_) if !part.is_whole_file() && !part.others.is_empty() => Err(several()),
            Some(DocumentKind::TaxForm) => {
                let in_name =
                    named.clues.says(DocumentKind::TaxForm).filter(|_| part.is_whole_file()).map(|_| pattern.clone());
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
    all: &[Candidate],
    report: &mut Report,
) -> Option<DocumentKind> {
    use DocumentKind::{Other, Payslip, TaxForm};
    let (name, text) = (&named.clues, &part.text);
    let by_name = name.says(Payslip).map(|_| Payslip).or(name.first_kind());
    let has_its_net = payslips.iter().any(|it| shows_net(part, it));
    let has_any_net = all.iter().any(|it| shows_net(part, it));
    let is_for_a_year = name.dates.is_empty() && name.months.is_empty() && !has_any_net;
    let is_dated = !name.dates.is_empty();
    // A combined file may mix payslips and forms, so there a page's own heading counts first.
    let likely = if !part.is_whole_file() { text.first_kind().or(by_name) } else { by_name.or(text.first_kind()) };
    match likely {
        Some(Payslip) => return likely,
        None if is_dated || has_its_net => return Some(Payslip),
        Some(TaxForm) if by_name == likely && is_for_a_year && text.first_kind().is_none_or(|it| it == TaxForm) => {
            return likely;
        }
        _ => {}
    }
    let is_for_a_period = (is_dated || (likely == Some(TaxForm) && !name.months.is_empty())) && !payslips.is_empty();
    let may_be_payslip = has_any_net || is_for_a_period || part.texts().any(|it| it.says(Payslip).is_some());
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
