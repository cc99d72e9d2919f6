// Ask for exam points. Outside 0-100 print "Impossible points." and nothing else.
// Otherwise print the grade: 0 below 50, 1 from 50, 2 from 60, 3 from 70, 4 from 80 and
// 5 from 90. Then say whether the student passed; grade 0 fails.
import java.util.Scanner;

class Grades {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("Points: ");
        int points = Integer.parseInt(in.nextLine());
        if (points < 0 || points > 100) {
            System.out.println("Impossible points.");
            return;
        }
        int grade = points < 50 ? 0 : Math.min(5, points / 10 - 4);
        System.out.println("Grade: " + grade);
        if (grade == 0) {
            System.out.println("You failed the exam.");
        } else {
            System.out.println("You passed the exam.");
        }
    }
}
