//! Carries the messages between a suite's process and the submission's, without reading them.

use crate::error::Result;
use crate::run::{Flow, Partner, Peer, Readiness, Reply, Run, Wait};

/// What starts a line of the tests' that is for the submission.
const FOR_SUBJECT: u8 = b'>';

/// The partner of the submission's process. The two processes take turns.
pub(super) struct Courier<'a> {
    tester: Peer<'a>,
    /// The tests' lines for the grader.
    told: Vec<u8>,
    /// What the tests have printed since their last whole line.
    from_tester: Vec<u8>,
    from_subject: Vec<u8>,
    /// The tests wait for the submission's answer.
    has_asked: bool,
}

impl<'a> Courier<'a> {
    /// `tester` has been given its request.
    pub fn new(tester: Peer<'a>) -> Self {
        let (told, from_tester, from_subject) = Default::default();
        Self { tester, told, from_tester, from_subject, has_asked: false }
    }

    /// Lets the tests run until they have a line for the submission, or end.
    fn next_line(&mut self) -> Result<Option<Vec<u8>>> {
        let mut searched = 0;
        loop {
            let Some(end) = self.from_tester[searched..].iter().position(|&byte| byte == b'\n')
            else {
                searched = self.from_tester.len();
                let Some(output) = self.tester.listen()? else { return Ok(None) };
                self.from_tester.extend(output);
                continue;
            };
            let line: Vec<u8> = self.from_tester.drain(..=searched + end).collect();
            searched = 0;
            match line.strip_prefix(&[FOR_SUBJECT]) {
                Some(message) => return Ok(Some(message.to_vec())),
                None => self.told.extend(line),
            }
        }
    }

    /// After the submission's process has ended: the tests' run, and all that they told the grader.
    pub fn finish(mut self) -> Result<(Run, Vec<u8>)> {
        self.told.append(&mut self.from_tester);
        Ok((self.tester.finish(&mut self.told)?, self.told))
    }
}

impl Partner for Courier<'_> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.from_subject.extend(output);
        Ok(Flow::Continue)
    }

    fn readiness(&mut self) -> Readiness {
        Readiness::Due
    }

    fn answer(&mut self, wait: Wait) -> Result<Reply> {
        if self.has_asked {
            if self.from_subject.last() != Some(&b'\n') {
                return Ok(if wait == Wait::Known { Reply::Stop } else { Reply::Later });
            }
            self.tester.send(&std::mem::take(&mut self.from_subject));
        }
        self.has_asked = true;
        Ok(self.next_line()?.map_or(Reply::Stop, Reply::Send))
    }
}
