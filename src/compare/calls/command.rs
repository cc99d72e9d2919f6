//! Judges a staff's command: by its exit code and output, or by the JUnit XML that it wrote.

use indexmap::IndexMap;
use quick_xml::events::{BytesStart, Event};

use super::error::Fault;
use crate::assignment::{Command, Wanted};
use crate::error::Result;
use crate::result::calls::{Flaw, Subject};
use crate::result::outcome::{Difference, Turn};
use crate::run::{Ending, Flow, Partner, Readiness, Reply, Run, Wait};
use crate::text::{decode, shorten};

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
        let input = std::mem::take(&mut self.input);
        Ok(if input.is_empty() { Reply::Close } else { Reply::Send(input) })
    }
}

/// What is wrong with a run of the command `name`.
pub fn command_failure(name: &str, command: &Command, run: &Run, output: &[u8]) -> Option<Fault> {
    let subject = Subject::Command(name.to_owned());
    let output = decode::output(output).replace("\r\n", "\n");
    let typed = |line: &str| Turn { output: String::new(), input: Some(shorten(line, 200)) };
    let before = command.input.lines().take(20).map(typed).collect();
    let fault = match run.ending {
        Ending::Exited(0) => {
            let difference = difference(command.output.as_ref()?, output.trim())?;
            Fault { difference: Some(difference), ..Fault::new(subject, Flaw::WrongPrint) }
        }
        Ending::Exited(_) => Fault::new(subject, Flaw::Failed(said(&output, run))),
        _ => Fault::cut_short(subject, run),
    };
    Some(Fault { before, ..fault })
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
            if !regex_lite::Regex::new(pattern).is_ok_and(|regex| regex.is_match(output)) =>
        {
            format!("/{pattern}/")
        }
        _ => return None,
    };
    Some(Difference { expected, actual: shorten(output, KEPT / 10) })
}

impl Fault {
    /// A test of the command `name` that its report, if it wrote one, does not have.
    pub fn unreported(name: &str, run: &Run, output: &[u8]) -> Self {
        let subject = Subject::Command(name.to_owned());
        match run.ending {
            Ending::Exited(_) => {
                Self::new(subject, Flaw::NoResult(said(&decode::output(output), run)))
            }
            _ => Self::cut_short(subject, run),
        }
    }
}

/// Each test of a JUnit XML report, as `CLASS.NAME`, with its fault. On failure, why it is no XML.
pub fn junit_results(xml: &str) -> Result<IndexMap<String, Option<Fault>>, String> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut results = IndexMap::new();
    let mut current = None;
    loop {
        let element = match reader.read_event().map_err(|cause| cause.to_string())? {
            Event::Start(element) => element,
            Event::End(end) if end.name().as_ref() == b"testcase" => {
                // Only a test that is whole counts, so a report that is cut short passes nothing.
                results.extend(current.take());
                continue;
            }
            Event::Eof => return Ok(results),
            _ => continue,
        };
        let flaw = match element.name().as_ref() {
            b"testcase" => {
                current = Some((unused_name(&element, &results), None));
                continue;
            }
            b"failure" | b"error" => Flaw::Failed,
            b"skipped" => Flaw::NoResult,
            _ => continue,
        };
        let body = reader.read_text(element.name()).map_err(|cause| cause.to_string())?;
        if let Some((name, fault)) = &mut current {
            let said = complaint(&element, &String::from_utf8_lossy(&body));
            fault.get_or_insert(Fault::new(Subject::Test(name.clone()), flaw(said)));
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

fn unused_name<T>(test: &BytesStart, earlier: &IndexMap<String, T>) -> String {
    let name = attribute(test, "name");
    let mut name = match attribute(test, "classname") {
        class if class.is_empty() => name,
        class => format!("{class}.{name}"),
    };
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
