package grader.suites;

import static grader.suites.Messages.object;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.Trees;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Lists a JUnit file's tests, and compiles it with the submission. None of the submission's code runs here.
 * What does not compile is cut from the tests, so that it costs only those that come to it.
 */
public final class Compiler {
    private static final Pattern MAY_SKIP = Pattern.compile("\\bassum\\w+\\(|\\babort\\(|@(\\w+\\.)*(Enabled|Disabled)\\w+");
    private static final List<String> OPTIONS = List.of("-proc:none", "-g", "-parameters", "-Xmaxerrs", "10000", "-XDstringConcat=inline");

    private static final int MOST_ROUNDS = 20;

    private final Messages messages = new Messages();
    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, null);
    private final Classes classes = new Classes();
    /** The test file, and then the rest of its group's files. */
    private final List<Source> staff = new ArrayList<>();
    /** The assignment's libraries, the main file and the submission's other files. Of two copies of a class, the later is cut. */
    private final List<Source> others = new ArrayList<>();
    private final Map<String, Source> sourceOfClass = new HashMap<>();
    /** For each declaration that has been cut, why. */
    private final Map<String, String> lost = new HashMap<>();
    private int rounds;

    private Compiler() throws IOException {}

    public static void main(String[] arguments) throws IOException {
        new Compiler().run();
    }

    private void run() throws IOException {
        gather();
        DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
        List<CompilationUnitTree> units = new ArrayList<>();
        task(staff, said).parse().forEach(units::add);
        boolean isStrict = messages.one("is_reference").equals("true");
        if (!errors(said).isEmpty()) {
            refuse(describe(errors(said).get(0)));
        }
        if (staff.get(0).text.matches("(?s).*import\\s+org\\.junit\\.Test\\s*;.*")) {
            refuse("It is written for JUnit 4. Import org.junit.jupiter.api.Test, or run it with a `command`.");
        }
        String prefix = units.get(0).getPackageName() == null ? "" : units.get(0).getPackageName() + ".";
        for (ClassTree top : Listing.classesAmong(units.get(0).getTypeDecls())) {
            classes.suites.add(prefix + top.getSimpleName());
        }
        List<Object> tests = new ArrayList<>();
        new Listing(units).tests.forEach(name -> tests.add(object("key", name, "name", name)));
        boolean maySkip = staff.stream().anyMatch(source -> MAY_SKIP.matcher(source.text).find());
        if (isStrict || maySkip || !messages.all("tests").isEmpty()) {
            while (!compile()) {
                if (isStrict && !classes.complaint.isEmpty()) {
                    refuse(classes.complaint);
                }
            }
            inspect();
            messages.tell("compiled", "classes", classes.write());
        }
        messages.tell("loaded", "tests", tests, "may_skip", maySkip);
    }

    private void refuse(String why) {
        messages.tell("unloadable", "error", object("types", List.of("error"), "message", why, "trace", why));
        System.exit(1);
    }

    private void gather() throws IOException {
        List<String> given = new ArrayList<>(messages.all("given"));
        given.add(0, messages.one("file"));
        List<String> rest = new ArrayList<>(messages.all("common"));
        rest.add(messages.one("main"));
        int vouchedFor = rest.size();
        try (Stream<Path> all = Files.walk(Path.of(""))) {
            all.map(path -> path.toString().replace(File.separatorChar, '/')).sorted().forEach(rest::add);
        }
        Set<String> seen = new HashSet<>();
        for (String path : given) {
            if (path.endsWith(".java") && seen.add(path)) {
                staff.add(new Source(path));
            }
        }
        for (int at = 0; at < rest.size(); at++) {
            if (rest.get(at).endsWith(".java") && seen.add(rest.get(at)) && Files.isRegularFile(Path.of(rest.get(at)))) {
                Source source = new Source(rest.get(at));
                // A student's own tests are no part of the program, and a scratch class may well be named Test.
                boolean isOwnTest = source.text.contains("org.junit") || source.stem().matches("Test|module-info");
                if (at < vouchedFor || !isOwnTest) {
                    others.add(source);
                }
            }
        }
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        files.setLocation(StandardLocation.CLASS_PATH, Stream.concat(
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator)).skip(1),
                Stream.concat(given.stream(), messages.all("common").stream()).filter(path -> path.endsWith(".jar")))
                .map(File::new).collect(Collectors.toList()));
    }

    private JavacTask task(List<Source> sources, DiagnosticCollector<JavaFileObject> said) {
        JavaFileManager inMemory = new ForwardingJavaFileManager<JavaFileManager>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location place, String name, JavaFileObject.Kind kind, FileObject source) {
                sourceOfClass.put(name, (Source) source);
                return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return new ByteArrayOutputStream() {
                            @Override
                            public void close() {
                                classes.bytes.put(name, toByteArray());
                            }
                        };
                    }
                };
            }
        };
        return (JavacTask) javac.getTask(null, inMemory, said, OPTIONS, null, sources);
    }

    /** Compiles everything, or else cuts something and returns false. */
    private boolean compile() throws IOException {
        classes.bytes.clear();
        DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
        List<Source> all = new ArrayList<>(staff);
        all.addAll(others);
        if (task(all, said).call()) {
            return true;
        }
        List<Diagnostic<? extends JavaFileObject>> errors = errors(said);
        // The tests may fail to compile only because a class of the submission's does.
        boolean isCut = false;
        for (Diagnostic<? extends JavaFileObject> error : errors) {
            if (others.remove(error.getSource())) {
                lost.put(((Source) error.getSource()).stem(), describe(error));
                isCut = true;
            }
        }
        if (isCut) {
            return false;
        }
        JavacTask parser = task(staff, new DiagnosticCollector<>());
        SourcePositions positions = Trees.instance(parser).getSourcePositions();
        Map<Source, List<Source.Cut>> cuts = new HashMap<>();
        int index = 0;
        for (CompilationUnitTree unit : parser.parse()) {
            Source source = staff.get(index++);
            for (Diagnostic<? extends JavaFileObject> error : errors) {
                Source.Cut cut = error.getSource() == source ? Source.cutFor(unit, positions, error.getPosition(), explain(error)) : null;
                if (cut != null) {
                    cuts.computeIfAbsent(source, key -> new ArrayList<>()).add(cut);
                    lost.putIfAbsent(cut.name, explain(error));
                }
            }
        }
        if (classes.complaint.isEmpty()) {
            classes.complaint = explain(errors.get(0));
        }
        for (Source source : staff) {
            String before = source.text;
            source.cut(cuts.getOrDefault(source, new ArrayList<>()));
            isCut |= !source.text.equals(before);
        }
        if (!isCut || ++rounds > MOST_ROUNDS) {
            refuse(classes.complaint);
        }
        return false;
    }

    private static List<Diagnostic<? extends JavaFileObject>> errors(DiagnosticCollector<JavaFileObject> said) {
        return said.getDiagnostics().stream().filter(one -> one.getKind() == Diagnostic.Kind.ERROR).collect(Collectors.toList());
    }

    /** An error, or the earlier one for which the name that it misses was cut. */
    private String explain(Diagnostic<? extends JavaFileObject> error) {
        Matcher missing = Classes.MISSING.matcher(error.getMessage(Locale.ROOT));
        return missing.find() && lost.containsKey(missing.group(1)) ? lost.get(missing.group(1)) : describe(error);
    }

    private static String describe(Diagnostic<? extends JavaFileObject> error) {
        String place = error.getSource() instanceof Source ? ((Source) error.getSource()).path + ":" + error.getLineNumber() + ": " : "";
        return place + error.getMessage(Locale.ROOT);
    }

    private void inspect() throws IOException {
        Set<String> ofStaff = new HashSet<>(classes.bytes.keySet());
        ofStaff.removeIf(name -> !staff.contains(sourceOfClass.get(name)));
        for (Map.Entry<String, byte[]> compiled : classes.bytes.entrySet()) {
            String name = compiled.getKey();
            if (!ofStaff.contains(name) && !messages.all("common").contains(sourceOfClass.get(name).path)) {
                classes.suspicions.put(name, Suspicion.of(name, compiled.getValue(), ofStaff));
            }
        }
        others.stream().flatMap(source -> Pattern.compile("[\\w$]+").matcher(source.text).results())
                .map(MatchResult::group).distinct().limit(1000).forEach(classes.words::add);
    }
}
