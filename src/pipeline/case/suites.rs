//! Runs the staff's test files.

use std::collections::BTreeMap;

use super::courier::Courier;
use super::stand_in::Placed;
use crate::assignment::{Case, TestName};
use crate::build::{Builder, Program};
use crate::compare::suites::{Feeder, SuiteRequest, SuiteRun, TestResult};
use crate::error::{Error, Result};
use crate::files::Tree;
use crate::random::Random;
use crate::result::outcome::{Outcome, Verdict};
use crate::run::{Ending, Job, Limit, Peer, Run, Usage};
use crate::text::count;

/// Where the submission is while the tests run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Distance {
    /// In a process and a sandbox of its own, if its language can do that.
    Apart,
    Together,
}

/// A test file with its drivers, beside one program.
pub(super) struct TestFile<'a> {
    builder: &'a Builder,
    file: &'a str,
    given: &'a Tree,
    compiler: Option<Placed<'a>>,
    tester: Placed<'a>,
    subject: Option<Placed<'a>>,
    /// The compiler's run and all that it said, once it has been asked.
    compiled: Option<(Run, Vec<u8>)>,
    mark: String,
    most_output: u64,
    /// The program is the reference.
    pub is_reference: bool,
    /// What all the runs have used.
    usage: Usage,
    /// How the program could have reached into the tests, if it could.
    suspicion: Option<String>,
}

impl<'a> TestFile<'a> {
    /// For the test file `file`, which is among `given`.
    pub fn new(
        builder: &'a Builder,
        program: &Program,
        file: &'a str,
        given: &'a Tree,
    ) -> Result<Self> {
        let stand_ins = builder.suite_drivers(file, program)?;
        let place = |stand_in| Placed::new(builder, stand_in);
        Ok(Self {
            builder,
            file,
            given,
            compiler: stand_ins.compiler.map(place).transpose()?,
            tester: place(stand_ins.tester)?,
            subject: stand_ins.subject.map(place).transpose()?,
            compiled: None,
            mark: format!("{:016x}", Random::fresh().next_u64()),
            most_output: program.limits().output,
            is_reference: false,
            usage: Usage::default(),
            suspicion: None,
        })
    }

    /// The outcome of each of `tests`, of which `case` is one, and the last run with all their usage.
    pub fn judge(
        mut self,
        case: &Case,
        tests: &[TestName],
        distance: Distance,
    ) -> Result<(Run, Vec<Outcome>)> {
        let tests = Vec::from_iter(tests);
        let (run, results) = self.run_all(&tests, distance)?;
        if let Some(why) =
            self.suspicion.as_ref().filter(|_| results.iter().any(|own| own.share() > 0.0))
        {
            let message = format!(
                "the results of {} cannot be trusted, since the program could reach into the tests: {why}. Read the program, and give the score yourself",
                self.file
            );
            return Err(Error::review("untrusted", message));
        }
        if distance == Distance::Apart && self.subject.is_some() {
            self.settle_doubts(case, &tests, &results)?;
        }
        let outcomes = results.into_iter().map(|result| result.outcome).collect();
        Ok((Run { usage: Usage { shortage: run.usage.shortage, ..self.usage }, ..run }, outcomes))
    }

    /// Neither a forgery nor a limit of ours may become a grade, so a person decides on a test that
    /// passes only in the program's own process. Nothing else of that run is kept.
    fn settle_doubts(
        &mut self,
        case: &Case,
        tests: &[&TestName],
        apart: &[TestResult],
    ) -> Result<()> {
        if !apart.iter().any(|result| result.is_doubtful) {
            return Ok(());
        }
        // A test may need those before it, but not one that is sure to run out of time again.
        let is_wanted = |result: &TestResult| {
            result.is_doubtful || result.outcome.verdict() != Verdict::TimeLimit
        };
        let (tests, apart): (Vec<_>, Vec<_>) =
            tests.iter().copied().zip(apart).filter(|(_, result)| is_wanted(result)).unzip();
        let (_, together) = self.run_all(&tests, Distance::Together)?;
        let gains =
            |at: &usize| apart[*at].is_doubtful && together[*at].share() > apart[*at].share();
        let gained: Vec<usize> = (0..tests.len()).filter(gains).collect();
        let Some(&first) = gained.first() else { return Ok(()) };
        let example = if case.is_hidden() { "" } else { &format!(" ({})", tests[first].name) };
        let message = format!(
            "the program passes {} of {} only in the tests' own process{example}, where it could forge them. Read the program, and give the score yourself. If right programs get this too, set `same_process = true` in the group",
            count(gained.len(), "test"),
            self.file,
        );
        Err(Error::review("untrusted", message))
    }

