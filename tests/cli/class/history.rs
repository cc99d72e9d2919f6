//! A results folder, driven through random histories, against a fresh run of the same class.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use rustix::process::Signal;

use super::Seeded;
use crate::support::*;

const STUDENTS: usize = 4;

/// What the folder `r` should be the result of.
struct Model {
    desk: Desk,
    random: Seeded,
    has_sheet: bool,
    /// Those whose submission has changed since the last run that succeeded.
    resubmitted: BTreeSet<usize>,
    /// Nothing but those submissions keeps the stored scores from being current.
    is_settled: bool,
    steps: Vec<String>,
}

/// Every file of a results folder that somebody may read or upload.
fn published(desk: &Desk, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(desk.path(folder)) {
        let path = entry.unwrap().path().to_owned();
        let name = path.strip_prefix(desk.path(folder)).unwrap().to_str().unwrap().to_owned();
        if path.is_file() && !name.starts_with("store/") && !name.ends_with(".partial") {
            files.insert(name, std::fs::read(path).unwrap());
        }
    }
    files
}

impl Model {
    fn new(seed: u64) -> Self {
        let desk = Desk::with_double();
        desk.write("roster.csv", "id\ns0\ns1\ns2\ns3\ns4\n");
        let mut model = Self {
            desk,
            random: Seeded(seed),
            has_sheet: true,
            resubmitted: BTreeSet::new(),
            is_settled: false,
            steps: vec![format!("seed {seed}")],
        };
        for student in 0..STUDENTS {
            model.hand_in(student);
        }
        model.grade();
        model
    }

    fn hand_in(&mut self, student: usize) {
        let (name, text) = self.random.pick(&[
            ("a.py", RIGHT),
            ("b.py", RIGHT),
            ("a.py", HALF_RIGHT),
            ("a.py", "print(1 / 0)"),
            ("a.pdf", "%PDF"),
        ]);
        let _ = std::fs::remove_dir_all(self.desk.path(&format!("class/s{student}")));
        self.desk.write(&format!("class/s{student}/{name}"), text);
        self.resubmitted.insert(student);
    }

