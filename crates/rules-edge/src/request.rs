//! A request, as a browser sends it and the edge function sees it.

use percent_encoding::{AsciiSet, CONTROLS};
use std::collections::BTreeMap;
use std::sync::Arc;
use url::{Position, Url};

/// CloudFront refuses a longer URL.
pub const MAX_URL_BYTES: usize = 8192;

/// Browsers encode these both in a path and in a query.
pub(crate) const ALWAYS_ENCODED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>');
/// CloudFront never shows this header to an edge function, which then takes the protocol for `https`.
const HIDDEN_HEADER: &str = "x-forwarded-proto";
const COUNTRY_HEADER: &str = "cloudfront-viewer-country";

/// One request to the edge.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    url: Url,
    /// The headers that were added.
    pub(crate) headers: Arc<BTreeMap<String, String>>,
    /// The country that was set, and not one from a header.
    pub(crate) given_country: Option<String>,
}

/// Why no browser could request a URL from CloudFront.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadUrl {
    /// It has another scheme, or none and no leading slash.
    #[error("is neither a path that starts with / nor a URL that starts with http:// or https://")]
    NotHttp,
    /// It cannot be parsed.
    #[error("is no valid URL: {0}")]
    Invalid(#[from] url::ParseError),
    /// It is over [`MAX_URL_BYTES`].
    #[error("has more than {MAX_URL_BYTES} bytes once encoded, which CloudFront refuses")]
    TooLong,
}

impl Request {
    /// A request for a whole URL, or for a path on `host`.
    pub fn new(host: &str, path_or_url: &str) -> Result<Self, BadUrl> {
        let text = path_or_url.trim();
        // Not resolved as a link, which would read `//a` as the host `a`.
        let url = if text.starts_with('/') {
            Url::parse(&format!("https://{host}{text}"))
        } else {
            Url::parse(text)
        };
        if url == Err(url::ParseError::RelativeUrlWithoutBase) {
            return Err(BadUrl::NotHttp);
        }
        Ok(Self { url: as_sent(url?)?, headers: Arc::default(), given_country: None })
    }

    /// The request that a browser makes for this `Location`, with the same headers and country.
    pub fn follow(&self, location: &str) -> Result<Self, BadUrl> {
        let url = as_sent(self.url.join(location)?)?;
        Ok(Self { url, headers: self.headers.clone(), given_country: self.given_country.clone() })
    }

    /// Adds a header. The edge reads only a name's first value, and `Host` is always the URL's.
    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        let entry = Arc::make_mut(&mut self.headers).entry(name.to_ascii_lowercase());
        entry.or_insert_with(|| value.trim_matches([' ', '\t']).to_owned());
        self
    }

    /// Sets the viewer's country, as an ISO code in any case.
    pub fn with_country(mut self, code: &str) -> Self {
        self.given_country = Some(code.trim().to_ascii_uppercase()).filter(|code| !code.is_empty());
        self
    }

    /// The encoded URL, without a fragment.
    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    /// The `Host` header: in lower case, with the port unless that is the default.
    pub fn host(&self) -> &str {
        &self.url[Position::BeforeHost..Position::AfterPort]
    }

    /// The encoded path.
    pub fn path(&self) -> &str {
        self.url.path()
    }

    /// The encoded query, without its `?`.
    pub fn query(&self) -> &str {
        self.url.query().unwrap_or_default()
    }

    /// The path, then `?` and the query unless that is empty.
    pub fn path_and_query(&self) -> &str {
        if self.query().is_empty() { self.path() } else { &self.url[Position::BeforePath..] }
    }

    /// A header's value, by its name in lower case. It is empty if the header is absent.
    pub(crate) fn header(&self, name: &str) -> &str {
        match name {
            "host" => self.host(),
            HIDDEN_HEADER => "",
            _ => self.headers.get(name).map_or("", String::as_str),
        }
    }

    pub(crate) fn cookie(&self, name: &str) -> Option<&str> {
        let mut cookies = self.header("cookie").split(';').filter_map(|each| each.split_once('='));
        cookies.find(|(own, _)| own.trim() == name).map(|(_, value)| value.trim())
    }

    pub(crate) fn country(&self) -> Option<&str> {
        let header = || Some(self.header(COUNTRY_HEADER)).filter(|code| !code.is_empty());
        self.given_country.as_deref().or_else(header)
    }

    /// Whether the viewer says something about the protocol that the edge function cannot see.
    pub(crate) fn has_hidden_protocol(&self) -> bool {
        self.url.scheme() == "http" || self.headers.contains_key(HIDDEN_HEADER)
    }
}

fn as_sent(mut url: Url) -> Result<Url, BadUrl> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err(BadUrl::NotHttp);
    }
    url.set_fragment(None);
    url.set_password(None).and_then(|()| url.set_username("")).map_err(|()| BadUrl::NotHttp)?;
    if url.as_str().len() > MAX_URL_BYTES { Err(BadUrl::TooLong) } else { Ok(url) }
}