    /// Runs `tests` until each has a result, starting again after any that ends the process.
    pub fn run_all(
        &mut self,
        tests: &[&TestName],
        distance: Distance,
    ) -> Result<(Run, Vec<TestResult>)> {
        let mut results = BTreeMap::new();
        loop {
            let waiting = Vec::from_iter((0..tests.len()).filter(|at| !results.contains_key(at)));
            let (run, suite) =
                self.run(&Vec::from_iter(waiting.iter().map(|&at| tests[at])), distance)?;
            let ended = waiting.iter().filter_map(|&at| Some((at, suite.result(tests[at])?)));
            let mut settled = Vec::from_iter(ended);
            match waiting.iter().find(|&&at| suite.ended_in(tests[at])) {
                Some(&at) if settled.is_empty() || !self.shared_a_limit(&run, &suite) => {
                    settled.push((at, suite.cut_short(Some(tests[at]), &run)));
                }
                None if settled.is_empty() => {
                    settled.extend(waiting.iter().map(|&at| (at, suite.cut_short(None, &run))));
                }
                _ => {}
            }
            for (at, mut result) in settled {
                result.outcome = self.tester.located(result.outcome, &run);
                results.insert(at, result);
            }
            self.suspicion = self.suspicion.take().or(suite.suspicion);
            if results.len() == tests.len() {
                return Ok((run, results.into_values().collect()));
            }
        }
    }

    /// Whether earlier tests may have used up much of the limit that ended `run`.
    fn shared_a_limit(&self, run: &Run, suite: &SuiteRun) -> bool {
        let little = self.tester.stand_in.program.limits().cpu / 20;
        match run.ending {
            Ending::Exceeded(Limit::Cpu | Limit::Wall) => suite.seconds > little.as_secs_f64(),
            Ending::Exceeded(_) => true,
            _ => false,
        }
    }

    /// Loads the file once, and runs `tests`. The run is that of the process that ended first.
    pub fn run(&mut self, tests: &[&TestName], distance: Distance) -> Result<(Run, SuiteRun)> {
        let (known_as, module) =
            (self.tester.stand_in.known_as.clone(), self.tester.stand_in.module());
        let mut request = SuiteRequest {
            mark: &self.mark,
            file: self.file,
            tests: tests.iter().map(|test| test.key.as_str()).collect(),
            given: self.given.keys().map(String::as_str).collect(),
            common: self.builder.assignment.given.keys().map(String::as_str).collect(),
            main: &known_as,
            module: &module,
            is_apart: distance == Distance::Apart && self.subject.is_some(),
            is_reference: self.is_reference,
            most_output: self.most_output,
            classes: "",
        };
        let line = |request: &SuiteRequest| format!("{}\n", serde_json::json!(request));
        let beside = |given| Job { given: Some(given), ..Job::default() };
        let alone = |placed: &mut Placed, request: &SuiteRequest, given| {
            let mut feeder = Feeder::new(&line(request));
            Ok::<_, Error>((placed.executor.run(beside(given), &mut feeder)?, feeder.output))
        };
        // The program is given the group's data, and never its code.
        let languages = &self.builder.assignment.languages;
        let mut data = self.given.clone();
        data.retain(|path, _| languages.of_file(path) != languages.of_file(self.file));

        let mut suite = SuiteRun::default();
        if let Some(compiler) = &mut self.compiler {
            let compiled = self.compiled.take();
            let compiled = compiled.map_or_else(|| alone(compiler, &request, self.given), Ok)?;
            let (run, output) = self.compiled.insert(compiled);
            suite.read(output, &self.mark);
            if suite.classes.is_none() || tests.is_empty() {
                return Ok((run.clone(), suite));
            }
        }
        let classes = suite.classes.take().unwrap_or_default();
        request.classes = &classes;
        let given = if self.compiler.is_some() { &data } else { self.given };
        let run = match self.subject.as_mut().filter(|_| request.is_apart) {
            None => {
                let (run, told) = alone(&mut self.tester, &request, given)?;
                suite.read(&told, &self.mark);
                run
            }
            Some(subject) => {
                let mut tester = Peer::start(&mut self.tester.executor, beside(given))?;
                tester.send(line(&request).as_bytes());
                let mut courier = Courier::new(tester);
                let own = subject.executor.run(beside(&data), &mut courier)?;
                let (testers, told) = courier.finish()?;
                suite.read(&told, &self.mark);
                let Run { usage, refusals, .. } = own.clone();
                if suite.outlived_program() { own } else { Run { usage, refusals, ..testers } }
            }
        };
        self.usage.cpu += run.usage.cpu;
        self.usage.peak_memory = self.usage.peak_memory.max(run.usage.peak_memory);
        Ok((run, suite))
    }
}
