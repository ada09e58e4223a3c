//! Asks whom an import's policies are for.

use std::collections::BTreeSet;

use portal_frontend::{Worded, pages::Question, words as t};
use portal_model::{About, Audience};

use crate::{
    db::Reader,
    import::{Options, Report, report::quoted},
    spelling,
};

fn name_of(Audience { country, employer }: &Audience) -> String {
    match (country.as_str(), employer.as_str()) {
        ("", "") => "everyone".into(),
        (country, "") => format!("country:{country}"),
        ("", employer) => format!("employer:{employer}"),
        (country, employer) => format!("country:{country},employer:{employer}"),
    }
}

/// `earlier` are the audiences of stored policies that have the names of this import's files. Without any, the
/// policies are for everyone unless somebody says otherwise. With one, a new version must not widen it unasked.
pub async fn settle(
    db: &Reader,
    options: &Options,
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
        [] => report.offer(question.proposing(Some(name_of(&choices[0])))),
        [only] if *only == choices[0] => report.offer(question.proposing(Some(name_of(only)))),
        _ => {
            let proposal = Some(name_of(earlier[0])).filter(|_| earlier.len() == 1);
            report.ask(question.evidence(earlier.iter().map(|it| t::same_name_is_for(it.words()))).proposing(proposal))
        }
    };
    Ok(choices.into_iter().find(|it| Some(name_of(it)) == answer))
}
