//! Many cases in one process: only where a program cannot tell, and with the results of `--cold`.

use serde_json::Value;

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Expect {
    OneProcess,
    /// The resident does not take the program, or is unsure of every case.
    Plain,
}

/// Every way in which a dialogue can end, for a program that doubles numbers until it reads 0.
fn desk() -> Option<Desk> {
    let desk = Desk::new();
    desk.write("a/1.transcript", "n? <<1>>\n2\nn? <<0>>\n")
        .write("a/2.transcript", "n? <<21>>\n42\nn? [[stop]]\n")
        .write("a/3.transcript", "n? <<3>>\n6\nn? <<4>>\n8\nn? <<0>>\n")
        .pair("a/4", "5\n0\n", "n? 10\nn? ")
        .pair("a/5", "6\n7\n0\n", "n? 12\nn? 14\nn? ")
        .write("a/6.transcript", "n? <<8>>\n16\nn? <<0>>\n")
        .write("a/assignment.toml", "limits.cpu = 9");
    let works = desk.tool("unshare").args(["-rpf", "--mount-proc", "true"]).status();
    available("a process namespace", works.is_ok_and(|status| status.success())).then_some(desk)
}

/// The result of a check, and how many processes and threads it took: a new namespace numbers them.
fn counted(desk: &Desk, arguments: &str) -> (Value, i64) {
    let line = format!(
        "{GRADER} check --format json --verbose --jobs 1 {arguments}; sh -c 'echo $$' >count; true"
    );
    let ran = Ran::of(desk.tool("unshare").args(["-rpf", "--mount-proc", "sh", "-c", &line]));
    (ran.json(), desk.read("count").trim().parse().unwrap())
}

#[track_caller]
fn compare(desk: &Desk, file: &str, source: &str, how: &str, expect: Expect) -> Value {
    desk.write(file, source);
    let (cold, cold_tasks) = counted(desk, &format!("--cold a {file} {how}"));
    let (fast, fast_tasks) = counted(desk, &format!("a {file} {how}"));
    assert_eq!(fast, cold, "{how}\n{source}");
    // A compiler has run only for the first.
    let compiler = if file.ends_with(".java") { 40 } else { 0 };
    let found = if fast_tasks + compiler < cold_tasks { Expect::OneProcess } else { Expect::Plain };
    assert_eq!(found, expect, "{fast_tasks} tasks, and {cold_tasks} cold\n{how}\n{source}");
    fast
}

const LOOP: &str = "while (n := int(input('n? '))):\n    print(2 * n)\n";

#[test]
fn python_programs_that_cannot_tell_share_a_process() {
    let Some(desk) = desk() else { return };
    let right = [
        LOOP,
        "while True:\n    try: n = int(input('n? '))\n    except: continue\n    if not n: exit()\n    print('{:d}'.format(2 * n))",
        "import sys\nprint(end='n? ')\nfor line in sys.stdin:\n    print('noise', file=sys.stderr)\n    if line == '0\\n': sys.exit(3)\n    sys.stdout.write(f'{2 * int(line)}\\nn? ')",
        "from math import *\nimport os\nclass A:\n    seen = []\n    def __init__(self, n): self.__n = n\n    def twice(self): return floor(2 * self.__n)\nassert not A.seen\nA.seen.append(1)\nwhile n := int(input('n? ')): print(A(n).twice())\nos._exit(0)",
        &format!(
            "try: exit.mark; print('stale')\nexcept AttributeError: exit.mark = 1\nold = print\nprint = lambda x: old(x)\n{LOOP}"
        ),
    ];
    for source in right {
        assert_full_marks(&compare(&desk, "main.py", source, "", Expect::OneProcess));
    }
    for source in [
        "import sys\nwhile input('n? '): print('wrong', input, file=sys.stderr); print(input, quit)",
        &format!("{LOOP}input('Press Enter')"),
        "print('n? ', end='')\nprint(2 * int(input()))\nraise SystemExit(256 + 2)",
        "import sys\nprint('n?', sys.stdin.read())",
    ] {
        desk.write("a/4.out", "other")
            .write("a/7.transcript", "n? <<9>>\n18\nn? <<0>>\n")
            .write("a/8.transcript", "n? <<2>>\n4\nn? <<0>>\n");
        compare(&desk, "main.py", source, "", Expect::OneProcess);
    }
}

#[test]
fn a_resident_takes_dates_and_draws_that_a_seed_fixes() {
    let Some(desk) = desk() else { return };
    let shows = |value: &str| format!("while (n := int(input('n? '))):\n    print({value})\n");
    let dates = "from datetime import date, datetime, timedelta\nimport random\n\
        day = date(datetime.now().year, 2, date.today().isoweekday())";
    let twice = shows("(day + timedelta(days=2 * n) - day).days");
    assert_full_marks(&compare(
        &desk,
        "main.py",
        &format!("{dates}\n{twice}"),
        "",
        Expect::OneProcess,
    ));
    let draws = shows("random.randint(1, 10**6), random.sample(range(9), 3)");
    compare(
        &desk,
        "main.py",
        &format!("import random\nrandom.seed(5)\n{draws}"),
        "",
        Expect::OneProcess,
    );
    for unfixed in [
        "random.random()\nrandom.seed(5)",
        "random.seed(5)\nrandom.seed()\nrandom.random()",
        "from datetime import datetime\nrandom.seed(datetime.now().microsecond)",
        "from datetime import datetime\nstart = datetime.today()",
        "import datetime\nclock = datetime.datetime(2000, 1, 1)\nclock.now()",
    ] {
        compare(&desk, "main.py", &format!("import random\n{unfixed}\n{LOOP}"), "", Expect::Plain);
    }
    desk.write("a/assignment.toml", "limits.cpu = 9\nseed = 3");
    compare(&desk, "main.py", &format!("import random\n{draws}"), "", Expect::OneProcess);
}

