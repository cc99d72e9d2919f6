//! Judges a staff's command: by its exit code and output, or by the JUnit XML that it wrote.

use indexmap::IndexMap;
use quick_xml::events::{BytesStart, Event};

use crate::compare::calls::error;
use crate::error::Result;
use crate::plan::{Command, Wanted};
use crate::prelude::*;
use crate::result::outcome::{Activity, Cause, Difference, Failure, Turn};
use crate::run::{Ending, Flow, Partner, Readiness, Reply, Run, Wait};
use crate::text::{printed, shorten};

/// How much of what a command said is kept.
const KEPT: usize = 4000;

/// The partner that gives all its input at once, and keeps the output.
pub struct Feeder {
    input: Vec<u8>,
    pub output: Vec<u8>,
}

impl Feeder {
    /// The input ends after `input`.
    pub fn new(input: &str) -> Self {
        Self { input: input.into(), output: Vec::new() }
    }
}

impl Partner for Feeder {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.output.extend(output);
        Ok(Flow::Continue)
    }

    fn readiness(&mut self) -> Readiness {
        Readiness::Due
    }

    fn answer(&mut self, _: Wait) -> Result<Reply> {
        let input = core::mem::take(&mut self.input);
        Ok(if input.is_empty() { Reply::Close } else { Reply::Send(input) })
    }
}

/// What is wrong with a run of the command `name`.
pub fn command_failure(name: &str, command: &Command, run: &Run, output: &[u8]) -> Option<Failure> {
    let during = Activity::Command(name.to_owned());
    let output = printed::output(output).replace("\r\n", "\n");
    let typed = |line: &str| Turn { output: String::new(), input: Some(shorten(line, 200)) };
    let before = command.input.lines().take(20).map(typed).collect();
    let failure = match run.ending {
        Ending::Exited(0) => {
            let difference = difference(command.output.as_ref()?, output.trim())?;
            Failure { difference: Some(difference), ..Failure::during(during, Cause::WrongText) }
        }
        Ending::Exited(_) => Failure::during(during, Cause::Failed(said(&output, run))),
        _ => error::cut_short(during, run),
    };
    Some(Failure { before, ..failure })
}

fn said(output: &str, run: &Run) -> String {
    shorten(output, KEPT) + &shorten(&run.stderr, KEPT)
}

fn difference(wanted: &Wanted, output: &str) -> Option<Difference> {
    let expected = match wanted {
        Wanted::Exactly(text) if text != output => {
            let same = text.lines().zip(output.lines()).take_while(|(a, b)| a == b).count();
            let line = |text: &str| shorten(text.lines().nth(same).unwrap_or_default(), KEPT);
            return Some(Difference { expected: line(text), actual: line(output) });
        }
        Wanted::Including(text) if !output.contains(text) => format!("…{text}…"),
        Wanted::Matching(pattern)
            if !regress::Regex::new(pattern).is_ok_and(|regex| regex.find(output).is_some()) =>
        {
            format!("/{pattern}/")
        }
        _ => return None,
    };
    Some(Difference { expected, actual: shorten(output, KEPT / 10) })
}

/// A test of the command `name` that its report, if it wrote one, does not have.
pub fn unreported(name: &str, run: &Run, output: &[u8]) -> Failure {
    let during = Activity::Command(name.to_owned());
    match run.ending {
        Ending::Exited(_) => {
            Failure::during(during, Cause::NoResult(said(&printed::output(output), run)))
        }
        _ => error::cut_short(during, run),
    }
}

/// Each test of a JUnit XML report, as `CLASS.NAME`, with its failure. On failure, why it is no XML.
pub fn junit_results(xml: &str) -> Result<IndexMap<String, Option<Failure>>, String> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut results = IndexMap::new();
    let mut current = None;
    let mut suites = Vec::new();
    loop {
        let element = match reader.read_event().map_err(|cause| cause.to_string())? {
            Event::Start(element) => element,
            Event::End(end) if end.name().as_ref() == b"testcase" => {
                // Only a test that is whole counts, so a report that is cut short passes nothing.
                results.extend(current.take().map(|(key, _, failure)| (key, failure)));
                continue;
            }
            Event::End(end) if end.name().as_ref() == b"testsuite" => {
                suites.pop();
                continue;
            }
            Event::Eof => return Ok(results),
            _ => continue,
        };
        let cause = match element.name().as_ref() {
            b"testsuite" => {
                suites.push(attribute(&element, "name"));
                continue;
            }
            b"testcase" => {
                let shown = qualified(&element, suites.last().map_or("", String::as_str));
                current = Some((unused_name(&element, &results), shown, None));
                continue;
            }
            b"failure" | b"error" => Cause::Failed,
            b"skipped" => Cause::NoResult,
            _ => continue,
        };
        let body = reader.read_text(element.name()).map_err(|cause| cause.to_string())?;
        if let Some((_, name, failure)) = &mut current {
            let said = complaint(&element, &String::from_utf8_lossy(&body));
            failure.get_or_insert(Failure::during(Activity::Test(name.clone()), cause(said)));
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> String {
    let found = element.try_get_attribute(name).ok().flatten();
    found.map(|found| unescaped(&String::from_utf8_lossy(&found.value))).unwrap_or_default()
}

fn unescaped(text: &str) -> String {
    quick_xml::escape::unescape(text).map_or(text.to_owned(), |text| text.into_owned())
}

/// A test's name, after that of its class or else of its `suite`.
fn qualified(test: &BytesStart, suite: &str) -> String {
    let (class, name) = (attribute(test, "classname"), attribute(test, "name"));
    match if class.is_empty() { suite } else { &class } {
        "" => name,
        owner => format!("{owner}.{name}"),
    }
}

fn unused_name<T>(test: &BytesStart, earlier: &IndexMap<String, T>) -> String {
    let mut name = qualified(test, "");
    if earlier.contains_key(&name) {
        name = format!("{name} #{}", earlier.len() + 1);
    }
    name
}

/// The body of a failure is mostly the framework's own stack, so the message comes first.
fn complaint(element: &BytesStart, body: &str) -> String {
    let message = attribute(element, "message");
    let said = match body.trim().strip_prefix("<![CDATA[") {
        _ if !message.is_empty() && element.name().as_ref() == b"error" => {
            format!("{} {message}", attribute(element, "type"))
        }
        _ if !message.is_empty() => message,
        Some(data) => data.trim_end_matches("]]>").to_owned(),
        None => unescaped(body),
    };
    shorten(said.trim(), KEPT)
}
