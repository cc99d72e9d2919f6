package grader;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Plays many cases of one program in one virtual machine: java grader.Host FOLDER CLASS.
 * Each case loads the program's classes anew. run/resident.rs describes the messages.
 */
public final class Host {
    /** How an object without a toString is printed. The number differs in a used virtual machine. */
    private static final Pattern IDENTITY = Pattern.compile("@[0-9a-f]{5}");
    private static Play play;

    public static void main(String[] arguments) throws Exception {
        Program program = new Program(new File(arguments[0]));
        DataInputStream requests =
                new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        OutputStream answers = new FileOutputStream(FileDescriptor.out);
        program.mainMethod(arguments[1]);
        answers.write(new byte[] {'R', 0, 0, 0, 0});
        while (true) {
            play = new Play(requests, program.printsStackTraces);
            try {
                program.mainMethod(arguments[1]).invoke(null, (Object) new String[0]);
                play.end('X', new byte[1]);
            } catch (InvocationTargetException thrown) {
                // After a stack overflow, say, the library's own classes may be left broken.
                if (thrown.getCause() instanceof VirtualMachineError) return;
            } catch (Stop | ExceptionInInitializerError thrown) {
                // A static initialiser ended the case.
            }
            play.end('U', new byte[0]);
            play.answer.writeTo(answers);
        }
    }

    /** What the program calls in the place of System.exit. */
    public static void exit(int status) throws IOException {
        play.end('X', new byte[] {(byte) status});
        throw new Stop();
    }

    /** Unwinds a program whose case has ended. Nothing that it does from then on is heard. */
    private static final class Stop extends Error {
        Stop() {
            super(null, null, false, false);
        }
    }

    /** Keeps the start of what is written to it. */
    private static final class Sink extends ByteArrayOutputStream {
        private static final int MOST = 1 << 16;
        private long total;

        @Override
        public void write(byte[] bytes, int start, int length) {
            total += length;
            if (total > MOST) throw new Stop();
            super.write(bytes, start, length);
        }
    }

    /** One case: its standard input, and the record of what the program did. */
    private static final class Play extends InputStream {
        final ByteArrayOutputStream answer = new ByteArrayOutputStream();
        private final ArrayDeque<byte[]> inputs = new ArrayDeque<>();
        private final Sink output = new Sink();
        private final Sink errors = new Sink();
        private final boolean errorsMayNameUs;
        private boolean closes;
        private boolean closed;
        private boolean ended;
        private boolean showsIdentity;

        Play(DataInputStream request, boolean errorsMayNameUs) throws IOException {
            this.errorsMayNameUs = errorsMayNameUs;
            for (int kind = 0; kind != 'G'; ) {
                kind = request.readByte();
                byte[] bytes = new byte[request.readInt()];
                request.readFully(bytes);
                if (kind == 'I') inputs.add(bytes);
                closes |= kind == 'C';
            }
            System.setIn(new BufferedInputStream(this));
            System.setOut(new PrintStream(new BufferedOutputStream(output), true, "UTF-8"));
            System.setErr(new PrintStream(new BufferedOutputStream(errors), true, "UTF-8"));
        }

        @Override
        public int read() {
            // The buffer in front of us never asks for one byte.
            throw new Stop();
        }

        @Override
        public int read(byte[] buffer, int start, int room) throws IOException {
            if (ended) throw new Stop();
            if (closed) return -1;
            sayOutput();
            say('W', new byte[0]);
            byte[] line = inputs.poll();
            if (line == null && closes) {
                closed = true;
                return -1;
            }
            if (line == null || line.length > room) {
                end(line == null ? 'S' : 'U', new byte[0]);
                throw new Stop();
            }
            System.arraycopy(line, 0, buffer, start, line.length);
            return line.length;
        }

        void end(char kind, byte[] bytes) throws IOException {
            if (ended) return;
            boolean flooded = output.total > Sink.MOST || errors.total > Sink.MOST;
            sayOutput();
            say('E', errors.toByteArray());
            say(flooded || showsIdentity || errorsMayNameUs && errors.total > 0 ? 'U' : kind, bytes);
            ended = true;
        }

        private void sayOutput() throws IOException {
            String text = output.toString("ISO-8859-1");
            showsIdentity |= text.contains("@") && IDENTITY.matcher(text).find();
            say('O', output.toByteArray());
            output.reset();
        }

        private void say(char kind, byte[] bytes) throws IOException {
            DataOutputStream message = new DataOutputStream(answer);
            message.writeByte(kind);
            message.writeInt(bytes.length);
            message.write(bytes);
        }
    }
}

