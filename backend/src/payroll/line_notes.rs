//! What payroll has said of the provider's lines: what one means, and that one has taken another's place.

use mcp_app_kit::{Error, Result};
use portal_frontend::{pages::LineNote, words as t};
use portal_model::RunId;

use super::{Line, Slip, Text};
use crate::{db::Reader, params, portal::Operation};

const MOST_NOTES: usize = 500;
const NAME_CHARACTERS: usize = 200;
const EXPLANATION_CHARACTERS: usize = 300;
const PAYSLIPS_SAMPLED: usize = 200;

pub struct LineNotes(pub Vec<LineNote>);

impl LineNotes {
    pub async fn load(db: &Reader) -> anyhow::Result<Self> {
        Ok(Self(db.all("SELECT name, earlier_name, explanation FROM line_notes ORDER BY name_key", &[]).await?))
    }

    pub fn of(&self, name: &str) -> Option<&LineNote> {
        self.0.iter().find(|note| note.name.eq_ignore_ascii_case(name))
    }

    /// Gives lines the name that they have since. Only payslips from before the new name first appears are touched,
    /// because another provider may go on using the old one.
    pub fn rename_in<'a>(&'a self, slips: &mut [Slip<'a>]) {
        let is_named = |line: &Line<Text>, name: &str| line.description.eq_ignore_ascii_case(name);
        let mut renames: Vec<_> = (self.0.iter())
            .filter_map(|note| {
                let old = note.earlier_name.as_deref()?;
                let since = slips.iter().position(|slip| slip.lines.iter().any(|line| is_named(line, &note.name)))?;
                Some((since, old, note.name.as_str()))
            })
            .collect();
        // In order of time, so that a line that was renamed twice gets its latest name.
        renames.sort_unstable();
        for (since, old, new) in renames {
            let lines = slips[..since].iter_mut().flat_map(|slip| &mut slip.lines);
            lines.filter(|line| is_named(line, old)).for_each(|line| line.description = Text(new.into()));
        }
    }
}

/// A note with neither an earlier name nor an explanation is removed.
pub async fn save(op: &Operation<'_>, note: LineNote) -> Result<()> {
    let typed = |field, text: Option<String>, most: usize| match text.map(|it| it.trim().to_owned()) {
        Some(text) if text.chars().count() > most => Err(Error::invalid(field, t::text_too_long(most))),
        text => Ok(text.filter(|text| !text.is_empty())),
    };
    let name = typed("name", Some(note.name), NAME_CHARACTERS)?.ok_or(Error::invalid("name", t::name_the_line()))?;
    let earlier_name = typed("earlier_name", note.earlier_name, NAME_CHARACTERS)?;
    let explanation = typed("explanation", note.explanation, EXPLANATION_CHARACTERS)?;
    let key = name.to_ascii_lowercase();
    op.execute("DELETE FROM line_notes WHERE name_key = $1", &params![key]).await?;
    if earlier_name.is_some() || explanation.is_some() {
        if op.one::<usize>("SELECT COUNT(*) FROM line_notes", &[]).await? >= MOST_NOTES {
            return Err(Error::conflict(t::too_many_line_notes(MOST_NOTES)));
        }
        let sql = "INSERT INTO line_notes (name_key, name, earlier_name, explanation) VALUES ($1, $2, $3, $4)";
        op.execute(sql, &params![key, name, earlier_name, explanation]).await?;
    }
    Ok(op.audit("line.note", "").await?)
}

/// Names from some payslips of each of these runs, to choose from.
pub async fn names_in(db: &Reader, runs: Vec<RunId>) -> anyhow::Result<Vec<String>> {
    let mut names = std::collections::BTreeSet::new();
    for run in runs {
        let sql = "SELECT lines FROM payslips WHERE run_id = $1 LIMIT $2";
        let slips: Vec<(Vec<Line>,)> = db.all(sql, &params![run, PAYSLIPS_SAMPLED]).await?;
        names.extend(slips.into_iter().flat_map(|(lines,)| lines).map(|line| line.description));
    }
    Ok(names.into_iter().take(MOST_NOTES).collect())
}
