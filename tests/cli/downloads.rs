//! Downloads as the course systems give them.

mod generated;

use crate::support::*;

fn graded<B: AsRef<[u8]>>(files: &[(&str, B)]) -> (Desk, serde_json::Value) {
    let desk = Desk::with_double();
    desk.write("double/assignment.toml", "file = 'double.py'").zip("download.zip", files);
    let results = desk.run("grade double download.zip --out r --format json --no-sandbox").json();
    (desk, results)
}

#[test]
fn moodle_in_its_three_forms() {
    let (desk, results) = graded(&[
        ("Student A_701_assignsubmission_file/project/src/double.py", RIGHT),
        ("Student A_701_assignsubmission_onlinetext/onlinetext.html", "<p>hi</p>"),
        ("Student B_702_assignsubmission_file_/Double (1).py", HALF_RIGHT),
        ("Student C_703_assignsubmission_file_double.py.txt", RIGHT),
        ("Student D_704_assignsubmission_file/double.pdf", "%PDF"),
        ("__MACOSX/Student A_701_assignsubmission_file/._double.py", "junk"),
    ]);
    assert_eq!(rows(&results), ["701 2", "702 1", "703 2", "704 no-program"]);
    assert_eq!(results["students"][0]["program"]["file"], "project/src/double.py");
    let feedback =
        zip::ZipArchive::new(std::fs::File::open(desk.path("r/feedback.zip")).unwrap()).unwrap();
    for name in [
        "Student A_701_assignsubmission_file/feedback.txt",
        "Student C_703_assignsubmission_file_feedback.txt",
    ] {
        assert!(feedback.index_for_name(name).is_some(), "{name}");
    }
}

#[test]
fn canvas_with_renamed_files() {
    let (_, results) = graded(&[
        ("studenta_4001_90001_double-2.py", "from helper import twice\nprint(twice(int(input())))"),
        ("studenta_4001_90002_helper-1.py", "def twice(n): return 2 * n"),
        ("studentb_LATE_4002_90003_double-0a1b2c3d-1111-2222-3333-444455556666.py", HALF_RIGHT),
        ("studentc_4003_text.html", "<p>hi</p>"),
    ]);
    assert_eq!(rows(&results), ["4001 2", "4002 1", "4003 no-program"]);
    assert!(results["students"][0]["late"].is_null() && results["students"][1]["late"] == true);
}

#[test]
fn blackboard_takes_the_latest_attempt_and_the_receipts_names() {
    let stem = "Lab_1_a_student_attempt_2031-02-04-10-00-00";
    let (_, results) = graded(&[
        ("Lab_1_a_student_attempt_2031-02-03-14-05-06_double.py", HALF_RIGHT),
        (
            &format!("{stem}.txt"),
            &format!(
                "Name: Student A (a_student)\nFiles:\n\tOriginal filename: double.py\n\tFilename: {stem}_d.py\n"
            ),
        ),
        (&format!("{stem}_d.py"), RIGHT),
        ("Lab_1_b_attempt_2031-02-03-14-05-06_double.py", HALF_RIGHT),
    ]);
    assert_eq!(
        (rows(&results), each(&results["students"], "name")),
        (vec!["a_student 2".to_owned(), "b 1".to_owned()], vec!["Student A", "b"])
    );
}

#[test]
fn aplus_with_commas_in_its_unquoted_list() {
    let list = "filename,label,created_at,original_name,points,submission_id,submitter_name,exercise_form_name,submission_index\n\
        X1_file1_submission1,X1,2031-02-03 14:05:06 +0000,double.py,0,11,A, Student,file1,1\n\
        X1_file1_submission2,X1,2031-02-04 14:05:06 +0000,my,double.py,0,12,A, Student,file1,2\n\
        X2+X3_file1_submission1,group1,2031-02-03 14:05:06 +0000,double.py,0,13,Student B,file1,1\n";
    let (_, results) = graded(&[
        ("info.csv", list),
        ("X1_file1_submission1", HALF_RIGHT),
        ("X1_file1_submission2", RIGHT),
        ("X2+X3_file1_submission1", HALF_RIGHT),
    ]);
    assert_eq!(
        (rows(&results), &results["students"][0]["name"]),
        (vec!["X1 2".to_owned(), "X2+X3 1".to_owned()], &"A, Student".into())
    );
}

