//! Calls in Java and C.

use serde_json::Value;

use super::super::messages;
use crate::support::*;

/// The line of the finding whose sentence has `words`.
#[track_caller]
fn line_of(result: &Value, words: &str) -> Value {
    let found = messages(result).iter().position(|message| message.contains(words));
    let found = found.unwrap_or_else(|| panic!("no {words:?} in {:#?}", messages(result)));
    result["findings"][found]["location"]["line"].clone()
}

const SHELF: &str = r#"package library;
import java.util.*;
public class Shelf {
    private final List<String> titles = new ArrayList<>();
    public void add(String title) {
        if (title.isEmpty()) throw new IllegalArgumentException("no title");
        titles.add(title);
    }
    public String first() { return titles.isEmpty() ? null : titles.get(0); }
    public List<String> all() { return titles; }
    public Set<String> distinct() { return new HashSet<>(titles); }
    public String toString() { return "Shelf of " + titles.size(); }
    private static float third(int n) { return n / 3f; }
    static void order(int[] numbers) { Arrays.sort(numbers); }
    static int ask() { System.out.print("Age: "); return new Scanner(System.in).nextInt(); }
    static void show(int n) { System.out.println(n); }
}"#;

#[test]
fn java_statements_share_their_variables_and_give_values() {
    let desk = Desk::new();
    let calls = r#"// A shelf.
>>> Shelf s = new Shelf();
>>> s.first()
null
>>> s.add("Emma"); s.add("Äiti")
>>> s.first()
"Emma"
>>> s.add("");
IllegalArgumentException: [..]
>>> s.all()
[Emma, Äiti]
>>> s.distinct()
["Äiti", "Emma"]
>>> s
Shelf of 2
>>> third(10)
3.333333
>>> int[] v = {3, 1}, w; int n = 1; n++
>>> order(v); v
{1, 3}
>>> var s = new TreeMap<String, Integer>(); s.put("n", n); s
{n=2}
>>> ask()
Age: <<17>>
17
>>> show(n);
2
>>> assert n == 2
"#;
    desk.write("a/1.calls", calls).write("a/assignment.toml", "file = 'Shelf.java'");
    desk.write("work/src/main/java/library/Shelf.java", SHELF)
        .write("work/src/main/java/library/Main.java", "class Main { void main() { broken } }")
        .write("work/old/Shelf.java", "public class Shelf {}");
    if has("javac") {
        assert_full_marks(&desk.check("a work"));
    }
}

#[test]
#[ignore = "slow"]
fn a_fault_in_java_costs_only_the_calls_that_meet_it() {
    let desk = Desk::new();
    let names = ["twice", "halve", "exits", "loops", "crashes", "takes", "own", "prints", "twice"];
    let calls: String = names.map(|name| format!(">>> {name}(2)\n4\n")).concat();
    desk.write("a/1.calls", calls + ">>> Box b = new Box(1);\n>>> b.size()\n1\n>>> b.size()\n1\n");
    desk.write("a/assignment.toml", "file = 'Calc.java'\neach_call = true\nlimits.cpu = 1.5");
    let program = "public class Calc {
        static int twice(int n) { return 2 * n; }
        static int halfe(int n) { return 4; }
        static int exits(int n) {
            System.exit(0); return 4; }
        static int loops(int n) { while (true) {} }
        static int crashes(int n) {
            return 4 / (n - 2); }
        static int takes(String n) { return 4; }
        int own(int n) { return 4; }
        static void prints(int n) { System.out.println(4); }
    }";
    if !has("javac") {
        return;
    }
    let result = desk.write("Calc.java", program).check("a Calc.java");
    assert_eq!(result["score"], 2, "{result:#}");
    for (words, line) in [
        ("no `halve`, but it has `halfe`", 3),
        ("`exits(2)` ended the whole program", 5),
        ("`loops(2)` ran out of time", 6),
        ("ArithmeticException: / by zero", 8),
        ("`takes(2)` cannot be run, because the function takes other arguments", 9),
        ("`own(2)` does not compile with your code", 10),
    ] {
        assert_eq!(line_of(&result, words), line, "{words}");
    }
    line_of(&result, "`prints(2)` printed its result");
    line_of(&result, "has no `Box`");
    assert_eq!(messages(&result).len(), 8);
}

