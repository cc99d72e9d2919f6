//! Choosing some of an assignment's cases, which leaves the assignment as it is.

use super::Plan;
use super::case::{Case, Visibility};
use crate::error::{Error, Result};
use crate::prelude::*;
use crate::text::suggest;

/// For each case of an assignment, whether it is to be run and scored.
#[derive(Clone)]
pub struct Selection(Vec<bool>);

impl Selection {
    /// Every case.
    pub fn all(plan: &Plan) -> Self {
        Self(vec![true; plan.cases.len()])
    }

    /// The cases and groups that `names` name, among those that one with `sight` may see.
    pub fn named(plan: &Plan, names: &[String], sight: Visibility) -> Result<Self> {
        if names.is_empty() {
            return Ok(Self::all(plan));
        }
        let is_named = |case: &Case, name: &str| {
            let group = &plan.groups[case.group].name;
            case.visibility <= sight && (case.name == name || group == name.trim_end_matches('/'))
        };
        for name in names {
            if plan.cases.iter().any(|case| is_named(case, name)) {
                continue;
            }
            let visible = plan.cases.iter().filter(|case| case.visibility <= sight);
            let visible: Vec<&str> = visible.map(|case| case.name.as_str()).collect();
            let without_group = format!("/{name}");
            let advice = match visible.iter().find(|case| case.ends_with(&without_group)) {
                Some(meant) => format!("Did you mean `--case {meant}`?"),
                None => suggest(name, visible),
            };
            return Err(Error::Usage(format!("there is no case {name}. {advice}")));
        }
        let is_chosen = |case| names.iter().any(|name| is_named(case, name));
        Ok(Self(plan.cases.iter().map(is_chosen).collect()))
    }

    /// Whether the case with this index is chosen.
    pub fn has(&self, index: usize) -> bool {
        self.0[index]
    }
}