#[test]
fn gradescope_with_its_metadata() {
    let list = "---\nsubmission_1:\n  :submitters:\n  - :name: Student A\n    :sid: '007'\n    :email: a@example.invalid\n  :created_at: !ruby/object:Time 2031\n  :history:\n  - :submitters:\n    - :name: Old\nsubmission_2:\n  :submitters: \n";
    let (_, results) = graded(&[
        ("assignment_9_export/submission_metadata.yml", list),
        ("assignment_9_export/submission_1/double.py", RIGHT),
        ("assignment_9_export/submission_2/double.py", HALF_RIGHT),
    ]);
    assert_eq!(rows(&results), ["007 2", "submission_2 1"]);
}

#[test]
fn a_bad_archive_is_refused_for_its_own_student_alone() {
    let nested = |bytes: Vec<u8>| zipped(&[("inner.zip", bytes)]);
    let good = zipped(&[("p/double.py", RIGHT)]);
    let (desk, results) = graded(&[
        ("a.zip", nested(good.clone())),
        ("b.zip", zipped(&[("../../escaped.py", RIGHT)])),
        ("c.zip", zipped(&[("double.py", vec![b' '; 51 << 20])])),
        ("d.zip", nested(nested(nested(good)))),
        ("e.zip", b"PK not a zip".to_vec()),
        ("f/../../escaped.py", RIGHT.into()),
        ("g/double.py", RIGHT.into()),
        ("g/double (1).py", HALF_RIGHT.into()),
        ("h.py", RIGHT.into()),
        ("h.c", RIGHT.into()),
    ]);
    assert_eq!(
        rows(&results),
        [
            "a 2",
            "b unsafe-archive",
            "c too-large",
            "d too-large",
            "e unreadable",
            "f unsafe-archive",
            "g ambiguous",
            "h id-clash"
        ]
    );
    desk.run("grade double download.zip --out r --no-sandbox")
        .exits(1)
        .says("Need a person's look (7)");
}

#[test]
fn zip_names_in_a_dos_code_page_and_names_that_repeat() {
    let mut zip = zipped(&[("M?ki.py", RIGHT), ("twin.py", RIGHT), ("twi?.py", HALF_RIGHT)]);
    for at in 1..zip.len() {
        match &zip[at - 1..] {
            [b'M', b'?', b'k', ..] => zip[at] = 0x84,
            [b'i', b'?', b'.', ..] => zip[at] = b'n',
            _ => {}
        }
    }
    let desk = Desk::with_double();
    let results = desk
        .write("d.zip", zip)
        .run("grade double d.zip --out r --format json --no-sandbox")
        .json();
    assert_eq!(rows(&results), ["Mäki 2", "twin ambiguous"]);
}

#[test]
fn folders_and_tar_files_with_links_empty_folders_and_odd_names() {
    let desk = Desk::with_double();
    desk.write("class/a/x.py", RIGHT)
        .write("class/Ma\u{308}ki.py", RIGHT)
        .write("class/c/.DS_Store", "")
        .write("class/d/notes.txt", "");
    std::os::unix::fs::symlink(desk.path("class/a/x.py"), desk.path("class/d/x.py")).unwrap();
    Ran::of(desk.tool("tar").args(["czf", "class.tar.gz", "class"])).exits(0);
    for download in ["class", "class.tar.gz"] {
        let results = desk
            .run(&format!("grade double {download} --out r-{download} --format json --no-sandbox"))
            .exits(1)
            .json();
        assert_eq!(rows(&results), ["a 2", "c missing", "d unsafe-archive", "Mäki 2"]);
    }
    desk.write("cut.zip", &zipped(&[("a.py", RIGHT)])[..40])
        .run("grade double cut.zip --out r")
        .exits(2)
        .says("Download it again");
}