    fn sheet_option(&self) -> &'static str {
        if self.has_sheet { "--gradebook roster.csv" } else { "" }
    }

    fn command(&self, download: &str, out: &str) -> String {
        format!("grade double {download} --out {out} --no-sandbox {}", self.sheet_option())
    }

    /// Runs a command. If it refuses a damaged `run.json`, does as it says.
    fn run(&self, line: &str) -> Ran {
        let ran = self.desk.run(line);
        if ran.code == 2 && (ran.err.contains("run.json") || ran.err.contains("it holds")) {
            std::fs::remove_file(self.desk.path("r/store/run.json")).unwrap();
            return self.desk.run(line);
        }
        ran
    }

    /// The folder must be what a fresh run with the same decisions gives.
    #[track_caller]
    fn assert_fresh(&self) -> i32 {
        let _ = std::fs::remove_dir_all(self.desk.path("fresh"));
        self.desk.write("fresh/overrides.toml", self.desk.read("r/overrides.toml"));
        let code = self.desk.run(&self.command("class", "fresh")).code;
        let expected = published(&self.desk, "fresh");
        let actual = published(&self.desk, "r");
        assert!(expected.contains_key("results.json") && code <= 1);
        assert_eq!(
            Vec::from_iter(actual.keys()),
            Vec::from_iter(expected.keys()),
            "{:?}",
            self.steps
        );
        for (name, bytes) in &expected {
            let text = String::from_utf8_lossy;
            assert_eq!(text(&actual[name]), text(bytes), "{name} after {:?}", self.steps);
        }
        code
    }

    #[track_caller]
    fn settle(&mut self, ran: Ran) {
        assert_eq!(ran.code, self.assert_fresh(), "{:?}\n{}{}", self.steps, ran.out, ran.err);
        self.resubmitted.clear();
        self.is_settled = true;
    }

    fn grade(&mut self) {
        self.settle(self.run(&self.command("class", "r")));
    }

    /// A download of those who handed in again, and of those who have no score to keep.
    fn grade_late_download(&mut self) {
        let _ = std::fs::remove_dir_all(self.desk.path("late"));
        for student in 0..STUDENTS {
            let has_no_score = self.desk.path(&format!("class/s{student}/a.pdf")).exists();
            // Two students at least, so that the folders are not taken for wrappers.
            if student < 2 || has_no_score || self.resubmitted.contains(&student) {
                self.desk.write("late/.keep", "");
                let folder = format!("class/s{student}");
                Ran::of(self.desk.tool("cp").args(["-R", &folder, "late"])).exits(0);
            }
        }
        let ran = self.run(&self.command("late", "r"));
        if ran.code == 3 {
            ran.says(".record is missing or damaged");
            assert!(self.steps.iter().any(|step| step.ends_with(".record")), "{:?}", self.steps);
            self.is_settled = false;
        } else {
            self.settle(ran);
        }
    }

    fn shard_and_merge(&mut self) {
        let count = 2 + self.random.below(2);
        let mut folders = String::new();
        for number in 1..=count {
            let folder = format!("shard{number}of{count}");
            let line =
                format!("grade double class -o {folder} --shard {number}/{count} --no-sandbox");
            assert!(self.desk.run(&line).code <= 1);
            folders += &format!("{folder} ");
        }
        self.settle(self.run(&format!("merge {folders} --out r {}", self.sheet_option())));
    }

    fn kill(&mut self) {
        let before = published(&self.desk, "r");
        let mut grader = self.desk.spawn(&format!("{} --regrade", self.command("class", "r")));
        eventually("the run starts", || {
            !self.desk.path("r/results.json").exists() || grader.try_wait().unwrap().is_some()
        });
        std::thread::sleep(Duration::from_millis(self.random.below(150) as u64));
        if grader.try_wait().unwrap().is_none() {
            signal(&grader, self.random.pick(&[Signal::KILL, Signal::INT]));
        }
        grader.wait().unwrap();
        // What is there to upload must be of this run.
        let after = published(&self.desk, "r");
        if after.contains_key("gradebook.csv") && after != before {
            self.assert_fresh();
        }
        self.is_settled = false;
    }

    fn damage(&mut self) {
        let mut names = Vec::from_iter(published(&self.desk, "r").into_keys());
        names.retain(|name| name != "overrides.toml" && name != "gradebook.csv");
        if self.random.below(3) > 0 {
            let files = ["run.json", "published", "drawn", "s1.record", "s2.record", "s3.record"];
            names = files.map(|name| format!("store/{name}")).into();
        }
        let name = self.random.pick(&names);
        let path = self.desk.path(&format!("r/{name}"));
        let Ok(mut bytes) = std::fs::read(&path) else { return };
        self.steps.push(name);
        let at = self.random.below(bytes.len().max(1));
        match (self.random.below(3), bytes.get_mut(at)) {
            (0, Some(byte)) => *byte ^= 1,
            (1, _) => bytes.truncate(at),
            _ => return std::fs::remove_file(path).unwrap(),
        }
        std::fs::write(path, bytes).unwrap();
    }

    fn decide(&mut self) {
        self.grade();
        let student = self.random.below(STUDENTS);
        let decision = match self.random.below(3) {
            0 if self.desk.read("r/overrides.toml").contains(&format!("students.s{student}")) => {
                format!("undo score s{student}")
            }
            1 => format!("looked-at s{student}"),
            _ => format!("score s{student} 1.5 --reason Appeal"),
        };
        self.desk.run(&format!("review r {decision}")).exits(0);
        self.assert_fresh();
    }

    fn step(&mut self) {
        let changes = ["resubmit", "resubmit", "case", "sheet", "kill", "damage", "damage"];
        for _ in 0..2 {
            let change = self.random.pick(&changes);
            self.steps.push(change.to_owned());
            match change {
                "resubmit" => {
                    let student = self.random.below(STUDENTS);
                    self.hand_in(student);
                }
                "case" => {
                    let input = 1 + self.random.below(2);
                    self.desk.pair("double/2", &format!("{input}\n"), &format!("{}\n", input * 2));
                    self.is_settled = false;
                }
                "sheet" => self.has_sheet = !self.has_sheet,
                "kill" => self.kill(),
                _ => self.damage(),
            }
        }
        let command = self.random.pick(&["grade", "late", "late", "merge", "decide"]);
        self.steps.push(command.to_owned());
        match command {
            "late" if self.is_settled => self.grade_late_download(),
            "merge" => self.shard_and_merge(),
            "decide" => self.decide(),
            _ => self.grade(),
        }
    }
}

#[test]
#[ignore = "slow"]
fn after_any_history_the_published_files_are_those_of_a_fresh_run() {
    for seed in Seeded::seeds(3) {
        let mut model = Model::new(seed);
        for _ in 0..8 {
            model.step();
        }
        model.grade();
    }
}
