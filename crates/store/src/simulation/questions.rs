//! The reads, each as an engine answers it and as the model does.

use super::model::{Everything, Figures, Model, Shown, Verdict};
use super::workload::{KEYS, currencies};
use payments::{DecisionFault, Number, Query, Request};
use std::cmp::Reverse;
use window::{Currency, Engine, Name, Ranking, Scope, Span, TopQuery};

#[derive(Debug, Clone)]
pub(super) enum Question {
    Series(Scope<'static>, Span),
    Top(TopQuery),
    /// Every series, over the retention and over this window.
    Everything(Span),
    /// Whether each of these ids is known.
    Known(Vec<Name>),
    /// The controls, and where every key stands.
    Controls,
    /// The payments or denials from this number on.
    Payments(Query, Number),
    DryRun(Request),
}

#[derive(Debug, PartialEq)]
pub(super) enum Finding {
    Series(Option<String>, Figures),
    WindowTooLong,
    IsKnown(bool),
    Controls(Everything),
    Payment(Box<Shown>),
    UnknownControl,
    Decided(Result<Verdict, DecisionFault>),
}

pub(super) type View = Vec<Finding>;

impl Question {
    pub fn ask_model(&self, model: Model) -> View {
        let naive = match self {
            Self::Controls => return vec![Finding::Controls(model.controls.everything(&KEYS))],
            Self::Known(ids) => {
                return ids.iter().map(|id| Finding::IsKnown(model.knows(id))).collect();
            }
            Self::Payments(query, first) => {
                let Ok(all) = model.controls.search(query) else {
                    return vec![Finding::UnknownControl];
                };
                return all
                    .into_iter()
                    .take_while(|shown| shown.0.number >= *first)
                    .map(|shown| Finding::Payment(shown.into()))
                    .collect();
            }
            Self::DryRun(request) => return vec![Finding::Decided(model.dry_run(request))],
            _ => &model.naive,
        };
        let read = |scope, window: Span| {
            (window <= naive.config.retention)
                .then(|| Figures::of(&naive.amounts(scope, window.millis())))
        };
        self.answer(naive.config.retention, read)
    }

    pub fn ask_engine(&self, engine: &Engine) -> View {
        let read = |scope, window| engine.read(scope, window).ok().map(Figures::from);
        self.answer(engine.config().retention, read)
    }

    fn answer(
        &self,
        retention: Span,
        read: impl Fn(Scope<'static>, Span) -> Option<Figures>,
    ) -> View {
        let find = |scope: Scope<'static>, window| {
            let found = |figures| Finding::Series(scope.key.map(str::to_owned), figures);
            read(scope, window).map_or(Finding::WindowTooLong, found)
        };
        match self {
            Self::Series(scope, window) => vec![find(*scope, *window)],
            Self::Top(query) if query.window > retention => vec![Finding::WindowTooLong],
            Self::Top(TopQuery { currency, window, by, limit, .. }) => {
                let with_figures = |scope| (scope, read(scope, *window).unwrap());
                let mut keys: Vec<_> = scopes(*currency).skip(1).map(with_figures).collect();
                keys.retain(|(_, figures)| figures.count > 0);
                match by {
                    Ranking::Sum => keys.sort_by_key(|(_, figures)| Reverse(figures.sum)),
                    Ranking::Count => keys.sort_by_key(|(_, figures)| Reverse(figures.count)),
                }
                keys.into_iter().take(*limit).map(|(scope, _)| find(scope, *window)).collect()
            }
            Self::Known(_) | Self::Controls | Self::Payments(..) | Self::DryRun(_) => {
                unreachable!("the engine is not asked this")
            }
            Self::Everything(window) => {
                let series = currencies().into_iter().flat_map(scopes);
                series.flat_map(|scope| [find(scope, retention), find(scope, *window)]).collect()
            }
        }
    }
}

/// The total, and then the keys in order.
fn scopes(currency: Option<Currency>) -> impl Iterator<Item = Scope<'static>> {
    [None].into_iter().chain(KEYS.map(Some)).map(move |key| Scope { currency, key })
}
