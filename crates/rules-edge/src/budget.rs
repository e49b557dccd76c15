//! Bounds the work that matching may do.

/// The steps that are left. One step is about one instruction of a regular expression.
#[derive(Debug, Clone)]
pub struct Budget {
    left: u64,
}

/// The answer would take more work than the budget allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("it takes too long to match")]
pub struct GaveUp;

impl Budget {
    /// A budget of this many steps.
    pub fn new(steps: u64) -> Self {
        Self { left: steps }
    }

    /// Enough for a full page of ordinary rules on every step of a trace.
    pub fn for_trace() -> Self {
        Self::new(40_000_000)
    }

    /// Enough for the findings of well over 10,000 ordinary rules: about two seconds of a core.
    pub fn for_findings() -> Self {
        Self::new(200_000_000)
    }

    /// The steps not spent yet.
    pub fn left(&self) -> u64 {
        self.left
    }

    /// Takes steps, or all that are left if those are too few.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), GaveUp> {
        let left = self.left.checked_sub(steps as u64);
        self.left = left.unwrap_or(0);
        left.map(drop).ok_or(GaveUp)
    }

    /// Gives `work` an eighth of what is left, so that one slow rule does not starve the others.
    pub(crate) fn share<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut share = Self::new(self.left / 8);
        self.left -= share.left;
        let result = work(&mut share);
        self.left += share.left;
        result
    }
}
