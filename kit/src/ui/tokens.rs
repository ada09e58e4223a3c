//! Splits one of the kit's own scripts into tokens. Joined again, they are the script.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A name or a keyword.
    Word,
    Punctuation,
    /// A string, a number, a pattern, or the text of a template between two of its expressions.
    Literal,
}

#[derive(Debug)]
pub(super) struct Token<'a> {
    /// The white space and the comments before it.
    pub gap: &'a str,
    pub text: &'a str,
    pub kind: Kind,
}

pub(super) fn of(script: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    // For each open brace, whether it holds an expression of a template.
    let mut braces = Vec::new();
    let mut rest = script;
    loop {
        let (gap, code) = rest.split_at(gap_length(rest));
        let Some(first) = code.chars().next() else { return tokens };
        let is_in_template = first == '}' && braces.pop() == Some(true);
        let (kind, length) = match first {
            _ if first == '`' || is_in_template => (Kind::Literal, length_through(code, &["`", "${"])),
            '\'' => (Kind::Literal, length_through(code, &["'"])),
            '"' => (Kind::Literal, length_through(code, &["\""])),
            '/' if !tokens.last().is_some_and(Token::ends_a_value) => (Kind::Literal, pattern_length(code)),
            '0'..='9' => (Kind::Literal, word_length(code)),
            _ if is_word_letter(first) => (Kind::Word, word_length(code)),
            _ if code.starts_with("...") => (Kind::Punctuation, 3),
            _ if code.starts_with("=>") => (Kind::Punctuation, 2),
            _ => (Kind::Punctuation, first.len_utf8()),
        };
        let token = Token { gap, text: &code[..length], kind };
        if token.text.ends_with('{') {
            braces.push(kind == Kind::Literal);
        }
        tokens.push(token);
        rest = &code[length..];
    }
}

impl Token<'_> {
    /// After a value a slash divides, and anywhere else it starts a pattern.
    fn ends_a_value(&self) -> bool {
        match self.kind {
            Kind::Word => self.text != "return",
            Kind::Literal => !self.text.ends_with('{'),
            Kind::Punctuation => [")", "]"].contains(&self.text),
        }
    }
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || "_$".contains(letter)
}

fn word_length(code: &str) -> usize {
    code.find(|letter| !is_word_letter(letter)).unwrap_or(code.len())
}

fn gap_length(code: &str) -> usize {
    let mut rest = code.trim_start();
    while let Some((_, end)) = [("//", "\n"), ("/*", "*/")].into_iter().find(|(start, _)| rest.starts_with(start)) {
        rest = rest.split_once(end).map_or("", |(_, after)| after).trim_start();
    }
    code.len() - rest.len()
}

/// From the opening character through the first of `ends` that is not escaped.
fn length_through(code: &str, ends: &[&str]) -> usize {
    let mut letters = code.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if let Some(end) = ends.iter().find(|end| code[at..].starts_with(**end)) {
            return at + end.len();
        }
    }
    code.len()
}

/// With its flags. A slash in a character class must be escaped too.
fn pattern_length(code: &str) -> usize {
    let length = length_through(code, &["/"]);
    length + word_length(&code[length..])
}