/** The classes of a program that can keep no state outside them, and can see none. */
final class Program {
    /** Classes of the library that hold no state for a program, and reach no file or clock. */
    private static final Set<String> CLASSES = new HashSet<>();
    /** What may be used of other classes. */
    private static final Set<String> MEMBERS = new HashSet<>();
    /** The exceptions among the members of CLASSES, under whichever class they are inherited. */
    private static final Set<String> EXCEPT = names("", "intern getInteger getLong getBoolean random shuffle"
            + " isProbablePrime nextProbablePrime getStackTrace wait notify notifyAll ready hashCode");
    /** These put things in the order of their hash codes. */
    private static final Set<String> HASHING = names("", "java/util/HashMap java/util/HashSet toSet toMap groupingBy");
    /** A class that names one of these could run code late, or measure its stack or its heap. */
    private static final Set<String> TELLING = names("", "finalize java/lang/Error java/lang/VirtualMachineError"
            + " java/lang/StackOverflowError java/lang/OutOfMemoryError");

    static {
        CLASSES.addAll(names("java/lang/", "Object String StringBuilder StringBuffer CharSequence Character"
                + " Number Byte Short Integer Long Float Double Boolean Math Comparable Iterable Enum Record"
                + " AutoCloseable Cloneable Runnable Throwable Exception RuntimeException ArithmeticException"
                + " IllegalArgumentException IllegalStateException NumberFormatException NullPointerException"
                + " IndexOutOfBoundsException ArrayIndexOutOfBoundsException StringIndexOutOfBoundsException"
                + " UnsupportedOperationException AssertionError IncompatibleClassChangeError MatchException"));
        CLASSES.addAll(names("java/util/", "Scanner Arrays Collections Objects Optional OptionalInt OptionalDouble"
                + " Collection List ArrayList LinkedList ArrayDeque Deque Queue Stack PriorityQueue Map Map$Entry"
                + " HashMap LinkedHashMap TreeMap Set HashSet LinkedHashSet TreeSet Iterator ListIterator Comparator"
                + " StringJoiner StringTokenizer NoSuchElementException InputMismatchException regex/Pattern"
                + " regex/Matcher stream/Stream stream/IntStream stream/DoubleStream stream/Collectors"
                + " function/Function function/BiFunction function/Predicate function/Consumer function/Supplier"));
        CLASSES.addAll(names("java/", "math/BigInteger math/BigDecimal math/RoundingMode text/DecimalFormat"
                + " io/BufferedReader io/InputStreamReader io/BufferedWriter io/OutputStreamWriter io/IOException"
                + " io/Serializable nio/charset/StandardCharsets"));
        MEMBERS.addAll(names("java/lang/System.", "in out err exit arraycopy lineSeparator"));
        MEMBERS.addAll(names("java/lang/Class.", "getName getSimpleName desiredAssertionStatus"));
        MEMBERS.addAll(names("java/util/Locale.", "ROOT US UK ENGLISH"));
        MEMBERS.addAll(names("java/io/InputStream.", "read close"));
        MEMBERS.addAll(names("java/io/PrintStream.", "print println printf format flush close"));
        MEMBERS.addAll(names("java/io/PrintWriter.", "print println printf format flush close"
                + " <init>(Ljava/io/OutputStream;)V <init>(Ljava/io/OutputStream;Z)V <init>(Ljava/io/Writer;)V"));
        // The compiler's own, for lambdas, joined strings and records.
        MEMBERS.addAll(names("java/lang/", "invoke/LambdaMetafactory.metafactory runtime/ObjectMethods.bootstrap"
                + " invoke/StringConcatFactory.makeConcatWithConstants"));
    }

    private final Map<String, ClassFile> files = new HashMap<>();
    private final Map<String, byte[]> patched = new HashMap<>();
    boolean printsStackTraces;

    /** Fails unless all that the classes in the folder use is known to be safe. */
    Program(File folder) throws IOException {
        read(folder, "");
        boolean hashes = false;
        boolean hasIdentityHash = false;
        for (ClassFile file : files.values()) {
            for (String text : file.texts) require(!TELLING.contains(text));
            for (String parent : file.parents) require(files.containsKey(parent) || CLASSES.contains(parent));
            for (ClassFile.Member member : file.members) {
                require(isAllowed(member));
                printsStackTraces |= member.name.equals("printStackTrace");
                hashes |= HASHING.contains(member.owner) || HASHING.contains(member.name);
                ClassFile made = member.name.equals("<init>") ? files.get(member.owner) : null;
                hasIdentityHash |= made != null && !made.texts.contains("hashCode");
            }
            patched.put(file.name.replace('/', '.'), file.withExitRedirected());
        }
        // Such codes are the same in each new virtual machine, and differ in a used one.
        require(!(hashes && hasIdentityHash) && !files.containsKey("grader/Host"));
    }

    private boolean isAllowed(ClassFile.Member member) {
        boolean hashesValue = member.name.equals("hashCode") && member.owner.equals("java/lang/String");
        if (EXCEPT.contains(member.name) && !hashesValue || member.name.startsWith("parallel")) return false;
        if (member.name.equals("printStackTrace") && !member.type.equals("()V")) return false;
        String full = member.owner + "." + member.name;
        return files.containsKey(member.owner) || member.owner.startsWith("[") || CLASSES.contains(member.owner)
                || MEMBERS.contains(full) || MEMBERS.contains(full + member.type);
    }

