//! What one game shows of a program, behaviour by behaviour.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::text::json_name;

/// A kind of failure that the referee can name. The assignment's groups declare these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Behaviour {
    DrawsTheBoard,
    KeepsTheScore,
    LaysNewMines,
    NoMinesAtZeroPercent,
    CountsNeighbours,
    OpensOnlyWhatItShould,
    Spreads,
    TogglesFlags,
    LimitsFlags,
    FlagBlocksOpening,
    FlagStopsSpreading,
    RefusesNonsense,
    RefusesOpenSquares,
    Wins,
    Loses,
    Quits,
    ShowsTheMines,
}

/// A contradiction of the rules.
pub struct Contradiction {
    pub behaviour: Behaviour,
    /// A line for the student, and any drawing under it.
    pub message: String,
}

/// All that a game has shown.
#[derive(Default)]
pub struct Observed {
    held: BTreeSet<Behaviour>,
    contradicted: BTreeSet<Behaviour>,
    /// The first fault, and how many inputs came before it.
    first_fault: Option<(Contradiction, usize)>,
    /// Each slip's message, by its name.
    pub slips: BTreeMap<String, String>,
}

impl Behaviour {
    /// A fault of this behaviour.
    pub fn broken(self, message: String) -> Contradiction {
        Contradiction { behaviour: self, message }
    }
}

impl Observed {
    /// Notes that `behaviours` were right once.
    pub fn hold(&mut self, behaviours: impl IntoIterator<Item = Behaviour>) {
        self.held.extend(behaviours);
    }

    /// Notes a fault in the reaction to the input with this number, from 1.
    pub fn add(&mut self, fault: Contradiction, input: usize) {
        self.contradicted.insert(fault.behaviour);
        self.first_fault.get_or_insert((fault, input));
    }

    /// The fault that the game is rejected for. Later ones may only follow from it.
    pub fn fault(&self) -> Option<&Contradiction> {
        self.first_fault.as_ref().map(|(fault, _)| fault)
    }

    /// The text of `behaviours.txt`.
    pub fn listing(&self) -> String {
        let mut lines = String::new();
        for behaviour in self.held.difference(&self.contradicted) {
            lines += &format!("held {}\n", json_name(behaviour));
        }
        if let Some((fault, input)) = &self.first_fault {
            lines += &format!("broken {}\nturn {input}\n", json_name(fault.behaviour));
        }
        for (name, message) in &self.slips {
            lines += &format!("slip {name}: {message}\n");
        }
        lines
    }
}