#[test]
#[ignore = "slow"]
fn a_messy_moodle_class_of_300_comes_out_right_or_flagged() {
    let desk = Desk::with_double();
    desk.write("double/assignment.toml", "file = 'double.py'");
    let (mut files, mut sheet, mut expected) = (Vec::new(), Vec::new(), Vec::new());
    for number in 0..300 {
        // Names repeat, so only the ids tell the rows apart.
        let (name, id) = (format!("Opiskelijä {}", number % 40), 700 + number);
        let (handed_in, grade): (Vec<(&str, Vec<u8>)>, _) = match number % 10 {
            0 => (vec![("double.py", RIGHT.into())], "10"),
            1 => (vec![("Double (2).py", HALF_RIGHT.into())], "5"),
            2 => (vec![("double.py.txt", format!("\u{feff}{RIGHT}").into())], "10"),
            3 => (
                vec![(
                    "t.zip",
                    zipped(&[
                        ("t/.project", ""),
                        ("t/src/double.py", RIGHT),
                        ("t/src/old.py", "x"),
                        ("__MACOSX/t/._double.py", "x"),
                    ]),
                )],
                "10",
            ),
            4 => (vec![("tehtävä.py", HALF_RIGHT.into()), ("notes.pdf", "%PDF".into())], "5"),
            5 => (vec![("double.pdf", "%PDF".into())], ""),
            6 => (vec![("one.py", RIGHT.into()), ("two.py", HALF_RIGHT.into())], ""),
            7 => (vec![("double.py", "def broken(".into())], "0"),
            8 => (vec![("t.zip", zipped(&[("../double.py", RIGHT)]))], ""),
            _ => (vec![], ""),
        };
        files.extend(
            handed_in
                .into_iter()
                .map(|(file, bytes)| (format!("{name}_{id}_assignsubmission_file/{file}"), bytes)),
        );
        let row = |grade| {
            format!(
                "Osallistuja {id};{name};Lähetetty;{grade};\"10,00\";Kyllä;-;\"<p>a;\r\nb</p>\"\r\n"
            )
        };
        sheet.push(row(""));
        expected.push(row(grade));
    }
    let header =
        "\u{feff}Tunniste;Koko nimi;Tila;Arvosana;Maksimi;Muutettavissa;Muokattu;Palaute\r\n";
    desk.zip("download.zip", &files).write("sheet.csv", header.to_owned() + &sheet.concat());
    desk.run("grade double download.zip --out r --gradebook sheet.csv --no-sandbox")
        .exits(1)
        .says("Need a person's look (90)")
        .says("Handed in nothing (30)");
    assert_eq!(desk.read("r/gradebook.csv"), header.to_owned() + &expected.concat());
}

#[test]
fn a_blackboard_attempt_with_only_its_receipt_has_no_files() {
    let (desk, results) = graded(&[
        ("Lab_a_attempt_2031-02-03-14-05-06.txt", "Name: A (a)\n"),
        ("Lab_b_attempt_2031-02-03-14-05-06_double.py", RIGHT),
        ("Lab_b_attempt_2031-02-04-14-05-06.txt", "Name: B (b)\n"),
    ]);
    assert_eq!(rows(&results), ["a missing", "b empty-attempt"]);
    assert!(desk.read("r/students/a.html").contains("no files were handed in"));
}

#[test]
fn one_exercise_of_an_aplus_course_is_graded() {
    let mut list = "filename,label,created_at,original_name,points,submission_id,submitter_name,exercise_id,exercise_name,exercise_form_name,submission_index\n".to_owned();
    let mut files = Vec::new();
    for (exercise, ids, names, program) in [
        (42, "X1", "A, Student", RIGHT),
        (43, "X1", "A, Student", HALF_RIGHT),
        (42, "None+X2", "B;C", HALF_RIGHT),
    ] {
        let file = format!("exercise{exercise}_{ids}_file1_submission1");
        list += &format!(
            "{file},x,2031-03-01 09:00:00 +0000,a.py,0,9,{names},{exercise},Lab, part {exercise},,1\n"
        );
        files.push((file, program));
    }
    files.push(("info.csv".to_owned(), &list));
    let desk = Desk::with_double();
    let grade = "grade double d.zip --out r --no-sandbox --format json";
    desk.zip("d.zip", &files).run(grade).exits(2).says("--exercise: 42 (Lab, part 42), 43");
    desk.run(&format!("{grade} --exercise 7")).exits(2).says("no exercise 7");
    let results = desk.run(&format!("{grade} --exercise 42")).exits(0).json();
    assert_eq!(rows(&results), ["None+X2 B;C 1", "X1 2"]);
    assert_eq!(each(&results["students"], "name"), ["B;C", "A, Student"]);
}

#[test]
fn one_students_folder_is_not_taken_for_a_class() {
    for (files, sign) in [
        (["double.py", "notes.txt"], "double.py is named like a program"),
        (["game.py", "tools.py"], "game.py imports tools.py"),
        (["src/game.py", "README.md"], "src is named like a project's folder"),
    ] {
        let (_, results) = graded(&[(files[0], "import tools"), (files[1], "")]);
        assert!(results["students"].to_string().contains(sign), "{results:#}");
    }
}
