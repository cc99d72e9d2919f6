//! A course, driven through random histories, against a plain model of its points.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use rustix::process::Signal;

use super::{SQUARE, course};
use crate::class::Seeded;
use crate::support::*;

const STUDENTS: usize = 3;
const EXERCISES: [&str; 2] = ["double", "square"];
/// Each exercise's programs that earn 0, 5 and 10 points.
const SOURCES: [[&str; 3]; 2] =
    [["print(0)\n", HALF_RIGHT, RIGHT], ["print(0)\n", "input()\nprint(9)\n", SQUARE]];
/// Summer time starts in the night after the deadline.
const ROUND: &str =
    "exercises = ['double', 'square']\nweights.square = 2\ndeadline = 2027-03-27T23:59:00\n";
const EXTENSION: &str = "2027-03-29";
/// Times of handing in, each with its days late by the deadline and by the extension.
const TIMES: [(&str, [i64; 2]); 7] = [
    ("2027-03-26T10:00Z", [0, 0]),
    ("2027-03-27T21:59Z", [0, 0]),
    ("2027-03-27T22:00Z", [1, 0]),
    ("2027-03-28T20:59Z", [1, 0]),
    ("2027-03-28T21:00Z", [2, 0]),
    ("2027-03-29T21:30Z", [3, 1]),
    ("2027-04-01T10:00Z", [5, 3]),
];

#[derive(Clone, Copy, PartialEq)]
struct Program {
    /// No other program has the same.
    version: usize,
    quality: usize,
}

#[derive(Clone, Copy)]
struct Attempt {
    time: usize,
    programs: [Option<Program>; 2],
}

#[derive(Default)]
struct Student {
    attempts: Vec<Attempt>,
    is_extended: bool,
    /// In whole points, by reason.
    adjustments: BTreeMap<&'static str, i64>,
    /// For each exercise, the program that staff gave a score, and that score.
    scores: [Option<(Program, i64)>; 2],
}

struct Model {
    desk: Desk,
    random: Seeded,
    counting: &'static str,
    rounds: [[Student; STUDENTS]; 2],
    /// The folders of each round's downloads.
    downloads: [Vec<String>; 2],
    steps: Vec<String>,
}

impl Student {
    /// In hundredths, for `points` that `program` earned.
    fn after_penalty(&self, exercise: usize, program: Program, points: i64) -> i64 {
        let same = self.attempts.iter().filter(|one| one.programs[exercise] == Some(program));
        match same.map(|one| self.days_late(one)).min().unwrap() {
            days @ 0..=3 => points * (100 - 10 * days),
            _ => 0,
        }
    }

    fn days_late(&self, attempt: &Attempt) -> i64 {
        TIMES[attempt.time].1[usize::from(self.is_extended)]
    }

    fn counted(&self, exercise: usize, counting: &str) -> Option<Program> {
        let attempts = self.attempts.iter().filter_map(|one| Some((one, one.programs[exercise]?)));
        let merit = |&(attempt, program): &(&Attempt, Program)| match counting {
            "best" => self.after_penalty(exercise, program, 5 * program.quality as i64),
            "last-before-deadline" => i64::from(self.days_late(attempt) == 0),
            _ => 0,
        };
        attempts.max_by_key(merit).map(|(_, program)| program)
    }

    /// The round's points in hundredths, or `None` if there is nothing to give points for.
    fn points(&self, counting: &str) -> Option<i64> {
        let mut points = 100 * self.adjustments.values().sum::<i64>();
        for (exercise, weight) in [(0, 1), (1, 2)] {
            let Some(program) = self.counted(exercise, counting) else { continue };
            let by_hand = self.scores[exercise].filter(|(scored, _)| *scored == program);
            let score = by_hand.map_or(5 * program.quality as i64, |(_, score)| score);
            points += self.after_penalty(exercise, program, weight * score);
        }
        (!self.attempts.is_empty() || !self.adjustments.is_empty()).then_some(points.max(0))
    }
}

fn shown(hundredths: i64) -> String {
    (hundredths as f64 / 100.0).to_string()
}

