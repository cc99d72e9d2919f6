//! Generated classes, with colliding ids, odd names and groups: nothing goes to a wrong person.

use std::collections::BTreeMap;
use std::io::Read;

use crate::class::Seeded;
use crate::support::*;

const NAMES: [&str; 8] = [
    "Student A",
    "Student A",
    "Student B",
    "Mäki Öljy",
    "O'Student, C",
    "Student_D",
    "Red",
    "学生 一",
];
const GROUPS: [&str; 9] = [
    "Red",
    "Team 1: Red",
    "Team 1 Red",
    "A&B",
    "team_2",
    "Student B",
    ".NET",
    "x/y",
    "Red-Student B",
];

struct Person {
    id: usize,
    name: &'static str,
    /// The place of the person's team.
    team: usize,
}

/// Those who hand in together, perhaps one alone. Team `n` scores `n + 1`.
struct Team {
    id: usize,
    name: &'static str,
    hands_in: bool,
}

struct Class {
    people: Vec<Person>,
    teams: Vec<Team>,
    has_groups: bool,
}

/// A download, and its sheet with a row for each person.
struct Export {
    files: Vec<(String, String)>,
    sheet: Vec<Vec<String>>,
    /// Whom Moodle's importer gives the feedback under each number.
    recipients: BTreeMap<usize, Vec<usize>>,
}

/// `count` different numbers, from so few that two such sets collide.
fn numbers(random: &mut Seeded, count: usize) -> Vec<usize> {
    let mut pool: Vec<usize> = (1..=7).collect();
    (0..count).map(|_| pool.remove(random.below(pool.len()))).collect()
}

impl Class {
    fn new(random: &mut Seeded) -> Self {
        let has_groups = random.below(3) > 0;
        let count = if has_groups { 3 } else { 5 };
        let mut names = Vec::from(GROUPS);
        let mut teams = Vec::new();
        for (place, id) in numbers(random, count).into_iter().enumerate() {
            let name = names.remove(random.below(names.len()));
            teams.push(Team { id, name, hands_in: place < 2 || random.below(3) > 0 });
        }
        let person = |(place, id)| Person { id, name: NAMES[0], team: place % count };
        let mut people: Vec<Person> =
            numbers(random, 5).into_iter().enumerate().map(person).collect();
        for person in &mut people {
            person.name = random.pick(&NAMES);
        }
        Self { people, teams, has_groups }
    }

    fn members(&self, team: usize) -> Vec<&Person> {
        self.people.iter().filter(|person| person.team == team).collect()
    }

    fn handing_in(&self) -> impl Iterator<Item = (usize, &Team)> {
        self.teams.iter().enumerate().filter(|(_, team)| team.hands_in)
    }
}

/// A file's name and a program that gets the team's score.
fn program(team: usize) -> (String, String) {
    let source = format!("n = int(input())\nprint(n & {})\n", team + 1);
    (format!("of{team}.py"), source)
}

fn row<const CELLS: usize>(cells: [&str; CELLS]) -> Vec<String> {
    cells.map(str::to_owned).into()
}

fn moodle(class: &Class, random: &mut Seeded) -> Export {
    let is_old = random.below(3) == 0;
    let is_blind = random.below(4) == 0;
    let separator = if is_old { "_/" } else { random.pick(&["/", "_"]) };
    let label = |name: &str| name.replace('_', " ").replace(['&', '\'', ':', '/'], "");
    let mut export = Export { files: Vec::new(), sheet: Vec::new(), recipients: BTreeMap::new() };
    for (place, person) in class.people.iter().enumerate() {
        let team = &class.teams[person.team];
        let name = if is_blind { "Participant" } else { person.name };
        let (shown, number) = match (class.has_groups, is_old) {
            (true, false) => (label(team.name), team.id),
            (true, true) => (label(&format!("{}-{name}", team.name)), person.id),
            (false, _) => (label(name), person.id),
        };
        export.recipients.entry(number).or_default().push(place);
        let (file, source) = program(person.team);
        let file = (format!("{shown}_{number}_assignsubmission_file{separator}{file}"), source);
        if team.hands_in && !export.files.contains(&file) {
            export.files.push(file);
        }
        let participant = format!("Participant {}", person.id);
        export.sheet.push(row([
            &participant,
            person.name,
            "Submitted",
            team.name,
            "",
            "7.00",
            "-",
        ]));
    }
    let last = "Last modified (grade)";
    let headings = ["Identifier", "Full name", "Status", "Group", "Grade", "Maximum grade", last];
    export.sheet.insert(0, row(headings));
    for row in &mut export.sheet {
        if !class.has_groups {
            row.remove(3);
        }
        if is_blind {
            row.remove(1);
        }
    }
    export
}

fn canvas(class: &Class) -> Export {
    let mut files = Vec::new();
    for (place, team) in class.handing_in() {
        let first = class.members(place)[0];
        let name = if class.has_groups { team.name } else { first.name };
        let name = name.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '_', "");
        let (file, source) = program(place);
        files.push((format!("{name}_{}_900{place}_{file}", first.id), source));
    }
    let mut sheet = vec![
        row(["Student", "ID", "SIS User ID", "Section", "Grade (1)"]),
        row(["Points Possible", "", "", "", "7.00"]),
    ];
    for person in &class.people {
        // Student numbers that are other people's ids.
        let number = (person.id % 7 + 1).to_string();
        sheet.push(row([person.name, &person.id.to_string(), &number, "S", ""]));
    }
    Export { files, sheet, recipients: BTreeMap::new() }
}

