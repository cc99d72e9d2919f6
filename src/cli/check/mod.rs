//! `grader check`: one program.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::MESSAGES;
use super::options::Running;
use super::{Exit, complain, note, print, warn};
use crate::assignment::{Assignment, Audience, Selection, Visibility};
use crate::error::{Error, Result};
use crate::files::Tree;
use crate::pipeline::{Grader, Work};
use crate::points::Points;
use crate::report::Format;
use crate::report::text::View;
use crate::result::Graded;
use crate::run::Isolation;
use crate::text::catalogue::say;
use crate::text::{shell_word, suggest};
use crate::{interrupt, submission};

const EXAMPLES: &str = "\
Examples:
  grader check tikkupeli                                Check tikkupeli.py in this folder
  grader check tikkupeli Tikkupeli.java --watch         Check again on each save
  grader check tikkupeli -- python tikkupeli.py         Run your own command
  grader check ./cases main.c --report junit=junit.xml  Use a folder of NAME.in and NAME.out";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// A bundled assignment (tikkupeli, minesweeper, bidding), or a folder
    assignment: String,
    /// A file, a folder or an archive [default: the assignment's file in this folder]
    pub(super) submission: Option<PathBuf>,
    /// How to start the program. With SUBMISSION, {file} stands for the program that was found
    #[arg(last = true)]
    pub(super) command: Vec<String>,
    /// Run only this case, or this group
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// Show every case with its whole dialogue
    #[arg(long, short)]
    verbose: bool,
    /// Check again whenever the program is saved
    #[arg(long)]
    watch: bool,
    /// What standard output gets
    #[arg(long, value_name = "KIND", default_value = "text")]
    format: Format,
    /// Also write a report to a file. KIND is as for --format
    #[arg(long = "report", value_name = "KIND=PATH", value_parser = parse_report)]
    reports: Vec<(Format, PathBuf)>,
    /// Exit with 0 if the score reaches N, even if some cases fail
    #[arg(long, value_name = "N", conflicts_with = "cases")]
    fail_under: Option<Points>,
    /// For staff: show the cases of hidden groups too
    #[arg(long)]
    show_hidden: bool,
    #[command(flatten)]
    running: Running,
}

fn parse_report(argument: &str) -> Result<(Format, PathBuf), String> {
    let (kind, path) = argument
        .split_once('=')
        .filter(|(_, path)| !path.is_empty())
        .ok_or("write KIND=PATH, such as junit=report.xml")?;
    let names: Vec<_> =
        Format::value_variants().iter().filter_map(Format::to_possible_value).collect();
    let unknown = |_| {
        format!(
            "there is no kind `{kind}`. {}",
            suggest(kind, names.iter().map(|name| name.get_name()))
        )
    };
    Ok((Format::from_str(kind, true).map_err(unknown)?, path.into()))
}

impl Check {
    pub(super) fn run(&self) -> Result<Exit> {
        interrupt::catch()?;
        if !self.watch {
            return self.once();
        }
        let assignment = Assignment::open(&self.assignment)?;
        super::watch::repeat(self, &assignment, || {
            if std::io::stdout().is_terminal() && self.format == Format::Text {
                print("\x1b[2J\x1b[H")?;
            }
            self.once()?;
            let lang = self.running.lang(Some(&assignment));
            note(&format!("\n{}", say!(lang, "watching")));
            Ok(())
        })
    }

    fn once(&self) -> Result<Exit> {
        let mut blank = Graded::unknown(&self.assignment, self.running.lang(None));
        let (result, exit) = match self.grade(&mut blank) {
            Ok(result) => {
                let enough = self.fail_under.is_some_and(|least| result.score >= Some(least));
                let exit = if result.all_passed() && self.fail_under.is_none() || enough {
                    Exit::Success
                } else {
                    Exit::FellShort
                };
                (result, exit)
            }
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => (blank.failed(&error), complain(&error)),
        };
        let result = if self.show_hidden { result } else { result.for_student() };
        let view = |format: Format| View {
            verbose: self.verbose,
            replay: (!format.is_for_a_course_system() && self.cases.is_empty())
                .then(|| self.replay()),
        };
        if result.error.is_none() || self.format != Format::Text {
            print(&self.format.render(&result, &view(self.format))?)?;
        }
        for (format, path) in &self.reports {
            format.write(&result, &view(*format), path)?;
        }
        Ok(exit)
    }