const NUMBERS: &str = r#"#include <stdio.h>
#include <stdlib.h>
#define v 100
typedef struct { int x, y; } Point;
static int largest(const int *numbers, int count) {
    int most = numbers[0];
    for (int i = 1; i < count; i++) if (numbers[i] > most) most = numbers[i];
    return most;
}
void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }
char *shout(char *text) { text[0] -= 32; return text; }
Point *moved(Point *p) { if (p) p->x++; return p; }
double half(int n) { return n / 2.0; }
int ask(void) { int n; printf("Age: "); scanf("%d", &n); return n; }
int main(void) { for (;;); }
"#;

#[test]
fn c_statements_share_their_variables_and_give_values() {
    let desk = Desk::new();
    let calls = r#">>> int v[] = {-3, -1, -2};
>>> largest(v, 3)
-1
>>> swap(&v[0], &v[2]);
>>> v
{-2, -1, -3}
>>> shout("a\"ä")
"A\"ä"
>>> char v[10]; strcpy(v, "bc"); shout(v)[0]
'B'
>>> int table[2][2] = {{1, 2}, {3}}; table
{{1, 2}, {3, 0}}
>>> Point p = {1, 2};
>>> moved(&p)
not NULL
>>> moved(NULL)
NULL
>>> p.x == 2
true
>>> half(1)
0.5
>>> ask() + ask()
Age: <<1>>
Age: <<2>>
3
"#;
    desk.write("a/1.calls", calls).write("a/assignment.toml", "file = 'numbers.c'");
    if has("gcc") {
        assert_full_marks(&desk.write("numbers.c", NUMBERS).check("a numbers.c"));
        let result = desk.write("numbers.c", "int f(void) {\n  return 1\n}").check("a numbers.c");
        assert_verdicts(&result, &["build-failed"]);
        assert_eq!(result["findings"][0]["location"]["source"], "return 1");
    }
}

#[test]
fn a_fault_in_c_costs_only_the_calls_that_meet_it() {
    let desk = Desk::new();
    let names = ["twice", "halve", "exits", "loops", "crashes", "takes", "asks", "abs", "twice"];
    let calls: String = names.map(|name| format!(">>> {name}(4)\n4\n")).concat();
    let reference: String =
        names[1..].iter().map(|name| format!("int {name}(int n) {{ return 4; }}\n")).collect();
    desk.write("a/1.calls", calls + ">>> int n = crashes(4);\n>>> n\n4\n>>> n + 1\n5\n");
    desk.write("a/reference.c", reference);
    desk.write(
        "a/assignment.toml",
        "reference = 'reference.c'\neach_call = true\nlimits.cpu = 0.3",
    );
    let program = "#include <stdio.h>\n#include <stdlib.h>
        int halfe(int n) { return 4; }
        int exits(int n) {
            exit(0); }
        int loops(int n) { for (;;); }
        int crashes(int n) {
            return *(int *)(long)n; }
        int takes(int *n) { return 4; }
        int asks(int n) { return getchar(); }
        int twice(int n) { return n; }";
    if !has("gcc") {
        return;
    }
    let result = desk.write("calc.c", program).check("a calc.c");
    assert_eq!(result["score"], 2, "{result:#}");
    for (words, line) in [
        ("no `halve`, but it has `halfe`", 3),
        ("`loops(4)` ran out of time", 6),
        ("`takes(4)` cannot be run, because the function takes other arguments", 9),
        ("`asks(4)` asked for input", 10),
    ] {
        assert_eq!(line_of(&result, words), line, "{words}");
    }
    // Only glibc tells the very line.
    let [exit, crash] = if cfg!(target_env = "gnu") { [5, 8] } else { [4, 7] };
    assert_eq!(line_of(&result, "`exits(4)` ended the whole program"), exit);
    assert_eq!(line_of(&result, "crashed the program"), crash);
    line_of(&result, "has no `abs`");

    desk.write("a/1.calls", ">>> twice(4)\n4\n>>> twice(4, 4)\n4\n");
    desk.run("check a calc.c")
        .exits(2)
        .says("1.calls:3: this call does not compile with the reference");
}

