import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Scanner;

public class Marks {
    static List<Integer> readMarks(Scanner reader) {
        List<Integer> marks = new ArrayList<>();
        while (true) {
            System.out.print("Mark: ");
            int mark = Integer.parseInt(reader.nextLine());
            if (mark < 0) {
                return marks;
            }
            if (mark > 100) {
                System.out.println("Too large.");
            } else {
                marks.add(mark);
            }
        }
    }

    public static void main(String[] args) {
        List<Integer> marks = readMarks(new Scanner(System.in));
        if (marks.isEmpty()) {
            System.out.println("No marks.");
            return;
        }
        int sum = 0;
        int passed = 0;
        for (int mark : marks) {
            sum += mark;
            if (mark >= 50) {
                passed++;
            }
        }
        System.out.printf("Mean: %.1f%n", (double) sum / marks.size());
        System.out.println("Best: " + Collections.max(marks));
        System.out.println("Passed: " + passed + " of " + marks.size());
    }
}
