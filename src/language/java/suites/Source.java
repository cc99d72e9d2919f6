package grader.suites;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.SourcePositions;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.SimpleJavaFileObject;

/** A source file, from which the parts that do not compile can be cut. Its lines keep their numbers. */
final class Source extends SimpleJavaFileObject {
    final String path;
    String text;

    /** A stretch of the text, and what takes its place. `name` is that of a declaration that is lost. */
    static final class Cut {
        int start;
        int end;
        String replacement = "";
        String name = "";
    }

    Source(String path) throws IOException {
        super(URI.create(Path.of(path).toUri().toASCIIString()), Kind.SOURCE);
        this.path = path;
        text = new String(Files.readAllBytes(Path.of(path)), StandardCharsets.UTF_8).replace("\uFEFF", "");
    }

    String stem() {
        return path.replaceAll(".*/|\\.java$", "");
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    /** The least that must go for the error at `position`: the rest of a body, or else a whole declaration. */
    static Cut cutFor(CompilationUnitTree unit, SourcePositions positions, long position, String complaint) {
        List<? extends Tree> parts = concatenated(unit.getImports(), unit.getTypeDecls());
        Cut cut = null;
        for (Tree part; (part = around(parts, unit, positions, position)) != null; ) {
            cut = new Cut();
            cut.start = (int) positions.getStartPosition(unit, part);
            cut.end = (int) positions.getEndPosition(unit, part);
            if (part instanceof ClassTree) {
                cut.name = ((ClassTree) part).getSimpleName().toString();
                parts = ((ClassTree) part).getMembers();
                continue;
            }
            if (part instanceof VariableTree) {
                cut.name = ((VariableTree) part).getName().toString();
            } else if (part instanceof MethodTree) {
                BlockTree body = ((MethodTree) part).getBody();
                Tree statement = body == null ? null : around(body.getStatements(), unit, positions, position);
                if (statement == null) {
                    cut.name = ((MethodTree) part).getName().toString();
                } else {
                    cut.start = (int) positions.getStartPosition(unit, statement);
                    cut.end--;
                    cut.replacement = "throw new java.lang.LinkageError(" + quoted(Classes.UNCOMPILED + complaint) + ");";
                }
            }
            break;
        }
        return cut;
    }

    /** Makes the cuts, of which one may lie within another. */
    void cut(List<Cut> cuts) {
        cuts.sort((one, other) -> one.start != other.start ? one.start - other.start : other.end - one.end);
        StringBuilder rest = new StringBuilder();
        int done = 0;
        for (Cut cut : cuts) {
            if (cut.start >= done) {
                rest.append(text, done, cut.start).append(cut.replacement);
                rest.append(text.substring(cut.start, cut.end).replaceAll("[^\n]", ""));
                done = cut.end;
            }
        }
        text = rest.append(text.substring(done)).toString();
    }

    private static List<Tree> concatenated(List<? extends Tree> first, List<? extends Tree> second) {
        List<Tree> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    private static Tree around(List<? extends Tree> trees, CompilationUnitTree unit, SourcePositions positions, long at) {
        for (Tree tree : trees) {
            if (positions.getStartPosition(unit, tree) <= at && at < positions.getEndPosition(unit, tree)) {
                return tree;
            }
        }
        return null;
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\r", "").replace("\n", "\\n") + '"';
    }
}