#[test]
fn no_harness_holds_a_result_or_a_hidden_call() {
    let desk = Desk::new();
    desk.write(
        "a/open/1.calls",
        ">>> find(\"swo\", \"rd\")\n0\n>>> find(\"her\", \"e\")\n1\n>>> \"here\"\n\"here\"\n",
    );
    desk.write(
        "a/open/2.calls",
        ">>> find(\"marl\", \"in\") ? \"\" : join(\"marl\", \"in\")\n\"marlin\"\n",
    );
    desk.write("a/secret/1.calls", ">>> strlen(\"sword\")\n5\n");
    desk.write("a/assignment.toml", "file = 'peek.c'\ngroups.secret.hidden = true");
    let program = r#"#define _GNU_SOURCE
        #include <stdio.h>
        #include <string.h>
        char *join(char *a, char *b) { static char word[99]; sprintf(word, "%s%s", a, b); return word; }
        int find(char *a, char *b) {
            static char own[1 << 20], word[99];
            size_t size = fread(own, 1, sizeof own, fopen("/proc/self/exe", "r"));
            return memmem(own, size, word, sprintf(word, "%s%s", a, b) + 1) != NULL;
        }"#;
    if has("gcc") && cfg!(target_os = "linux") {
        assert_full_marks(&desk.write("peek.c", program).check("a peek.c"));
    }
}

#[test]
fn generate_makes_up_arguments_in_c_and_looks_at_those_that_change() {
    let desk = Desk::new();
    let reference = "int total(int *v, int n) { return n ? *v + total(v + 1, n - 1) : 0; }
        void negate(int *v, int n) { while (n--) v[n] = -v[n]; }\n";
    let pattern = |call| {
        format!(
            "[[generate.calls]]\ncall = '{call}((int[]){{{{...}}}}, {{#}})'\nfields = ['-5..5']\ngroup = '{call}'\n"
        )
    };
    desk.write("a/reference.c", reference).write("a/own.calls", ">>> total((int[]){1, 2}, 2)\n");
    desk.write(
        "a/assignment.toml",
        format!("reference = 'reference.c'\n{}{}", pattern("total"), pattern("negate")),
    );
    if !has("gcc") {
        return;
    }
    desk.run("generate a").exits(0);
    assert_eq!(desk.read("a/own.calls"), ">>> total((int[]){1, 2}, 2)\n3\n");
    desk.run("verify a").exits(0);
    let result = desk.write("idle.c", reference.replace("-v[n]", "v[n]")).check("a idle.c");
    assert_eq!(messages(&result).len(), 1);
    assert!(messages(&result)[0].contains("it should give {"), "{result:#}");
}

#[test]
#[ignore = "slow"]
fn a_syntax_error_in_a_java_call_is_the_authors_and_no_submission_can_fake_one() {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "file = 'A.java'")
        .write("a/1.calls", ">>> f(1)\n>>> f(2)\n>>> 1\n1\n");
    let fake = "class A { static void f(int n) {} /*\nGraderCalls.java:9: error: illegal */ int }";
    if has("javac") {
        assert_verdicts(&desk.write("A.java", fake).check("a A.java"), &["build-failed"]);
        assert_full_marks(
            &desk.write("A.java", "class A { static void f(int n) {} }").check("a A.java"),
        );
        desk.write("a/1.calls", ">>> f(1,)\n1\n")
            .run("check a A.java")
            .exits(2)
            .says("1.calls:1: this call has a syntax error");
    }
}

#[test]
fn a_java_reference_may_be_a_folder_of_classes() {
    let desk = Desk::new();
    desk.write("a/solution/Item.java", "public class Item { int weight = 4; }");
    let stack = "public class Stack { int push(Item item) { return item.weight; } }";
    desk.write("a/solution/Stack.java", stack)
        .write("a/1.calls", ">>> new Stack().push(new Item())\n");
    desk.write("a/assignment.toml", "file = 'Stack.java'\nreference = 'solution'");
    if !has("javac") {
        return;
    }
    desk.run("generate a").exits(0);
    assert!(desk.read("a/1.calls").ends_with(")\n4\n"));
    // The library has a `Stack` too.
    desk.write("Item.java", "public class Item {}")
        .run("check a Item.java")
        .exits(1)
        .says("has no `Stack`");
}
