//! Where does a link lead?

use percent_encoding::percent_decode_str;
use std::borrow::Cow;

/// A place in the archive.
#[derive(Debug, PartialEq, Eq)]
pub struct Destination {
    pub path: String,
    pub fragment: String,
}

/// Text that does not decode to UTF-8 was not percent-encoded, and stays as it is.
pub fn decode(path: &str) -> String {
    percent_decode_str(path).decode_utf8().map_or_else(|_| path.into(), Into::into)
}

pub fn is_external(href: &str) -> bool {
    // RFC 3986 would also read the MediaWiki link "File:X.jpg" as a scheme, so ask for more.
    let scheme = href.split_once(':').map_or("", |(scheme, _)| scheme);
    let has_host = href[scheme.len()..].starts_with("://") && !scheme.contains(['/', '?', '#']);
    has_host || href.starts_with("//") || ["mailto", "tel", "geo", "data", "javascript", "news"].contains(&scheme)
}

/// What a relative `href` names, seen from the entry at `base`. The query stays, because crawled sites keep it in
/// their paths.
pub fn join(base: &str, href: &str) -> Destination {
    let (target, fragment) = href.split_once('#').unwrap_or((href, ""));
    let fragment = decode(fragment);
    if target.is_empty() {
        return Destination { path: base.into(), fragment };
    }
    // Only the link is percent-encoded. The base is already a path.
    let mut segments: Vec<Cow<str>> = Vec::new();
    if !target.starts_with('/') {
        segments.extend(base.split('/').map(Cow::from));
        segments.pop();
    }
    for segment in target.trim_start_matches('/').split('/') {
        match segment {
            "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(decode(segment).into()),
        }
    }
    Destination { path: segments.join("/"), fragment }
}

/// A relative link of the entry at `base`, as one that leads to the same place from anywhere.
pub fn from_root(base: &str, href: &str) -> Option<String> {
    let start = match href.as_bytes() {
        [b'#', b'/', ..] => base,
        [] | [b'#' | b'/', ..] => return None,
        _ if is_external(href) => return None,
        _ => base.rfind('/').map_or("", |slash| &base[..=slash]),
    };
    Some(format!("/{}{href}", start.replace('%', "%25").replace('#', "%23")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_decoded_and_its_base_is_not() {
        let found = join("A/100%25/q/1.html", "../Caf%C3%A9?p=2#The%20menu");
        assert_eq!((&*found.path, &*found.fragment), ("A/100%25/Café?p=2", "The menu"));
        assert_eq!(join("a/b", "../../../c").path, "c");
        assert_eq!(join("a/b", "/c").path, "c");
    }

    #[test]
    fn a_wikis_namespace_is_no_scheme() {
        assert!(is_external("https://example.org") && is_external("mailto:a@example.org"));
        assert!(!is_external("File:Cone.jpg") && !is_external("go?to=https://example.org"));
    }
}
