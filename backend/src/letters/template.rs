//! The wording of a letter. Each line is a paragraph, with blanks such as `[name]`.

use mcp_app_kit::{Error, Result};
use portal_frontend::{Phrase, pages::LETTER_BLANKS, words as t};

use crate::{db::Reader, params, portal::Operation};

pub const SALARY: &str = "salary";
const MOST_CHARACTERS: usize = 3000;

/// The company's own, or else the portal's.
pub async fn in_force(db: &Reader, language: &str) -> anyhow::Result<String> {
    let own = db.optional("SELECT template FROM letter_templates WHERE language = $1", &params![language]).await?;
    Ok(own.unwrap_or_else(|| t::letter_template().text(language)))
}

/// An empty one goes back to the portal's.
pub async fn save(op: &Operation<'_>, language: &str, typed: &str) -> Result<()> {
    let template = typed.trim().replace("\r\n", "\n");
    op.execute("DELETE FROM letter_templates WHERE language = $1", &params![language]).await?;
    if !template.is_empty() {
        fault_in(&template).map_or(Ok(()), |fault| Err(Error::invalid("template", fault)))?;
        let sql = "INSERT INTO letter_templates (language, template) VALUES ($1, $2)";
        op.execute(sql, &params![language, template]).await?;
    }
    Ok(op.audit("letter.template", language).await?)
}

fn fault_in(template: &str) -> Option<Phrase> {
    let blanks = || template.lines().flat_map(pieces).filter_map(|(_, blank)| blank);
    match blanks().find(|blank| !LETTER_BLANKS.contains(blank)) {
        _ if template.chars().count() > MOST_CHARACTERS => Some(t::text_too_long(MOST_CHARACTERS)),
        Some(unknown) => Some(t::unknown_blank(format!("[{unknown}]"))),
        None if !blanks().any(|blank| blank == SALARY) => Some(t::template_lacks_salary()),
        None => None,
    }
}

/// Each stretch of text, with the name of the blank that follows it.
fn pieces(line: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    line.split_inclusive(']').map(|piece| match piece.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        Some((text, blank)) => (text, Some(blank)),
        None => (piece, None),
    })
}

/// A paragraph with a blank that has no value is left out. A value is never searched for blanks itself.
pub fn fill(template: &str, value_of: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let paragraph = |line: &str| -> Option<String> {
        pieces(line)
            .map(|(text, blank)| Some(text.to_owned() + &blank.map_or(Some(String::new()), &value_of)?))
            .collect()
    };
    template.lines().map(str::trim).filter(|line| !line.is_empty()).filter_map(paragraph).collect()
}
