//! Keeps what callers put into a path, such as a key, out of the log.

use std::collections::HashSet;

/// The fixed segments of the contract's paths.
pub(super) struct RouteWords(HashSet<String>);

impl RouteWords {
    pub fn of<'a>(paths: impl Iterator<Item = &'a String>) -> Self {
        Self(paths.flat_map(|path| path.split('/')).map(str::to_owned).collect())
    }

    /// Writes `*` for every other segment. A path that matches no route may hold a key too, if it is mistyped.
    pub fn mask(&self, path: &str) -> String {
        let masked = |segment| if self.0.contains(segment) { segment } else { "*" };
        path.split('/').map(masked).collect::<Vec<_>>().join("/")
    }
}
