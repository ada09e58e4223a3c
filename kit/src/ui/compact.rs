//! Drops comments and needless white space. Hosts copy a wrapper into each conversation, so size counts.

struct Language {
    /// Whether two characters mean the same without a space between them.
    needs_no_space: fn(char, char) -> bool,
    /// The characters after which a line break means nothing.
    joining_ends: &'static [char],
    /// The separator that means nothing before a closing brace.
    separator: char,
}

pub(super) fn style(source: &str) -> String {
    // A space before a colon stays, because `a :hover` and `a:hover` select different elements.
    let needs_no_space = |before, after| "{};,>:".contains(before) || "{};,>".contains(after);
    Language { needs_no_space, joining_ends: &['{', '}', ';', ','], separator: ';' }.compact(source)
}

pub(super) fn script(source: &str) -> String {
    // Two signs stay apart, because `a - -b` is not `a--b`.
    let needs_no_space = |before, after| {
        let pair = [before, after];
        pair.iter().any(|it| "{}()[];,:=<>?|&!'".contains(*it))
            || pair.iter().filter(|it| "+-".contains(**it)).count() == 1
    };
    Language { needs_no_space, joining_ends: &['{', ';', ','], separator: ',' }.compact(source)
}

impl Language {
    fn compact(&self, source: &str) -> String {
        let mut output = String::new();
        let mut in_comment = false;
        let mut in_template = false;
        for line in source.lines() {
            let code = line.trim();
            if !in_template && (in_comment || code.is_empty() || code.starts_with("//") || code.starts_with("/*")) {
                in_comment = (in_comment || code.starts_with("/*")) && !code.ends_with("*/");
                continue;
            }
            let rest = if in_template { line } else { self.copy_plain_start(line, &mut output) };
            output.push_str(rest);
            in_template ^= rest.matches('`').count() % 2 == 1;
            if in_template || !rest.is_empty() || !output.ends_with(self.joining_ends) {
                output.push('\n');
            }
        }
        output
    }

    /// Compacts a line as far as that needs no parser, and returns the rest: a slash, say, may start a pattern.
    fn copy_plain_start<'a>(&self, line: &'a str, output: &mut String) -> &'a str {
        let mut rest = line.trim_start();
        while let Some(letter) = rest.chars().next() {
            if let Some((_, after)) = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/"))
                && after.starts_with(' ')
            {
                rest = after;
                continue;
            }
            let length = match letter {
                '/' | '\\' => None,
                '\'' | '"' | '`' => plain_string_length(rest, letter),
                _ => Some(letter.len_utf8()),
            };
            let Some((token, after)) = length.map(|length| rest.split_at(length)) else { break };
            if letter == '}' && output.ends_with(self.separator) {
                output.pop();
            }
            let neighbours = output.chars().next_back().zip(after.chars().next());
            if letter != ' ' || neighbours.is_some_and(|(before, next)| !(self.needs_no_space)(before, next)) {
                output.push_str(token);
            }
            rest = after;
        }
        rest
    }
}

/// The length of the string that `text` starts with, unless it holds an escape or a nested template, or runs on.
fn plain_string_length(text: &str, quote: char) -> Option<usize> {
    let (content, _) = text[1..].split_once(quote)?;
    let is_nested = quote == '`' && content.matches('{').count() != content.matches('}').count();
    (!content.contains('\\') && !is_nested).then_some(content.len() + 2)
}

#[cfg(test)]
mod tests {
    use super::{script, style};

    #[test]
    fn only_white_space_that_means_nothing_goes() {
        let cases = [
            ("const a = /** @type {B} */ (b);\n  // Why.\n  c(a, 'x = y');", "const a=(b);c(a,'x = y');"),
            ("a = b - -c + d\nreturn e", "a=b- -c+d\nreturn e\n"),
            ("f(/ = '/, 1);\ng(); // so,\nh();", "f(/ = '/, 1);\ng();// so,\nh();"),
            ("f('it\\'s = ', `a ${b ? ` = ` : c}`);", "f('it\\'s = ', `a ${b ? ` = ` : c}`);\n"),
            ("f(`a ${b ? ` = ` : c}`);", "f(`a ${b ? ` = ` : c}`);\n"),
            ("f(`a,\n\n  // b = c\n`);", "f(`a,\n\n  // b = c\n`);\n"),
        ];
        for (source, compacted) in cases {
            assert_eq!(script(source), compacted);
        }
        assert_eq!(
            style("a :hover,\nb > i { width: calc(1px + 2%); content: ', '; }\n"),
            "a :hover,b>i{width:calc(1px + 2%);content:', '}"
        );
    }
}
