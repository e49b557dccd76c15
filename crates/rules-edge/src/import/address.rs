//! Turns a source or a target, as people write it, into what a browser sends or follows.

use super::{is_invisible, quoted};
use crate::request::ALWAYS_ENCODED;
use crate::{MAX_URL_BYTES, Request};
use icu_normalizer::ComposingNormalizer;
use percent_encoding::utf8_percent_encode;
use url::{Position, Url};

/// Other tools list regular expressions as sources. Read as a path, one would never match.
const REGEX_SIGNS: [&str; 9] = ["(.*", "(.+", "/.*", "/.+", "[^", "[0-9", "[a-z", "(?", "\\"];

pub fn is_url(text: &str) -> bool {
    let has_prefix = |prefix: &str| {
        text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    has_prefix("https://") || has_prefix("http://")
}

pub fn is_address(text: &str) -> bool {
    text.starts_with('/') || is_url(text)
}

pub fn host_of(target: &str) -> Option<String> {
    Url::parse(target).ok()?.host_str().map(str::to_owned)
}

/// Splits a URL before its path. A path has an empty origin.
pub fn split_origin(address: &str) -> (&str, &str) {
    let host_start = address.find("//").filter(|_| is_url(address)).map(|slashes| slashes + 2);
    address.split_at(host_start.map_or(0, |start| {
        address[start..].find(['/', '?', '#']).map_or(address.len(), |length| start + length)
    }))
}

/// The path and query that a browser sends for a source.
pub fn source(written: &str, host: &str) -> Result<String, String> {
    let refuse = |why: &str| format!("the source {} {why}", quoted(written));
    if written.is_empty() {
        return Err("it has no source".to_owned());
    }
    check_text(written).map_err(refuse)?;
    if written.contains('#') {
        return Err(refuse("has a fragment, which browsers never send: remove it from the # on"));
    }
    if written.starts_with('^')
        || written.ends_with('$')
        || REGEX_SIGNS.iter().any(|sign| written.contains(sign))
    {
        return Err(refuse(
            "looks like a regular expression: write a path with * or :name, or post it as a rule",
        ));
    }
    let first_segment = written.split(['/', '?']).next().unwrap_or_default();
    let url = if is_url(written) {
        written.to_owned()
    } else if written.starts_with("//") {
        format!("https:{written}")
    } else if first_segment.eq_ignore_ascii_case(host) || starts_with_host(written) {
        format!("https://{written}")
    } else if written.starts_with('/') {
        format!("https://{host}{written}")
    } else if lacks_only_its_slash(written) {
        format!("https://{host}/{written}")
    } else {
        return Err(refuse("is neither a path nor an http(s) URL: start a path with /"));
    };
    let request = Request::new(host, &url).map_err(|_| refuse("is no URL that a browser sends"))?;
    if request.host() != host {
        return Err(refuse(&format!(
            "is on another host than {host}: import it there, or start it with a single / if it is a path"
        )));
    }
    Ok(request.path_and_query().to_owned())
}

/// `old.html`, but not a formula, a path in quotes, `mailto:…` or a mistyped `https//…`.
fn lacks_only_its_slash(written: &str) -> bool {
    let first_segment = written.split(['/', '?']).next().unwrap_or_default();
    written.starts_with(|letter: char| letter.is_alphanumeric() || "*:?%._~".contains(letter))
        && !first_segment.trim_start_matches(':').contains(':')
        && !written[first_segment.len()..].starts_with("//")
}

/// `www.example.org/old`, but not `old.html` or `index.php/old`.
fn starts_with_host(written: &str) -> bool {
    let written = written.to_ascii_lowercase();
    let (first, rest) = written.split_at(written.find(['/', '?']).unwrap_or(written.len()));
    let name = first.split(':').next().unwrap_or_default();
    let Some((before, ending)) = name.rsplit_once('.') else { return false };
    let is_script = ["php", "htm", "html", "asp", "aspx", "jsp", "cfm", "cgi"].contains(&ending);
    let may_be_domain =
        !before.is_empty() && ending.len() > 1 && ending.chars().all(char::is_alphabetic);
    may_be_domain
        && !is_script
        && (rest.starts_with('/')
            || name.starts_with("www.")
            || ["com", "org", "net"].contains(&ending))
}

/// A target that is fit for a `Location` header.
pub fn target(written: &str) -> Result<String, String> {
    let refuse = |why: &str| format!("the target {} {why}", quoted(written));
    check_text(written).map_err(refuse)?;
    if !is_address(written) || written.starts_with("//") {
        return Err(refuse("must start with a single /, or with https:// or http://"));
    }
    if written.contains('\\') {
        return Err(refuse("has a backslash: write / or %5C"));
    }
    let (origin, rest) = split_origin(written);
    let rest = utf8_percent_encode(rest, ALWAYS_ENCODED);
    if origin.is_empty() {
        return Ok(rest.to_string());
    }
    if origin.contains(['$', '*']) || origin.contains(":splat") {
        return Err(refuse("lets the request choose the host: put a / after the host's name"));
    }
    let is_plain = |letter: char| letter.is_alphanumeric() || "-._:/[]".contains(letter);
    let url = Url::parse(origin).ok().filter(|_| origin.chars().all(is_plain));
    let url = url.ok_or_else(|| refuse("has no valid host"))?;
    let origin = if origin.is_ascii() { origin } else { &url[..Position::BeforePath] };
    Ok(format!("{origin}{rest}"))
}

/// macOS writes file names so. Whether the site's URL has the letter whole or in parts, the file cannot tell.
fn has_decomposed_letter(text: &str) -> bool {
    ComposingNormalizer::new_nfc().normalize(text).chars().count() < text.chars().count()
}

/// Refuses what copying and saving do to an address. Encoded, it would be one that nobody visits.
fn check_text(written: &str) -> Result<(), &'static str> {
    let is_hidden = |letter: char| {
        letter.is_control() || is_invisible(letter) || (letter.is_whitespace() && letter != ' ')
    };
    let is_read_as_latin = |(first, second): (char, char)| {
        matches!((first, second), ('Â' | 'Ã' | 'Ð' | 'Ñ', '\u{a0}'..='\u{bf}') | ('â', '€'))
    };
    let fault = if written.len() > MAX_URL_BYTES {
        "is longer than a URL may be"
    } else if written.contains(is_hidden) {
        "has a line break, a tab, a no-break space or an invisible character: type it again"
    } else if has_decomposed_letter(written) {
        "has an accent apart from its letter, which is another URL: type the letter again, or percent-encode it"
    } else if written.contains("??")
        || written.chars().zip(written.chars().skip(1)).any(is_read_as_latin)
    {
        "has letters that a wrong encoding has garbled: type them again, and save the file as UTF-8"
    } else if written.contains(['<', '>']) {
        "has markup in it: leave only the address, or percent-encode < and >"
    } else if written.split([' ', ',', ';']).skip(1).any(is_address) && !written.contains('?') {
        "holds two addresses: give each a cell. A _redirects file is sent as text/plain, and CSV as text/csv"
    } else {
        return Ok(());
    };
    Err(fault)
}
