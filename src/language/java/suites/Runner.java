package grader.suites;

import static grader.suites.Messages.object;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.regex.Matcher;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the tests that were asked for. Only we know the mark that makes a line of output a result. */
public final class Runner implements TestExecutionListener {
    /** How much of what a test printed is shown. */
    private static final int SHOWN = 4000;

    private final Messages messages = new Messages();
    private final Classes classes = Classes.read(messages.one("classes"));
    private final Set<String> waiting = new LinkedHashSet<>(messages.all("tests"));
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private long printedLength;
    private long start;
    private TestPlan plan;
    /** The method that is being run, with all its repetitions and values. */
    private TestIdentifier current;
    private Map<String, Object> error;
    private String values = "";

    private Runner() throws IOException, ClassNotFoundException {}

    public static void main(String[] arguments) throws Exception {
        Runner runner = new Runner();
        try {
            runner.run();
        } catch (OutOfMemoryError full) {
            runner.messages.tell("stopped", "why", "memory");
        }
        // Nothing that a submission left running may hold the result up.
        Runtime.getRuntime().halt(0);
    }

    private void run() throws IOException, ClassNotFoundException {
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(new PrintStream(new Recorder(), true, StandardCharsets.UTF_8));
        Launcher launcher = LauncherFactory.create();
        Loader loader = new Loader();
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (String name : classes.suites) {
            if (classes.bytes.containsKey(name)) {
                request.selectors(DiscoverySelectors.selectClass(loader.loadClass(name)));
            }
        }
        request.filters(EngineFilter.includeEngines("junit-jupiter"), (PostDiscoveryFilter) test -> {
            String key = keyOf(test.getSource().orElse(null));
            return FilterResult.includedIf(key == null || waiting.contains(key));
        });
        Thread.currentThread().setContextClassLoader(loader);
        start = System.nanoTime();
        launcher.execute(request.build(), this);
        for (String key : new ArrayList<>(waiting)) {
            error = classes.complaint.isEmpty() ? object("kind", "skipped", "text", "") : uncompiled(classes.complaint);
            finish(key);
        }
    }

    private static String keyOf(TestSource source) {
        if (!(source instanceof MethodSource)) {
            return null;
        }
        MethodSource method = (MethodSource) source;
        return method.getClassName().replaceAll(".*\\.", "").replace("$", "::") + "::" + method.getMethodName();
    }