    private void read(File folder, String prefix) throws IOException {
        for (File entry : folder.listFiles()) {
            if (entry.isDirectory()) {
                read(entry, prefix + entry.getName() + "/");
            } else if (entry.getName().endsWith(".class")) {
                try (InputStream stream = new FileInputStream(entry)) {
                    ClassFile file = new ClassFile(stream.readAllBytes());
                    require((prefix + entry.getName()).equals(file.name + ".class"));
                    files.put(file.name, file);
                }
            }
        }
    }

    /** In new copies of the classes, of which nothing has run. */
    Method mainMethod(String mainClass) throws ReflectiveOperationException {
        ClassLoader loader = new ClassLoader("app", ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                byte[] bytes = patched.get(name);
                if (bytes == null) return name.equals("grader.Host") ? Host.class : super.loadClass(name, resolve);
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
            }
        };
        require(patched.containsKey(mainClass));
        Method main = loader.loadClass(mainClass).getDeclaredMethod("main", String[].class);
        int modifiers = main.getModifiers();
        require(Modifier.isStatic(modifiers) && Modifier.isPublic(modifiers) && main.getReturnType() == void.class);
        main.setAccessible(true);
        return main;
    }

    static void require(boolean holds) {
        if (!holds) throw new IllegalArgumentException("the program must start cold");
    }

    private static Set<String> names(String prefix, String words) {
        Set<String> names = new HashSet<>();
        for (String word : words.split(" ")) names.add(prefix + word);
        return names;
    }
}

/** What a compiled class refers to. Chapter 4 of the virtual machine's specification has the format. */
final class ClassFile {
    private static final int TEXT = 1;
    private static final int CLASS = 7;
    private static final int POOL_COUNT_AT = 8;

    /** A field or a method that the class uses. */
    static final class Member {
        String owner;
        String name;
        String type;
        int ownerAt;
    }

    final String name;
    final List<String> parents = new ArrayList<>();
    final List<Member> members = new ArrayList<>();
    /** By their numbers in the constant pool. */
    final List<String> texts;
    private final ByteBuffer bytes;
    private final int[] starts;
    private final int poolEnd;

    ClassFile(byte[] content) throws IOException {
        bytes = ByteBuffer.wrap(content);
        starts = new int[bytes.getChar(POOL_COUNT_AT)];
        texts = Arrays.asList(new String[starts.length]);
        List<Integer> references = new ArrayList<>();
        int at = POOL_COUNT_AT + 2;
        for (int number = 1; number < starts.length; number++) {
            int kind = content[at++];
            starts[number] = at;
            if (kind == TEXT) {
                texts.set(number, new DataInputStream(new ByteArrayInputStream(content, at, 65537)).readUTF());
                at += 2 + bytes.getChar(at);
                continue;
            }
            if (kind >= 9 && kind <= 11) references.add(at);
            // A long or a double takes two numbers.
            if (kind == 5 || kind == 6) number++;
            at += size(kind);
        }
        poolEnd = at;
        name = className(poolEnd + 2);
        parents.add(className(poolEnd + 4));
        for (int index = 0; index < bytes.getChar(poolEnd + 6); index++) {
            parents.add(className(poolEnd + 8 + 2 * index));
        }
        for (int reference : references) {
            int nameAndType = starts[bytes.getChar(reference + 2)];
            Member member = new Member();
            member.owner = className(reference);
            member.name = texts.get(bytes.getChar(nameAndType));
            member.type = texts.get(bytes.getChar(nameAndType + 2));
            member.ownerAt = reference;
            members.add(member);
        }
    }

    private static int size(int kind) {
        switch (kind) {
            case CLASS: case 8: case 16: return 2;
            case 15: return 3;
            case 3: case 4: case 9: case 10: case 11: case 12: case 18: return 4;
            case 5: case 6: return 8;
            default: throw new IllegalArgumentException("an unknown kind of constant");
        }
    }

    private String className(int at) {
        return texts.get(bytes.getChar(starts[bytes.getChar(at)]));
    }

    /** The class with two more constants, which name Host as the owner of System.exit. */
    byte[] withExitRedirected() throws IOException {
        Program.require(starts.length < 65000);
        ByteBuffer copy = ByteBuffer.wrap(bytes.array().clone());
        copy.putChar(POOL_COUNT_AT, (char) (starts.length + 2));
        for (Member member : members) {
            if (member.owner.equals("java/lang/System") && member.name.equals("exit")) {
                copy.putChar(member.ownerAt, (char) (starts.length + 1));
            }
        }
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        DataOutputStream writer = new DataOutputStream(whole);
        writer.write(copy.array(), 0, poolEnd);
        writer.writeByte(TEXT);
        writer.writeUTF("grader/Host");
        writer.writeByte(CLASS);
        writer.writeChar(starts.length);
        writer.write(copy.array(), poolEnd, copy.capacity() - poolEnd);
        return whole.toByteArray();
    }
}