#[test]
#[ignore = "slow"]
fn python_programs_that_could_tell_get_a_process_for_each_case() {
    let Some(desk) = desk() else { return };
    for start in [
        "import math\nassert math.pi > 3\nmath.pi = 3",
        "import math as m\nn = m\nassert n.pi > 3\nn.pi = 3",
        "class A: import math\nA.math = A.math\nassert A.math.pi > 3\nA.math.pi = 3",
        "__builtins__.abs(1)\n__builtins__.abs = None",
        "class A: pass\nassert sum(c.__name__ == 'A' for c in object.__subclasses__()) == 1",
        "class A: gi_frame = f_builtins = 0\nassert (_ for _ in ()).gi_frame.f_builtins.pop('abs')",
        "import sys\nassert '{0.__self__.name}'.format(sys.stdin.read) == '<stdin>'",
        "import sys\nreal = print\ndef print(x, file=None): real(x) if not file else file.name\nclass A: name = 0\nprint(0, file=sys.stdout)",
        "getattr(int, 'real')",
        "class A:\n    def __del__(self): print('bye')\na = A()",
        "import random\nrandom.random()",
        "def deep(n):\n    try: return deep(n + 1)\n    except: return n\nassert deep(0) > 900",
        "print('x' * 70000)",
        "1 / 0",
        "from datetime import datetime\nclass A: strptime = 0\ndatetime.now().strptime('1', '%d')",
    ] {
        compare(&desk, "main.py", &format!("{start}\n{LOOP}"), "", Expect::Plain);
    }
}

#[test]
#[ignore = "slow"]
fn every_python_has_a_resident() {
    let Some(desk) = desk() else { return };
    let source = "while True:\n    try: n = int(input('n? '))\n    except: continue\n    if not n: break\n    print([n * 2][0:][0])";
    for python in super::pythons().iter().filter(|python| super::starts_warm(python)) {
        let how = format!("-- {} {{file}}", python.display());
        assert_full_marks(&compare(&desk, "main.py", source, &how, Expect::OneProcess));
    }
}

#[test]
fn each_case_keeps_its_own_limits_in_a_resident() {
    let Some(desk) = desk() else { return };
    desk.write("a/assignment.toml", "limits = { cpu = 0.5, memory_mb = 40 }");
    for (trouble, verdict) in
        [("while True: pass", "time-limit"), ("len('x' * 45_000_000)", "memory-limit")]
    {
        let result = desk.check_python("a", &format!("{LOOP}    if n == 4:\n        {trouble}"));
        assert_verdicts(&result, &["passed", "passed", verdict, "passed", "passed", "passed"]);
    }
}

fn java(members: &str, start: &str, end: &str) -> String {
    format!(
        "import java.util.*;
        public class Main {{
            {members}
            public static void main(String[] args) throws Exception {{
                {start}
                Scanner in = new Scanner(System.in);
                while (true) {{
                    System.out.print(\"n? \");
                    int n = in.nextInt();
                    if (n == 0) break;
                    System.out.printf(\"%d%n\", 2 * n);
                }}
                {end}
            }}
        }}"
    )
}

#[test]
#[ignore = "slow"]
fn nothing_carries_over_in_a_warm_java() {
    let Some(desk) = desk().filter(|_| has("javac")) else { return };
    let check = |source: String, expect| compare(&desk, "Main.java", &source, "", expect);
    assert_full_marks(&desk.write("Main.java", java("", "", "")).check("a Main.java"));
    let statics = "static int runs; enum E { A } static List<E> list = new ArrayList<>();";
    let fresh = "list.add(E.A); list.forEach(e -> runs++); if (runs != 1) return;";
    let closing = "in.close(); try { System.exit(7); } finally { System.out.println(\"late\"); System.out.close(); }";
    assert_full_marks(&check(java(statics, fresh, closing), Expect::OneProcess));
    check(
        java("", "System.err.println(\"ä\");", "System.out.println(\"öh\"); in.next();"),
        Expect::OneProcess,
    );
    for start in [
        "if (System.getProperty(\"x\") != null) return; System.setProperty(\"x\", \"1\");",
        "if (Locale.getDefault() != Locale.US && Locale.getDefault() == Locale.UK) return; Locale.setDefault(Locale.UK);",
        "new java.io.PrintWriter(\"f\").print(1);",
        "class T extends Thread {} new T().start();",
        "String s = \"x\" + args.length + \"y\"; if (s.intern() != s) return;",
        "Set<Main> set = new HashSet<>(); set.add(new Main());",
        "try { args.clone(); } catch (StackOverflowError error) { return; }",
    ] {
        assert_full_marks(&check(java("", start, ""), Expect::Plain));
    }
    check(java("", "System.out.print(\"Box@1b6d3586\");", ""), Expect::Plain);
    check(java("", "int[] none = {}; none[0]++;", ""), Expect::Plain);
}
