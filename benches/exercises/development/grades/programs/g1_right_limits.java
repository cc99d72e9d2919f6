import java.util.*;

class Exam {
    public static void main(String[] args) {
        int[] limits = {50, 60, 70, 80, 90};
        System.out.print("Points: ");
        int p = new Scanner(System.in).nextInt();
        if (p >= 0 && p <= 100) {
            int g = 0;
            for (int limit : limits) {
                if (p >= limit) g++;
            }
            System.out.println("Grade: " + g);
            System.out.println("You " + (g > 0 ? "passed" : "failed") + " the exam.");
        } else {
            System.out.println("Impossible points.");
        }
    }
}
