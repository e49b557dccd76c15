//! Judges a regular expression as `new RegExp(text)` does on the edge's Node.

use regress::{Flags, Regex};

/// regress recurses once per alternative, and the longest value can have two thousand.
const STACK_BYTES: usize = 64 << 20;

/// An error says what is wrong with it.
pub fn check(pattern: &str) -> Result<(), String> {
    let pattern = as_node_reads_it(pattern)?;
    let compile = move || {
        Regex::from_unicode(pattern.encode_utf16().map(u32::from), Flags::default()).map(drop)
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(compile);
    let compiled =
        thread.ok().and_then(|thread| thread.join().ok()).ok_or("it could not be checked")?;
    compiled.map_err(|error| error.to_string())
}

/// Rewrites what regress is more lenient about into something that it judges as Node would the original.
fn as_node_reads_it(pattern: &str) -> Result<String, &'static str> {
    let (mut letters, mut rewritten, mut is_in_class) = (pattern.chars(), String::new(), false);
    while let Some(letter) = letters.next() {
        let rest = letters.as_str();
        match letter {
            // Without the u flag, this is a plain u.
            '\\' if rest.starts_with("u{") => {}
            // Like any other assertion, it cannot be repeated.
            '\\' if !is_in_class && rest.starts_with(['b', 'B']) => {
                rewritten.extend(letters.next().map(|_| '^'))
            }
            '\\' => rewritten.extend([Some(letter), letters.next()].into_iter().flatten()),
            '(' if !is_in_class
                && rest
                    .strip_prefix('?')
                    .is_some_and(|flags| flags.starts_with(['i', 'm', 's', '-'])) =>
            {
                return Err("flags cannot be set inside it; use caseSensitive");
            }
            _ => {
                is_in_class = letter == '[' || (is_in_class && letter != ']');
                rewritten.push(letter);
            }
        }
    }
    Ok(rewritten)
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn it_agrees_with_node() {
        let (deep, wide) = ("(".repeat(2_000), ["a"; 2_048].join("|"));
        for valid in [
            r"^/(?<id>\d+)(?!x)\k<id>",
            "(?<=a)b",
            "[^]",
            r"\-a{",
            "a{99999999}",
            r"\ba[\b(?i]+\\b+",
            "😀+",
            &wide,
        ] {
            assert_eq!(check(valid), Ok(()), "{valid}");
        }
        for invalid in [
            "(?i)a",
            "(?i:a)",
            "(?P<id>a)",
            "a++",
            "[z-a]",
            "*.html",
            r"\b+",
            r"\B{2}",
            "[😀-😎]",
            r"\u{61}+",
            "a\\",
            &deep,
        ] {
            assert!(check(invalid).is_err(), "{invalid}");
        }
    }
}