    fn replay(&self) -> (String, String) {
        let words = |words: &[String]| {
            words.iter().map(|word| format!(" {}", shell_word(word))).collect::<String>()
        };
        let named = [self.assignment.clone()]
            .into_iter()
            .chain(self.submission.iter().map(|path| path.to_string_lossy().into_owned()));
        let before: Vec<String> =
            named.chain(self.show_hidden.then(|| "--show-hidden".to_owned())).collect();
        (
            format!("grader check{}", words(&before)),
            if self.command.is_empty() {
                String::new()
            } else {
                format!(" --{}", words(&self.command))
            },
        )
    }

    /// `blank` is kept up to date, to be the result if grading fails.
    fn grade(&self, blank: &mut Graded) -> Result<Graded> {
        let mut formats = self.reports.iter().map(|(format, _)| format).chain([&self.format]);
        let for_students = formats.any(|format| format.is_for_a_course_system());
        let audience = if for_students { Audience::Students } else { Audience::Holder };
        let mut assignment = Assignment::open_for(&self.assignment, audience)?;
        warn(&assignment.warnings);
        let lang = self.running.lang(Some(&assignment));
        *blank = Graded::blank(&assignment, lang, Isolation::None);
        if let Some(least) = self.fail_under.filter(|least| *least > assignment.max_score()) {
            return Err(Error::Usage(format!(
                "--fail-under {least} can never be reached: the assignment gives {} points",
                assignment.max_score()
            )));
        }
        let sight = if self.show_hidden { Visibility::Staff } else { Visibility::Everyone };
        let selection = Selection::named(&assignment, &self.cases, sight)?;
        let own_command = self.submission.is_none() && !self.command.is_empty();
        let mut running = self.running.clone();
        running.no_sandbox |= own_command;
        let runner = running.runner(&mut assignment, self.submission.iter().cloned().collect())?;
        if runner.isolation == Isolation::None && !running.no_sandbox {
            note(&say!(lang, "no-sandbox"));
        }
        let mut grader = Grader::new(&assignment, &runner, lang, running.jobs())?;
        grader.verbose = self.verbose;
        let known = grader.left_out(&selection);
        let work = if own_command {
            let program = grader.builder.own_command(&self.command)?;
            *blank = grader.blank_for_trusted(&program);
            Work::Run(Box::new(program), known)
        } else {
            let mut found = grader.find(&self.files(&assignment, blank)?, &self.command)?;
            if let Some(path) = self
                .submission
                .as_ref()
                .filter(|path| path.is_file() && path.ends_with(&found.path))
            {
                found.path = path.to_string_lossy().into_owned();
            }
            *blank = grader.blank(Some(&found));
            grader.work(&found, &self.command, known)?
        };
        let outcomes = grader.run_one(work)?;
        Ok(grader.score_selection(&selection, &outcomes, blank.clone()))
    }

    fn files(&self, assignment: &Assignment, blank: &Graded) -> Result<Tree> {
        let folder = assignment.folder.as_deref();
        if let Some(path) = &self.submission {
            return submission::open(path, folder);
        }
        let mut tree = submission::nearby(&assignment.languages, folder)?;
        let wanted = assignment.file.as_deref();
        let is_wanted = |path: &str| {
            assignment.languages.of_file(path).is_some()
                && wanted.is_none_or(|wanted| submission::has_name(path, wanted))
        };
        match wanted {
            // The one in this very folder is meant, whatever copies lie about.
            Some(wanted) if tree.contains_key(wanted) => {
                tree.retain(|path, _| path == wanted || !is_wanted(path))
            }
            _ if tree.keys().any(|path| is_wanted(path)) => {}
            _ => {
                return Err(Error::Missing(say!(
                    blank.lang,
                    "no-submission",
                    file = wanted.unwrap_or("program"),
                    assignment = shell_word(&self.assignment)
                )));
            }
        }
        Ok(tree)
    }
}
