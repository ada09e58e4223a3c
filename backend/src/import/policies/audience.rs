//! Asks whom an import's policies are for.

use std::collections::{BTreeSet, HashMap};

use portal_frontend::{Worded, pages::Question, words as t};
use portal_model::{About, Audience};

use crate::{
    db::Reader,
    handbook::store::Policy,
    import::{Options, Report, answers::NO, report::quoted},
    people::Employee,
    spelling,
};

const MOST_EVIDENCE: usize = 8;

fn name_of(Audience { country, employer }: &Audience) -> String {
    match (country.as_str(), employer.as_str()) {
        ("", "") => "everyone".into(),
        (country, "") => format!("country:{country}"),
        ("", employer) => format!("employer:{employer}"),
        (country, employer) => format!("country:{country},employer:{employer}"),
    }
}

/// A payslip or a contract that is taken for a policy would be everyone's to read.
pub fn ask_if_personal<'a>(policies: impl Iterator<Item = &'a Policy>, everyone: &[Employee], report: &mut Report) {
    // A short number is more likely a year or a version, and one word is no more than a word.
    let is_telling = |mark: &str| match mark.contains(|it: char| it.is_ascii_digit()) {
        true => mark.len() > 4 || mark.contains(char::is_alphabetic),
        false => mark.contains(' '),
    };
    let marks = everyone.iter().flat_map(|it| [it.id.as_str(), &it.name].map(|mark| (spelling::words(mark), &it.name)));
    let marks: HashMap<_, _> = marks.filter(|(mark, _)| is_telling(mark)).collect();
    let names_somebody = |policy: &Policy| {
        let text = spelling::words(&format!("{} {}", policy.name, policy.title));
        let words: Vec<_> = text.split(' ').collect();
        let person = (1..=4).flat_map(|length| words.windows(length)).find_map(|run| marks.get(&run.join(" ")))?;
        Some(t::file_names(&policy.name, *person))
    };
    let evidence: Vec<_> = policies.filter_map(names_somebody).take(MOST_EVIDENCE).collect();
    if !evidence.is_empty() {
        let question = Question::new(About::Personal, t::ask_personal()).evidence(evidence);
        report.ask(question.choices([(NO, t::nothing_personal())]));
    }
}

/// Of a file such as `de/leave.md` or `Leave Germany.md`.
fn country_in(name: &str) -> Option<&'static str> {
    let last_word = spelling::words(Policy::stem_of(name)).rsplit(' ').next().and_then(spelling::country);
    name.rsplit('/').skip(1).find_map(spelling::country).or(last_word)
}

/// `earlier` are the audiences of stored policies that are like this import's files. Policies are for everyone unless
/// somebody says otherwise, but a new version must not widen its audience unasked, nor a file that names a country.
pub async fn settle(
    db: &Reader,
    options: &Options,
    names: &[String],
    earlier: Vec<Audience>,
    report: &mut Report,
) -> anyhow::Result<Option<Audience>> {
    let sql = "SELECT DISTINCT COALESCE(country, ''), COALESCE(employer, '') FROM employees WHERE standing <> 'left'";
    let (countries, employers): (BTreeSet<String>, BTreeSet<String>) =
        db.all::<(String, String)>(sql, &[]).await?.into_iter().unzip();
    if options.country.is_some() || options.employer.is_some() {
        let country = options
            .country
            .as_deref()
            .map_or(Ok(""), |text| spelling::country(text).ok_or_else(|| t::not_a_country(quoted(text))));
        let employer = options.employer.as_deref().map_or(Ok(""), |text| {
            let known = employers.iter().find(|it| !it.is_empty() && it.to_lowercase() == text.trim().to_lowercase());
            known.map(String::as_str).ok_or_else(|| t::no_such_employer(quoted(text)))
        });
        let given = country.and_then(|country| Ok(Audience { country: country.into(), employer: employer?.into() }));
        return Ok(given.map_err(|fault| report.stop(fault)).ok());
    }
    let named = names.iter().filter_map(|name| Some((name, country_in(name).filter(|it| countries.contains(*it))?)));
    let named: Vec<_> = named.filter(|_| countries.iter().filter(|it| !it.is_empty()).count() > 1).collect();
    let of_countries = countries.into_iter().map(|country| Audience { country, ..Audience::default() });
    let of_employers = employers.into_iter().map(|employer| Audience { employer, ..Audience::default() });
    let mut choices = vec![Audience::default()];
    for audience in of_countries.chain(of_employers).chain(earlier.iter().cloned()) {
        if !choices.contains(&audience) {
            choices.push(audience);
        }
    }
    let earlier: Vec<_> = choices.iter().filter(|it| earlier.contains(it)).collect();
    let question =
        Question::new(About::Audience, t::ask_audience()).choices(choices.iter().map(|it| (name_of(it), it.words())));
    let answer = match earlier[..] {
        [] if named.is_empty() => report.offer(question.proposing(Some(name_of(&choices[0])))),
        [] => {
            let words = |country: &str| Audience { country: country.into(), ..Audience::default() }.words();
            let evidence = named.iter().take(MOST_EVIDENCE).map(|(name, country)| t::file_names(*name, words(country)));
            report.ask(question.evidence(evidence))
        }
        [only] if *only == choices[0] => report.offer(question.proposing(Some(name_of(only)))),
        _ => {
            let proposal = Some(name_of(earlier[0])).filter(|_| earlier.len() == 1);
            report.ask(question.evidence(earlier.iter().map(|it| t::same_name_is_for(it.words()))).proposing(proposal))
        }
    };
    Ok(choices.into_iter().find(|it| Some(name_of(it)) == answer))
}
