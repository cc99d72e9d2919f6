package grader.suites;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Modifier;

/** Reads the tests from a file's text, in its order. That needs no solution to compile with. */
final class Listing {
    private static final String TESTS = "Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate";

    /** The staff's classes, by their simple names. A test class may inherit tests from one. */
    private final Map<String, ClassTree> classes = new HashMap<>();
    final List<String> tests = new ArrayList<>();

    Listing(List<CompilationUnitTree> units) {
        units.forEach(unit -> learn(unit.getTypeDecls()));
        for (ClassTree top : classesAmong(units.get(0).getTypeDecls())) {
            list(top, "");
        }
    }

    static List<ClassTree> classesAmong(List<? extends Tree> trees) {
        List<ClassTree> found = new ArrayList<>();
        trees.stream().filter(tree -> tree instanceof ClassTree).forEach(tree -> found.add((ClassTree) tree));
        return found;
    }

    private void learn(List<? extends Tree> trees) {
        for (ClassTree tree : classesAmong(trees)) {
            classes.put(tree.getSimpleName().toString(), tree);
            learn(tree.getMembers());
        }
    }

    private void list(ClassTree tree, String outer) {
        boolean isAbstract = tree.getModifiers().getFlags().contains(Modifier.ABSTRACT) || tree.getKind() != Tree.Kind.CLASS;
        if (isAbstract || has(tree.getModifiers(), "Disabled")) {
            return;
        }
        String prefix = outer + tree.getSimpleName() + "::";
        members(tree, 0).forEach((name, member) -> {
            if (member instanceof ClassTree) {
                list((ClassTree) member, prefix);
            } else if (isTest(((MethodTree) member).getModifiers())) {
                tests.add(prefix + name);
            }
        });
    }

    /** Its methods and nested test classes, after those that it inherits. */
    private Map<String, Tree> members(ClassTree tree, int depth) {
        Map<String, Tree> members = new LinkedHashMap<>();
        List<Tree> parents = new ArrayList<>(tree.getImplementsClause());
        parents.add(tree.getExtendsClause());
        for (Tree parent : parents) {
            ClassTree known = classes.get(String.valueOf(parent).replaceAll("<.*", "").replaceAll(".*\\.", ""));
            if (known != null && depth < classes.size()) {
                members.putAll(members(known, depth + 1));
            }
        }
        for (Tree member : tree.getMembers()) {
            if (member instanceof MethodTree && has(((MethodTree) member).getModifiers(), TESTS)) {
                members.put(((MethodTree) member).getName().toString(), member);
            } else if (member instanceof ClassTree && has(((ClassTree) member).getModifiers(), "Nested")) {
                members.put(((ClassTree) member).getSimpleName().toString(), member);
            }
        }
        return members;
    }

    /** JUnit passes over a private or a static method. */
    private static boolean isTest(ModifiersTree modifiers) {
        boolean isPassedOver = modifiers.getFlags().contains(Modifier.PRIVATE) || modifiers.getFlags().contains(Modifier.STATIC);
        return !isPassedOver && !has(modifiers, "Disabled");
    }

    private static boolean has(ModifiersTree modifiers, String names) {
        return modifiers.getAnnotations().stream()
                .anyMatch(annotation -> annotation.getAnnotationType().toString().matches("(.*\\.)?(" + names + ")"));
    }
}