fn aplus(class: &Class, random: &mut Seeded) -> Export {
    let (prefix, exercise) = random.pick(&[("", ""), ("exercise3_", "3,1.3 Bits, again,")]);
    let mut list = "filename,label,created_at,original_name,points,submission_id\n".to_owned();
    let mut files = Vec::new();
    for (place, _) in class.handing_in() {
        let members = class.members(place);
        let ids: Vec<String> = members.iter().map(|person| person.id.to_string()).collect();
        let names: Vec<&str> = members.iter().map(|person| person.name).collect();
        let (original, source) = program(place);
        let file = format!("{prefix}{}_file1_submission1", ids.join("+"));
        let names = names.join(";");
        list += &format!(
            "{file},group1,2031-03-01 09:00:00 +0000,{original},0,9,{names},{exercise},1\n"
        );
        files.push((file, source));
    }
    files.push(("info.csv".to_owned(), list));
    let mut sheet = vec![row(["id", "name", "Grade"])];
    sheet.extend(class.people.iter().map(|person| row([&person.id.to_string(), person.name, ""])));
    Export { files, sheet, recipients: BTreeMap::new() }
}

/// The places of those whom Moodle would give each file of the zip, and the file's text.
fn delivered(desk: &Desk, export: &Export) -> Vec<(usize, String)> {
    let file = std::fs::File::open(desk.path("r/feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    let mut delivered = Vec::new();
    for index in 0..zip.len() {
        let mut file = zip.by_index(index).unwrap();
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        if let [_, number, "assignsubmission", ..] = name.split('_').collect::<Vec<_>>()[..] {
            let recipients = export.recipients.get(&number.parse().unwrap());
            delivered.extend(recipients.into_iter().flatten().map(|&place| (place, text.clone())));
        }
    }
    delivered
}

/// Grades one class, and says how many marks were due and how many were given.
fn check(desk: &Desk, class: &Class, export: &Export) -> (usize, usize) {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    for row in &export.sheet {
        sheet.write_record(row).unwrap();
    }
    let _ = std::fs::remove_dir_all(desk.path("r"));
    desk.zip("d.zip", &export.files).write("sheet.csv", sheet.into_inner().unwrap());
    let ran = desk.run("grade bits d.zip --out r --gradebook sheet.csv --no-sandbox");
    let names: Vec<&String> = export.files.iter().map(|(name, _)| name).collect();
    let story = format!("{names:#?}\n{}\n{}{}", desk.read("sheet.csv"), ran.out, ran.err);
    assert!(ran.code <= 1, "{story}");

    let filled = desk.read("r/gradebook.csv");
    let rows: Vec<_> =
        csv::Reader::from_reader(filled.as_bytes()).into_records().flatten().collect();
    let column = export.sheet[0].iter().position(|heading| heading.starts_with("Grade")).unwrap();
    let feedback = delivered(desk, export);
    let mut due = 0;
    let mut given = 0;
    for (place, person) in class.people.iter().enumerate() {
        let mark = &rows[rows.len() - class.people.len() + place][column];
        let hands_in = class.teams[person.team].hands_in;
        let texts: Vec<_> = feedback.iter().filter(|(to, _)| *to == place).collect();
        let own = program(person.team).0;
        assert!(texts.iter().all(|(_, text)| hands_in && text.contains(&own)), "{story}");
        if mark.is_empty() {
            assert!(!hands_in || ran.code == 1, "{story}");
        } else {
            assert!(hands_in && mark == (person.team + 1).to_string(), "{story}\n{filled}");
            assert!(export.recipients.is_empty() || texts.len() == 1, "{story}");
        }
        due += usize::from(hands_in);
        given += usize::from(!mark.is_empty());
    }
    (due, given)
}

#[test]
#[ignore = "slow"]
fn no_mark_or_feedback_goes_to_a_wrong_person() {
    let desk = Desk::new();
    let mut manifest = String::new();
    for bit in ["1", "2", "4"] {
        desk.pair(&format!("bits/g{bit}/a"), bit, bit);
        manifest += &format!("groups.g{bit}.points = {bit}\n");
    }
    desk.write("bits/assignment.toml", manifest);
    // For each system: the marks that were due, and those that were given.
    let mut totals = [[0; 2]; 3];
    for seed in Seeded::seeds(48) {
        let mut random = Seeded(seed);
        let class = Class::new(&mut random);
        let (system, export) = match seed % 4 {
            0 => (0, canvas(&class)),
            1 => (1, aplus(&class, &mut random)),
            _ => (2, moodle(&class, &mut random)),
        };
        let (due, given) = check(&desk, &class, &export);
        totals[system][0] += due;
        totals[system][1] += given;
    }
    // Sending everyone to a person would pass all of the above. Canvas cannot do better in groups.
    let [canvas, aplus, moodle] = totals;
    assert!(canvas[1] * 2 > canvas[0] && aplus[1] == aplus[0], "{totals:?}");
    assert!(moodle[1] * 10 > moodle[0] * 8, "{totals:?}");
}