impl Model {
    fn new(seed: u64) -> Self {
        let counting = ["latest", "best", "last-before-deadline"][seed as usize % 3];
        let desk = course(&format!(
            "timezone = 'Europe/Helsinki'\nattempt = '{counting}'\nlate = {{ per_day = 10, days = 3 }}\n\
             grades = {{ pass = 20, good = 50 }}\n[rounds.w0]\n{ROUND}[rounds.w1]\n{ROUND}weight = 2\nmust_pass = true"
        ));
        desk.write("sheet.csv", "id\ns0\ns1\ns2\n");
        let (rounds, downloads) = Default::default();
        let steps = vec![format!("seed {seed}")];
        let mut model = Self { desk, random: Seeded(seed), counting, rounds, downloads, steps };
        for round in 0..2 {
            let download = model.new_download(round);
            model.run(&model.command(round, &download));
        }
        model.assert_agrees();
        model
    }

    /// Some students hand in anew, and the download has everyone's latest attempt.
    fn new_download(&mut self, round: usize) -> String {
        let name = format!("d{round}-{}", self.downloads[round].len());
        let mut times = "id,time\n".to_owned();
        for (number, student) in self.rounds[round].iter_mut().enumerate() {
            let last = student.attempts.last().copied();
            let time = last.map_or(0, |last| last.time + 1) + self.random.below(3);
            if time < TIMES.len() && (self.random.below(3) > 0 || last.is_none() && number == 0) {
                let mut programs = last.map_or([None; 2], |last| last.programs);
                let new =
                    |random: &mut Seeded| Some(Program { version: time, quality: random.below(3) });
                let changed = self.random.below(2);
                programs[changed] = new(&mut self.random);
                programs[1 - changed] =
                    [programs[1 - changed], new(&mut self.random), None][self.random.below(3)];
                student.attempts.push(Attempt { time, programs });
            }
            let Some(latest) = student.attempts.last() else { continue };
            times += &format!("s{number},{}\n", TIMES[latest.time].0);
            for (exercise, program) in latest.programs.iter().enumerate() {
                if let Some(Program { version, quality }) = program {
                    let source = format!("{}# version{version}\n", SOURCES[exercise][*quality]);
                    self.desk
                        .write(&format!("{name}/s{number}/{}.py", EXERCISES[exercise]), source);
                }
            }
        }
        self.desk.write(&format!("{name}.csv"), times);
        self.downloads[round].push(name.clone());
        name
    }

    fn command(&self, round: usize, download: &str) -> String {
        format!(
            "grade c {download} --round w{round} --out r --no-sandbox --gradebook sheet.csv --times {download}.csv"
        )
    }

    #[track_caller]
    fn run(&mut self, line: &str) {
        self.steps.push(line.to_owned());
        let ran = self.desk.run(line);
        assert!(ran.code == 0 || ran.code == 1, "{:#?}\n{}{}", self.steps, ran.out, ran.err);
    }

