//! `import`, which puts its questions to whoever is at the terminal.

use std::{
    io::{IsTerminal, Write, stderr, stdin, stdout},
    path::Path,
    time::Duration,
};

use anyhow::Context;
use indicatif::ProgressBar;
use portal_config::mapping::Mapping;
use portal_frontend::pages::Question;

use super::report::{Printed, write_question};
use crate::{
    db::Purpose,
    import::{File, Import, Kind, MOST_FILE_BYTES, Options, Report},
};

/// False if the import was refused.
pub async fn run(kind: Kind, path: &Path, mapping: Option<&Path>, mut options: Options) -> anyhow::Result<bool> {
    if let Some(path) = mapping {
        let text = std::fs::read_to_string(path).map_err(anyhow::Error::new);
        options.mapping = text
            .and_then(|text| Mapping::parse(&text))
            .with_context(|| format!("cannot read the mapping {}", path.display()))?;
    }
    let mut file = (!kind.is_of_files() || !path.is_dir()).then(|| File::read(path, MOST_FILE_BYTES)).transpose()?;
    let (portal, actor) = super::open(Purpose::Real).await?;
    let can_ask = stdin().is_terminal() && stderr().is_terminal();
    let report = loop {
        let import = Import { portal: &portal, actor: &actor, options: &options, progress: ProgressBar::new_spinner() };
        import.progress.enable_steady_tick(Duration::from_millis(120));
        // An import frees a file's bytes as soon as it has read them, so they are kept only for a further round.
        let report = match if can_ask { file.clone() } else { file.take() } {
            Some(file) => import.file(kind, file).await,
            None => import.folder(kind, path).await,
        };
        import.progress.finish_and_clear();
        let report = report?;
        if !(can_ask && interview(&report, &mut options)?) {
            break report;
        }
    };
    match report.is_refused() && !options.dry_run {
        true => write!(stderr(), "{}", Printed(&report))?,
        false => write!(stdout(), "{}", Printed(&report))?,
    }
    Ok(!report.is_refused())
}

/// Asks until an answer differs from its proposal, since the later questions assumed that one. False if nothing was
/// asked, or the person gave up.
fn interview(report: &Report, options: &mut Options) -> anyhow::Result<bool> {
    let waiting = report.waiting();
    for question in &waiting {
        let Some(answer) = ask(question)? else { return Ok(false) };
        let is_as_proposed = question.proposal.as_ref() == Some(&answer);
        options.answers.push((question.topic.clone(), answer));
        if !is_as_proposed {
            break;
        }
    }
    Ok(!waiting.is_empty())
}

fn ask(question: &Question) -> anyhow::Result<Option<String>> {
    let mut text = String::new();
    write_question(&mut text, question)?;
    eprint!("\n{text}");
    loop {
        eprint!(
            "  Type an answer, or press Enter to {}: ",
            if question.proposal.is_some() { "take the proposal" } else { "stop" }
        );
        let mut line = String::new();
        match (stdin().read_line(&mut line)?, line.trim()) {
            (0, _) => return Ok(None),
            (_, "") => return Ok(question.proposal.clone()),
            (_, answer) if question.takes(answer) => return Ok(Some(answer.into())),
            _ => eprintln!("  That is not one of the answers."),
        }
    }
}