    /** The tests at or under `node` that have no result yet. */
    private Set<String> keysUnder(TestIdentifier node) {
        List<TestIdentifier> nodes = new ArrayList<>(List.of(node));
        nodes.addAll(plan.getDescendants(node));
        Set<String> keys = new LinkedHashSet<>();
        nodes.forEach(one -> keys.add(keyOf(one.getSource().orElse(null))));
        keys.retainAll(waiting);
        return keys;
    }

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        this.plan = plan;
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        if (current == null) {
            keysUnder(node).stream().findFirst().ifPresent(key -> messages.tell("started", "key", key));
            current = keyOf(node.getSource().orElse(null)) == null ? null : node;
        }
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        if (current == null) {
            finishAll(node, object("kind", "skipped", "text", String.valueOf(reason)));
        }
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        Throwable thrown = result.getThrowable().orElse(null);
        boolean isAborted = result.getStatus() == TestExecutionResult.Status.ABORTED;
        Map<String, Object> own = thrown == null ? null : isAborted ? object("kind", "skipped", "text", text(thrown)) : describe(thrown);
        if (current == null) {
            if (own != null) {
                finishAll(node, own);
            }
            return;
        }
        if (own != null && (error == null || error.get("kind").equals("skipped"))) {
            error = own;
            boolean isNamed = !node.getDisplayName().startsWith(((MethodSource) current.getSource().get()).getMethodName() + "(");
            values = isNamed ? "(" + node.getDisplayName() + ")" : "";
        }
        if (node.equals(current)) {
            current = null;
            finishAll(node, error);
        }
    }

    private void finishAll(TestIdentifier node, Map<String, Object> shared) {
        for (String key : keysUnder(node)) {
            error = shared;
            finish(key);
        }
        error = null;
    }

    private void finish(String key) {
        waiting.remove(key);
        double seconds = (System.nanoTime() - start) / 1e9;
        messages.tell("tested", "key", key, "error", error, "values", values, "seconds", seconds,
                "printed", printed.toString(StandardCharsets.UTF_8));
        printed.reset();
        printedLength = 0;
        values = "";
    }

    private Map<String, Object> describe(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < 10; depth++, cause = cause.getCause()) {
            if (cause.getClass() == LinkageError.class && text(cause).startsWith(Classes.UNCOMPILED)) {
                return uncompiled(text(cause).substring(Classes.UNCOMPILED.length()));
            }
        }
        if (thrown instanceof ExceptionInInitializerError && thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        StringBuilder places = new StringBuilder();
        int shown = 0;
        for (StackTraceElement place : thrown.getStackTrace()) {
            if (classes.bytes.containsKey(place.getClassName()) && shown++ < 8) {
                places.append(String.format("\n    at %s.%s(%s:%d)",
                        place.getClassName(), place.getMethodName(), place.getFileName(), place.getLineNumber()));
            }
        }
        if (thrown instanceof AssertionError) {
            return object("kind", "failed", "text", text(thrown) + places);
        }
        String name = thrown.getClass().getSimpleName();
        boolean wantsInput = thrown.getClass() == NoSuchElementException.class
                && List.of(thrown.getStackTrace()).toString().contains("java.util.Scanner");
        return object("kind", "raised", "types", List.of(name), "message", text(thrown), "trace", name + ": " + text(thrown) + places,
                "meaning", wantsInput ? "end-of-input" : null);
    }

    private Map<String, Object> uncompiled(String complaint) {
        Matcher missing = Classes.MISSING.matcher(complaint);
        if (!missing.find() || classes.words.contains(missing.group(1))) {
            return object("kind", "uncompiled", "text", complaint);
        }
        return object("kind", "raised", "types", List.of(), "message", "", "trace", "",
                "missing", object("name", missing.group(1), "known", classes.words));
    }

    private static String text(Throwable thrown) {
        String message = thrown.getMessage() == null ? "" : thrown.getMessage();
        return message.substring(0, Math.min(message.length(), 2000));
    }

    /** Standard output, unless a test takes it over. */
    private final class Recorder extends OutputStream {
        private final long most = Long.parseLong(messages.one("most_output"));

        @Override
        public void write(int one) {
            if (++printedLength <= SHOWN) {
                printed.write(one);
            } else if (printedLength > most) {
                messages.tell("stopped", "why", "flood", "printed", printed.toString(StandardCharsets.UTF_8));
                Runtime.getRuntime().halt(0);
            }
        }
    }

    /** Loads the compiled classes and those of the staff's jars. Of the folder's other files it gives only data. */
    private final class Loader extends URLClassLoader {
        Loader() throws IOException {
            super(new URL[0], Runner.class.getClassLoader());
            for (String field : List.of("given", "common")) {
                for (String path : messages.all(field)) {
                    if (path.endsWith(".jar")) {
                        addURL(Path.of(path).toUri().toURL());
                    }
                }
            }
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = classes.bytes.get(name);
            if (bytes == null) {
                return super.findClass(name);
            }
            if (classes.suspicions.get(name) != null) {
                messages.tell("suspected", "why", classes.suspicions.get(name));
            }
            return defineClass(name, bytes, 0, bytes.length);
        }

        @Override
        public URL findResource(String name) {
            try {
                boolean isData = Files.isRegularFile(Path.of(name)) && !name.startsWith("junit-platform");
                return isData ? Path.of(name).toUri().toURL() : super.findResource(name);
            } catch (IOException unnamed) {
                return null;
            }
        }
    }
}