    /// Kills `line` somewhere on its way. Whatever is left to upload must be of before or after.
    fn kill(&mut self, line: &str) -> BTreeMap<&'static str, String> {
        self.steps.push(format!("killed: {line}"));
        let mut grader = self.desk.spawn(line);
        let is_quick = line.starts_with("review");
        eventually("the totals go", || {
            !self.desk.path("r/totals.csv").exists() || grader.try_wait().unwrap().is_some()
        });
        std::thread::sleep(Duration::from_millis(
            self.random.below(if is_quick { 15 } else { 400 }) as u64,
        ));
        if grader.try_wait().unwrap().is_none() {
            signal(&grader, Signal::KILL);
        }
        grader.wait().unwrap();
        let files = ["r/totals.csv", "r/w0/gradebook.csv", "r/w1/gradebook.csv"];
        files
            .into_iter()
            .filter(|file| self.desk.path(file).exists())
            .map(|file| (file, self.desk.read(file)))
            .collect()
    }

    #[track_caller]
    fn assert_agrees(&self) {
        let steps = format!("{:#?}", self.steps);
        let mut totals = "id,name,w0,w1,total,grade\n".to_owned();
        let mut sheets = ["id,Score\n"; 2].map(str::to_owned);
        for number in 0..STUDENTS {
            let points = [0, 1].map(|round| self.rounds[round][number].points(self.counting));
            let [first, second] = points.map(Option::unwrap_or_default);
            let total = first + 2 * second;
            let grade = match total {
                _ if second < 1500 => "fail",
                5000.. => "good",
                _ => "pass",
            };
            let cells = [first, second, total].map(shown).join(",");
            totals += &format!("s{number},{cells},{grade}\n");
            for (round, points) in points.into_iter().enumerate() {
                sheets[round] += &format!("s{number},{}\n", points.map(shown).unwrap_or_default());
                let feedback = std::fs::read_to_string(
                    self.desk.path(&format!("r/w{round}/feedback/s{number}.txt")),
                );
                let headline = feedback.ok().map(|text| text.lines().next().unwrap().to_owned());
                assert_eq!(
                    headline,
                    points.map(|points| format!("w{round}: {} / 30 points", shown(points))),
                    "{steps}"
                );
                for (exercise, name) in EXERCISES.iter().enumerate() {
                    if let Some(Program { version, .. }) =
                        self.rounds[round][number].counted(exercise, self.counting)
                    {
                        let page =
                            self.desk.read(&format!("r/w{round}/{name}/students/s{number}.html"));
                        assert!(
                            page.contains(&format!("version{version}")),
                            "{name} of s{number} after {steps}"
                        );
                    }
                }
            }
        }
        let names = regex_lite::Regex::new(r"(?m)^(s\d|id),[^,]*").unwrap();
        assert_eq!(
            names.replace_all(&self.desk.read("r/totals.csv"), "$1"),
            totals.replace("id,name", "id"),
            "{steps}"
        );
        assert_eq!(
            ["w0", "w1"].map(|round| self.desk.read(&format!("r/{round}/gradebook.csv"))),
            sheets,
            "{steps}"
        );
    }

    /// Changes the model, and returns the command that must do the same.
    fn next_command(&mut self) -> Option<String> {
        let (round, number, exercise) =
            (self.random.below(2), self.random.below(STUDENTS), self.random.below(2));
        let student = &mut self.rounds[round][number];
        let in_exercise = format!("review r/w{round}/{}", EXERCISES[exercise]);
        Some(match self.random.below(9) {
            0..=2 => {
                let download = self.new_download(round);
                self.command(round, &download)
            }
            3 => {
                let any = self.random.pick(&self.downloads[round]);
                format!("{} --regrade", self.command(round, &any))
            }
            4 | 5 => {
                student.is_extended = !student.is_extended;
                match student.is_extended {
                    true => format!("review r extend s{number} w{round} {EXTENSION}"),
                    false => format!("review r undo extension s{number} --round w{round}"),
                }
            }
            6 if student.adjustments.len() == 2 => {
                student.adjustments.clear();
                format!("review r undo adjustment s{number} --round w{round}")
            }
            6 => {
                let (reason, points) =
                    (self.random.pick(&["Style", "Bonus"]), self.random.pick(&[-7, 2, 25]));
                student.adjustments.insert(reason, points);
                format!("review r adjust s{number} {points} --round w{round} --reason {reason}")
            }
            7 if student.scores[exercise].take().is_some() => {
                format!("{in_exercise} undo score s{number}")
            }
            _ => {
                student.scores[exercise] = Some((student.counted(exercise, self.counting)?, 8));
                format!("{in_exercise} score s{number} 8 --reason Appeal")
            }
        })
    }

    fn step(&mut self) {
        let Some(command) = self.next_command() else { return };
        // An undo that got through cannot be given again.
        let is_killed = self.random.below(3) == 0 && !command.contains("undo");
        let files = ["r/totals.csv", "r/w0/gradebook.csv", "r/w1/gradebook.csv"];
        let mut right = BTreeSet::from(files.map(|file| (file, self.desk.read(file))));
        let left = if is_killed { self.kill(&command) } else { BTreeMap::new() };
        self.run(&command);
        self.assert_agrees();
        right.extend(files.map(|file| (file, self.desk.read(file))));
        assert!(left.into_iter().all(|file| right.contains(&file)), "{:#?}", self.steps);
    }
}

fn play(seeds: std::ops::Range<u64>, steps: usize) {
    for seed in seeds {
        let mut model = Model::new(seed);
        (0..steps).for_each(|_| model.step());
    }
}

#[test]
fn after_a_short_history_the_totals_sheets_feedback_and_pages_are_the_models() {
    play(1..2, 8);
}

#[test]
#[ignore = "slow"]
fn after_any_history_the_totals_sheets_feedback_and_pages_are_the_models() {
    play(Seeded::seeds(3), 16);
}
