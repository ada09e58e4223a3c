//! Gives the variables of a wrapper's script short names, which saves a quarter of its size.
//!
//! A name gets the same short name everywhere, so scopes need not be known. The script must therefore not use one
//! name both for a variable and for a global of the browser, and must have no class and no label.
//! `e2e/tests/wrapper.test.js` proves with a real parser that the result is the same program.

use std::collections::{BTreeMap, HashSet};

use super::tokens::{self, Kind, Token};

const BEFORE_A_BLOCK: [&str; 10] = ["", ")", "=>", ";", "{", "}", "else", "try", "catch", "finally"];
const DECLARERS: [&str; 3] = ["const", "let", "function"];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Variable,
    /// As in `{ name }`, where it is a key as well.
    Shorthand,
    Other,
}

pub(super) fn shorten(script: &str) -> String {
    let tokens = tokens::of(script);
    let roles = roles_of(&tokens);
    let short_names = choose_names(&tokens, &roles);
    let mut output = String::new();
    for (token, role) in tokens.iter().zip(roles) {
        output += token.gap;
        match (role, short_names.get(token.text)) {
            (Role::Variable, Some(short)) => output += short,
            (Role::Shorthand, Some(short)) => output.extend([token.text, ":", short]),
            _ => output += token.text,
        }
    }
    output
}

/// The text of the token `distance` places from `at`, or nothing at either end of the script.
fn near<'a>(tokens: &[Token<'a>], at: usize, distance: isize) -> &'a str {
    at.checked_add_signed(distance).and_then(|at| tokens.get(at)).map_or("", |token| token.text)
}

fn roles_of(tokens: &[Token]) -> Vec<Role> {
    // For each open bracket, whether it is an object's.
    let mut brackets = Vec::new();
    let role_of = |(at, token): (usize, &Token)| {
        let before = near(tokens, at, -1);
        match token.text {
            "(" | "[" | "{" => brackets.push(token.text == "{" && !BEFORE_A_BLOCK.contains(&before)),
            ")" | "]" | "}" => _ = brackets.pop(),
            _ => {}
        }
        let before_member = if before == "async" { near(tokens, at, -2) } else { before };
        let is_key = brackets.last() == Some(&true) && ["{", ","].contains(&before_member);
        match near(tokens, at, 1) {
            _ if token.kind != Kind::Word || before == "." => Role::Other,
            "," | "}" | "=" if is_key => Role::Shorthand,
            _ if is_key => Role::Other,
            _ => Role::Variable,
        }
    };
    tokens.iter().enumerate().map(role_of).collect()
}

/// The names after `const`, `let` and `function`, and those in parameter lists and in patterns.
fn declared_names<'a>(tokens: &[Token<'a>], roles: &[Role]) -> HashSet<&'a str> {
    let mut declared = HashSet::new();
    let mut openings = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_before_arrow = near(tokens, at, 1) == "=>";
        match token.text {
            "(" | "[" | "{" => openings.push(at),
            ")" | "]" | "}" => {
                let start = openings.pop().unwrap_or(at);
                let follows_declarer = DECLARERS.contains(&near(tokens, start, -1));
                if is_before_arrow || follows_declarer || near(tokens, start, -2) == "function" {
                    let bound = (start..at).filter(|it| roles[*it] != Role::Other && near(tokens, *it, -1) != "=");
                    declared.extend(bound.map(|it| tokens[it].text));
                }
            }
            _ if is_before_arrow || DECLARERS.contains(&near(tokens, at, -1)) => _ = declared.insert(token.text),
            _ => {}
        }
    }
    declared
}

/// The names that are used most get a single letter. One that a short name would not make shorter stays.
fn choose_names<'a>(tokens: &[Token<'a>], roles: &[Role]) -> BTreeMap<&'a str, String> {
    let declared = declared_names(tokens, roles);
    let mut uses: BTreeMap<&str, Vec<Role>> = BTreeMap::new();
    for (token, role) in tokens.iter().zip(roles).filter(|(_, role)| **role != Role::Other) {
        uses.entry(token.text).or_default().push(*role);
    }
    let is_worth_it = |name: &str, roles: &[Role]| {
        let shorthands = roles.iter().filter(|role| **role == Role::Shorthand).count();
        (name.len() - 1) * (roles.len() - shorthands) > 3 * shorthands
    };
    let mut names: Vec<_> =
        uses.iter().filter(|(it, roles)| declared.contains(*it) && is_worth_it(it, roles)).collect();
    names.sort_by_key(|(_, roles)| std::cmp::Reverse(roles.len()));
    // No keyword has a digit, so none of these is one.
    let letters = || ('a'..='z').chain('A'..='Z');
    let numbered = (0..).flat_map(|number| letters().map(move |letter| format!("{letter}{number}")));
    let free = letters().map(String::from).chain(numbered).filter(|short| !uses.contains_key(short.as_str()));
    names.into_iter().map(|(name, _)| *name).zip(free).collect()
}

#[cfg(test)]
mod tests {
    use super::shorten;

    #[test]
    fn variables_get_short_names_and_nothing_else_changes() {
        let cases = [
            ("const total=1;f(total,x.total,'total',/total/g)", "const a=1;f(a,x.total,'total',/total/g)"),
            ("let total;f({total,b:total},{total:1,total(){}})", "let a;f({total:a,b:a},{total:1,total(){}})"),
            ("({total,key:other=window})=>`total${total+other}`", "({total:b,key:a=window})=>`total${b+a}`"),
            ("function half(whole){return whole/2/whole}half(...g)", "function b(a){return a/2/a}b(...g)"),
        ];
        for (source, shortened) in cases {
            assert_eq!(shorten(source), shortened);
        }
    }
}
