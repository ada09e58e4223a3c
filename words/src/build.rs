//! Writes a function for each message, for a build script to call.

use std::{collections::BTreeMap, error::Error, fmt::Write, fs, path::Path};

use fluent_syntax::{
    ast::{Entry, Expression, InlineExpression, Pattern, PatternElement},
    parser,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Each message's variables, in the order in which they first appear.
type Messages = BTreeMap<String, Vec<String>>;

/// Reads `locales/LANGUAGE/*.ftl`, and writes `words.rs` in `OUT_DIR`.
pub fn generate() -> Result<()> {
    println!("cargo::rerun-if-changed=locales");
    let mut sources = BTreeMap::new();
    for folder in fs::read_dir("locales")? {
        let folder = folder?;
        sources.insert(folder.file_name().to_string_lossy().into_owned(), read_all(&folder.path())?);
    }
    Ok(fs::write(Path::new(&std::env::var("OUT_DIR")?).join("words.rs"), code_for(&sources)?)?)
}

fn read_all(folder: &Path) -> Result<String> {
    let mut files = fs::read_dir(folder)?.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    files.iter().map(|file| Ok(fs::read_to_string(file)? + "\n")).collect()
}

fn code_for(sources: &BTreeMap<String, String>) -> Result<String> {
    let english = messages_in(sources.get("en").ok_or("locales/en is missing")?)?;
    for (language, source) in sources {
        check_against(&english, &messages_in(source)?).map_err(|fault| format!("locales/{language}: {fault}"))?;
    }
    let sources: Vec<_> = sources.iter().collect();
    let keys: Vec<_> = english.keys().collect();
    let mut code =
        format!("pub static CATALOG: mcp_app_words::Catalog = mcp_app_words::Catalog::new(&{sources:?}, &{keys:?});\n");
    for (index, (key, variables)) in english.iter().enumerate() {
        let parameters: Vec<_> = variables.iter().map(|name| format!("{name}: impl mcp_app_words::Argument")).collect();
        let arguments: Vec<_> = variables.iter().map(|name| format!("({name:?}, {name}.to_phrase())")).collect();
        writeln!(
            code,
            "pub fn {}({}) -> mcp_app_words::Phrase {{ CATALOG.phrase({index}, vec![{}]) }}",
            key.replace('-', "_"),
            parameters.join(", "),
            arguments.join(", ")
        )?;
    }
    Ok(code)
}

fn check_against(english: &Messages, translated: &Messages) -> Result<()> {
    if let Some(key) = translated.keys().find(|key| !english.contains_key(*key)) {
        return Err(format!("{key} is no message in English").into());
    }
    for (key, variables) in english {
        let used = translated.get(key).ok_or_else(|| format!("{key} is missing"))?;
        if used.len() != variables.len() || used.iter().any(|name| !variables.contains(name)) {
            return Err(format!("{key} must use the variables {variables:?}").into());
        }
    }
    Ok(())
}

fn messages_in(source: &str) -> Result<Messages> {
    let resource = parser::parse(source).map_err(|(_, errors)| {
        let entry = errors[0].slice.clone().map_or("", |range| &source[range]);
        format!("{}, in: {entry}", errors[0])
    })?;
    let mut messages = Messages::new();
    for entry in &resource.body {
        let Entry::Message(message) = entry else { continue };
        let mut variables = Vec::new();
        collect_variables(message.value.as_ref().ok_or("a message has no text")?, &mut variables);
        if messages.insert(message.id.name.into(), variables).is_some() {
            return Err(format!("{} is there twice", message.id.name).into());
        }
    }
    Ok(messages)
}

fn collect_variables(pattern: &Pattern<&str>, variables: &mut Vec<String>) {
    for element in &pattern.elements {
        let PatternElement::Placeable { expression } = element else { continue };
        let (inline, variants) = match expression {
            Expression::Inline(inline) => (inline, &[][..]),
            Expression::Select { selector, variants } => (selector, &variants[..]),
        };
        if let InlineExpression::VariableReference { id } = inline
            && !variables.iter().any(|known| known == id.name)
        {
            variables.push(id.name.into());
        }
        variants.iter().for_each(|variant| collect_variables(&variant.value, variables));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translation_must_have_the_same_messages_and_variables() {
        let with_german = |german: &str| {
            let sources = [("en", "owes = { $who } owes { $sum }"), ("de", german)];
            code_for(&sources.map(|(language, source)| (language.into(), source.into())).into())
        };
        assert!(with_german("owes = { $sum } schuldet { $who }").unwrap().contains("pub fn owes(who: impl"));
        for (german, fault) in [
            ("", "owes is missing"),
            ("owes = { $who } schuldet", "must use the variables"),
            ("owes = { $who } { $sum }\nmore = Mehr", "more is no message"),
            ("owes = { $who ", "in: owes"),
        ] {
            assert!(with_german(german).unwrap_err().to_string().contains(fault), "{german}");
        }
    }
}
