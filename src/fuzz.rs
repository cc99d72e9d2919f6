//! Drives each parser, and what uses its result, with any bytes. `fuzz/run` calls it with
//! libFuzzer's inputs, and a test with those in `fuzz/seeds`.

use std::path::Path;

use clap::ValueEnum;

use crate::assignment::Assignment;
use crate::class::identity::{IdSource, Identity};
use crate::class::sheet::{Mark, Matched, Sheet, SheetSettings};
use crate::class::{download, moodle};
use crate::compare::{Comparison, Context};
use crate::files::{self, Blob, ReadBlob, Tree};
use crate::judge::{Delivery, Judge, Keep, Recorded, Typist};
use crate::language::Languages;
use crate::pipeline::{assess, price};
use crate::points::Points;
use crate::report::{Format, text};
use crate::result::Graded;
use crate::result::outcome::Outcome;
use crate::run::{Ending, Flow, Isolation, Partner, Reply, Run, Wait};
use crate::submission::{self, archive};
use crate::text::catalogue::Lang;
use crate::text::decode;

/// Whether the input was accepted. Only a panic is a fault.
pub fn try_input(parser: &str, bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let accepted = match parser {
        "assignment" | "program" => assignment(&split(bytes), folder.path()),
        "download" => class(&split(bytes), folder.path()),
        "archive" => find_program(&[archive::Entry::of("a.zip".to_owned(), Blob::of(bytes))]),
        "sheet" => sheet(bytes, folder.path()),
        _ => panic!("{parser} is not a parser"),
    };
    accepted.is_some()
}

/// Several files in one input: each is `~`, its name, a line break and its bytes.
fn split(bytes: &[u8]) -> Vec<(&[u8], &[u8])> {
    let files = bytes.split(|&byte| byte == b'~').skip(1).take(30);
    let mut parts = files.map(|file| file.splitn(2, |&byte| byte == b'\n'));
    std::iter::from_fn(|| parts.next())
        .map(|mut part| (part.next().unwrap_or_default(), part.next().unwrap_or_default()))
        .collect()
}

fn stays_inside(path: &str) -> bool {
    !path.split('/').any(|part| ["", ".."].contains(&part))
}

/// The files `stdout` and `stderr` are what a program printed. It waits at each `|`.
fn assignment(files: &[(&[u8], &[u8])], folder: &Path) -> Option<()> {
    let mut tree: Tree =
        files.iter().map(|(name, bytes)| (decode::name(name), Blob::of(*bytes))).collect();
    tree.retain(|path, _| stays_inside(path));
    let mut take = |name| tree.remove(name).and_then(|blob| blob.bytes().ok()).unwrap_or_default();
    let (stdout, stderr) = (take("stdout"), decode::output(&take("stderr")));
    files::write_tree(&tree, folder).ok()?;
    let assignment = Assignment::open(folder.to_str()?).ok()?;
    assignment.limits(assignment.languages.of_file("a.java"));
    let judge = Judge::of(&assignment);
    let sources = Tree::from([("a.py".to_owned(), Blob::of("one\ntwo"))]);
    for ordered in [true, false] {
        let recorded = assignment.cases.iter().enumerate().map(|(index, case)| {
            if case.kind.script().is_none() {
                let answer = &case.kind.data()?.answer;
                let mut comparison = Comparison::of(
                    Box::new(answer.lines().ok()?.map_while(Result::ok).map(Ok)),
                    case.compare,
                );
                stdout.chunks(7).try_for_each(|chunk| comparison.hear(chunk).map(drop)).ok()?;
                return Some(Recorded::Settled(Outcome::of(comparison.finish().ok()?)));
            }
            let mut typist =
                Typist::new(&assignment, &judge, index, Delivery { ordered, reads_ahead: false });
            let ending = play(&mut typist, &stdout, ordered)?;
            let (usage, refusals) = Default::default();
            let run = Run { ending, stderr: stderr.clone(), usage, refusals, input_left: false };
            let context = Context {
                last_words: &crate::language::last_words(None, &run, &sources),
                exit_code: case.exit_code,
            };
            Some(typist.finish(&run, context, Keep::Dialogue))
        });
        let mut result = Graded::blank(&assignment, Lang::default(), Isolation::None);
        let recorded = recorded.map(|one| one.map(Some)).collect::<Option<Vec<_>>>()?;
        let evidence = assess(&assignment, &judge, &recorded, None, &mut result);
        price(&mut result, &evidence);
        report(&result, ordered);
    }
    Some(())
}

