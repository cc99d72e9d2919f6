//! Everything that the reference has been seen to do, as a tree of answers and reactions.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::assignment::transcript::Transcript;
use crate::author::answers::{ARGUMENT_BREAK, COMMAND_LINE, Choice, Legality};
use crate::author::reference::steps;

/// A sequence of answers that has been given to the reference, the command line first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Road(usize);

impl Road {
    /// No answer yet, not even the command line.
    pub const EMPTY: Self = Self(0);
}

/// What the reference does after an answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reaction {
    /// What it prints after each line of the answer.
    pub outputs: Vec<String>,
    /// The kind of prompt that it then waits at. `None` if it has ended.
    pub prompt: Option<usize>,
    /// The reference's exit code, if it has ended and that is to be demanded.
    pub exit_code: Option<i32>,
}

struct End {
    /// The road without its last answer, and that answer.
    last: Option<(Road, Choice)>,
    reaction: Arc<Reaction>,
    lines: usize,
    traps: usize,
}

/// The roads that are known.
pub struct Roads {
    ends: Vec<End>,
    next: HashMap<(Road, Arc<str>), Road>,
    /// The shortest road to each different reaction, in the order of their discovery.
    shortest: IndexMap<Arc<Reaction>, Road>,
}

/// The arguments that an answer for the command line stands for.
pub fn arguments(command_line: &str) -> Vec<String> {
    if command_line.is_empty() {
        return Vec::new();
    }
    command_line.split(ARGUMENT_BREAK).map(str::to_owned).collect()
}

impl Roads {
    /// Holds the empty road alone.
    pub fn new() -> Self {
        let reaction =
            Arc::new(Reaction { outputs: Vec::new(), prompt: Some(COMMAND_LINE), exit_code: None });
        let ends = vec![End { last: None, reaction, lines: 0, traps: 0 }];
        Self { ends, next: HashMap::new(), shortest: IndexMap::new() }
    }

    /// Every road but the empty one, each after the one that it extends.
    pub fn all(&self) -> impl Iterator<Item = Road> + use<> {
        (1..self.ends.len()).map(Road)
    }

    /// The road that is one answer longer, if it is known.
    pub fn after(&self, road: Road, choice: &Choice) -> Option<Road> {
        self.next.get(&(road, choice.text.clone())).copied()
    }

    /// Notes a road that was not known.
    pub fn add(&mut self, before: Road, choice: Choice, reaction: Reaction) -> Road {
        let road = Road(self.ends.len());
        let lines = self.length(before) + reaction.outputs.len();
        let traps = self.traps(before) + usize::from(choice.role == Legality::Trap);
        let known = self.shortest.get_key_value(&reaction);
        let is_shortest = known.is_none_or(|(_, &other)| lines < self.length(other));
        let reaction = known.map_or_else(|| Arc::new(reaction), |(known, _)| known.clone());
        if is_shortest {
            self.shortest.insert(reaction.clone(), road);
        }
        self.next.insert((before, choice.text.clone()), road);
        self.ends.push(End { last: Some((before, choice)), reaction, lines, traps });
        road
    }

    /// The reaction to the road's last answer.
    pub fn reaction(&self, road: Road) -> &Arc<Reaction> {
        &self.ends[road.0].reaction
    }

    /// The kind of prompt at the road's end. `None` if the reference has ended.
    pub fn prompt(&self, road: Road) -> Option<usize> {
        self.reaction(road).prompt
    }

    /// The road without its last answer, and that answer.
    pub fn last(&self, road: Road) -> Option<(Road, &Choice)> {
        self.ends[road.0].last.as_ref().map(|(before, choice)| (*before, choice))
    }

    /// How many lines the road types. The command line counts as one.
    pub fn length(&self, road: Road) -> usize {
        self.ends[road.0].lines
    }

    /// How many of the road's answers are traps.
    pub fn traps(&self, road: Road) -> usize {
        self.ends[road.0].traps
    }

    /// The road up to each of its answers.
    pub fn stages(&self, mut road: Road) -> Vec<Road> {
        let mut stages = Vec::new();
        while let Some((before, _)) = self.last(road) {
            stages.push(road);
            road = before;
        }
        stages.reverse();
        stages
    }

    /// The road's answers, in order.
    pub fn choices(&self, road: Road) -> Vec<Choice> {
        self.stages(road)
            .into_iter()
            .filter_map(|stage| Some(self.last(stage)?.1.clone()))
            .collect()
    }

    /// The shortest road to each different reaction, in the order of their discovery.
    pub fn shortest_by_reaction(&self) -> &IndexMap<Arc<Reaction>, Road> {
        &self.shortest
    }

    /// The command line's arguments.
    pub fn arguments(&self, road: Road) -> Vec<String> {
        self.choices(road).first().map(|choice| arguments(&choice.text)).unwrap_or_default()
    }

    /// The lines that the road types.
    pub fn inputs(&self, road: Road) -> Vec<String> {
        let mut inputs = Vec::new();
        for stage in self.stages(road).into_iter().skip(1) {
            let lines =
                self.last(stage).into_iter().flat_map(|(_, choice)| choice.text.split('\n'));
            inputs.extend(lines.take(self.reaction(stage).outputs.len()).map(str::to_owned));
        }
        inputs
    }

    /// What the reference prints on the road: before each line, and after the last.
    pub fn outputs(&self, road: Road) -> Vec<&String> {
        self.stages(road).into_iter().flat_map(|stage| &self.reaction(stage).outputs).collect()
    }

    /// The roads that no other extends.
    pub fn leaves(&self) -> Vec<Road> {
        let extended: HashSet<Road> = self.next.keys().map(|(road, _)| *road).collect();
        self.all().filter(|road| !extended.contains(road)).collect()
    }

    /// The dialogue along the road.
    pub fn transcript(&self, road: Road) -> Transcript {
        let inputs = self.inputs(road);
        let outputs = self.outputs(road).into_iter();
        Transcript {
            stops: self.prompt(road).is_some(),
            ..Transcript::new(steps(outputs, &inputs))
        }
    }

    /// The road in an error message: "after the inputs ...".
    pub fn describe(&self, road: Road) -> String {
        describe(&self.arguments(road), &self.inputs(road))
    }
}

/// A run so far, in an error message: "after the inputs ...".
pub fn describe(arguments: &[String], inputs: &[String]) -> String {
    match (arguments, inputs) {
        ([], []) => "at the start".to_owned(),
        ([], _) => format!("after the inputs {inputs:?}"),
        (_, []) => format!("with the arguments {arguments:?}"),
        _ => format!("with the arguments {arguments:?} and after the inputs {inputs:?}"),
    }
}
