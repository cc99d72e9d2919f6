//! What each rule is made of. The suite decides that, before any submission is seen.

mod answers;
mod derive;

use alloc::collections::BTreeMap;

use crate::compare::messages::Messages;
use crate::files::Fingerprint;
use crate::plan::{Plan, Scoring};
use crate::prelude::*;

/// The behaviours of the groups that are scored by rules, and how each case tests them.
pub struct Rubric {
    pub behaviours: Vec<Behaviour>,
    /// For each case.
    pub(super) routes: Vec<Route>,
    /// The behaviours that a referee or a checker reports on, by their names.
    pub(super) declared: BTreeMap<String, usize>,
    /// The behaviour that is broken by a failure which the referee or checker does not name.
    pub(super) runs_through: Option<usize>,
}

/// One thing that a program must do.
pub struct Behaviour {
    /// It stays the same when the suite gains cases.
    pub key: String,
    pub title: String,
    /// An index into the assignment's groups.
    pub group: usize,
    roads: Vec<usize>,
}

/// How a case bears on the behaviours, which are given by their indexes.
pub(super) enum Route {
    /// Its group is not scored by rules.
    Unscored,
    Steps(Vec<RouteStep>),
    /// The case is a behaviour.
    Whole(usize),
    /// A referee or a checker says which behaviours it saw.
    Reported,
}

/// The behaviours that one step of a dialogue tests.
#[derive(Clone, Default)]
pub(super) struct RouteStep {
    pub reaction: usize,
    /// For each line with values, its template and its behaviour.
    pub values: Vec<(String, usize)>,
}

impl Behaviour {
    fn new(identity: &str, title: String, group: usize) -> Self {
        Self {
            key: format!("behaviour-{}", Fingerprint::default().add(identity).short(8)),
            title,
            group,
            roads: Vec::new(),
        }
    }
}

impl RouteStep {
    /// Its values and its reaction.
    pub fn behaviours(&self) -> impl Iterator<Item = usize> {
        self.values.iter().map(|&(_, behaviour)| behaviour).chain([self.reaction])
    }
}

impl Route {
    /// The behaviours that the case is sure to test if nothing goes wrong in it.
    pub fn behaviours(&self) -> Vec<usize> {
        match self {
            Self::Steps(steps) => steps.iter().flat_map(RouteStep::behaviours).collect(),
            Self::Whole(behaviour) => vec![*behaviour],
            Self::Unscored | Self::Reported => Vec::new(),
        }
    }
}

impl Rubric {
    /// It is empty unless some group is scored by rules.
    pub fn of(plan: &Plan, messages: &Messages) -> Self {
        let mut rubric = Self {
            behaviours: Vec::new(),
            routes: Vec::new(),
            declared: BTreeMap::new(),
            runs_through: None,
        };
        let is_rule = |group: usize| plan.groups[group].scoring == Scoring::Rules;
        if plan.cases.iter().any(|case| is_rule(case.group) && case.kind.has_validator()) {
            for group in (0..plan.groups.len()).filter(|&group| is_rule(group)) {
                rubric.declare(group, &plan.groups[group].behaviours);
            }
        }
        let mut dialogues = Vec::new();
        for (index, case) in plan.cases.iter().enumerate() {
            if is_rule(case.group)
                && !messages.exchanges(index).is_empty()
                && case.files.written.is_empty()
            {
                dialogues.push((index, case.group));
            }
        }
        let mut steps = derive::routes(&dialogues, messages, &mut rubric.behaviours);
        for (index, case) in plan.cases.iter().enumerate() {
            let route = if !is_rule(case.group) {
                Route::Unscored
            } else if let Some(steps) = steps.remove(&index) {
                Route::Steps(steps)
            } else if case.kind.has_validator() && !rubric.declared.is_empty() {
                Route::Reported
            } else {
                let title = format!("the case {}", case.name);
                rubric.behaviours.push(Behaviour::new(&title, title.clone(), case.group));
                Route::Whole(rubric.behaviours.len() - 1)
            };
            for behaviour in route.behaviours() {
                rubric.behaviours[behaviour].roads.push(index);
                rubric.behaviours[behaviour].roads.dedup();
            }
            rubric.routes.push(route);
        }
        rubric
    }

    fn declare(&mut self, group: usize, names: &[String]) {
        if !names.is_empty() && self.runs_through.is_none() {
            self.runs_through = Some(self.behaviours.len());
            let title = "it runs to its end, within the limits".to_owned();
            self.behaviours.push(Behaviour {
                key: "runs-through".to_owned(),
                title,
                group,
                roads: Vec::new(),
            });
        }
        for name in names {
            if !self.declared.contains_key(name) {
                self.declared.insert(name.clone(), self.behaviours.len());
                self.behaviours.push(Behaviour {
                    key: name.clone(),
                    title: name.clone(),
                    group,
                    roads: Vec::new(),
                });
            }
        }
    }

    /// The indexes of the behaviours that make up a group.
    pub fn of_group(&self, group: usize) -> Vec<usize> {
        (0..self.behaviours.len()).filter(|&index| self.behaviours[index].group == group).collect()
    }

    /// The cases that are sure to test a behaviour if nothing goes wrong in them.
    pub fn roads_to(&self, behaviour: usize) -> &[usize] {
        &self.behaviours[behaviour].roads
    }
}