fn play(partner: &mut Typist, stdout: &[u8], ordered: bool) -> Option<Ending> {
    let mut is_open = true;
    for (turn, output) in stdout.split(|&byte| byte == b'|').enumerate() {
        if turn > 0 && is_open {
            partner.readiness();
            match partner.answer(if ordered { Wait::Known } else { Wait::Guessed }).ok()? {
                Reply::Stop => return Some(Ending::Stopped),
                reply => is_open = reply != Reply::Close,
            }
        }
        if partner.hear(output).ok()? == Flow::Stop {
            return Some(Ending::Stopped);
        }
    }
    Some(Ending::Exited(1))
}

fn report(result: &Graded, verbose: bool) {
    assert!(result.score.is_some_and(|score| score <= result.max_score));
    #[allow(clippy::needless_update)]
    let view = text::View { verbose, ..Default::default() };
    for format in Format::value_variants().iter().filter(|&&format| format != Format::Github) {
        let report = format.render(result, &view).unwrap();
        let report = if *format == Format::Text { text::plain(&report) } else { report };
        assert!(!report.contains(|c: char| c.is_control() && !"\n\t".contains(c)), "{report:?}");
    }
}

fn class(files: &[(&[u8], &[u8])], folder: &Path) -> Option<()> {
    let path = folder.join("class.zip");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(&path).ok()?);
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in files {
        zip.start_file(decode::name(name), stored).ok()?;
        std::io::Write::write_all(&mut zip, bytes).ok()?;
    }
    zip.finish().ok()?;
    let hand_ins = download::open(&path, Some("a.py"), &[], &[]).ok()?.hand_ins;
    (hand_ins.iter().filter_map(|hand_in| find_program(&hand_in.entries)).count() > 0).then_some(())
}

fn find_program(entries: &[archive::Entry]) -> Option<()> {
    let tree = archive::unpack(entries).ok()?;
    let found = submission::find(
        &tree,
        Some("a.py"),
        &Languages::built_in(),
        submission::Accept::KnownLanguages,
    )
    .ok()?;
    assert!(found.files.contains_key(&found.main), "{}", found.main);
    assert!(found.files.keys().all(|path| stays_inside(path)), "{:?}", found.files.keys());
    Some(())
}

fn sheet(bytes: &[u8], folder: &Path) -> Option<()> {
    let who = |id: &str, name: &str, source| Identity {
        id: id.to_owned(),
        name: name.to_owned(),
        source,
        ..Default::default()
    };
    let moodle = IdSource::Moodle(moodle::Folder::of("Team_7_assignsubmission_file/a")?.0);
    let class = [
        &who("101", "Student A", IdSource::Listed),
        &who("b", "Student B", IdSource::FileName),
        &who("7", "Team", moodle),
        &who("8", "team", IdSource::Canvas),
    ];
    let path = folder.join("sheet.csv");
    Blob::of(bytes).write_to(&path).ok()?;
    let settings =
        SheetSettings { assignment_names: vec!["Sticks".to_owned()], ..Default::default() };
    let mut sheet = Sheet::open(&path, settings).ok()?;
    let Matched { placements, absent, .. } = sheet.place(&class);
    let marks: Vec<Mark> = placements
        .into_iter()
        .chain(absent.into_iter().map(|absent| absent.placement))
        .flat_map(|placement| placement.rows)
        .map(|row| Mark { row, score: Points::whole(1), max_score: Points::whole(3) })
        .collect();
    sheet.filled(&marks);
    (!marks.is_empty()).then_some(())
}

#[test]
fn the_seeds_are_accepted() {
    let seeds = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/fuzz/seeds"));
    let seeds: Vec<_> = seeds.min_depth(2).into_iter().map(Result::unwrap).collect();
    assert!(seeds.len() > 10);
    for seed in seeds.iter().map(|seed| seed.path()) {
        let parser = seed.parent().and_then(Path::file_name).unwrap().to_str().unwrap();
        assert!(try_input(parser, &std::fs::read(seed).unwrap()), "{seed:?}");
    }
}
