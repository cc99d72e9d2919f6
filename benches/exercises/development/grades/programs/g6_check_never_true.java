import java.util.Scanner;

class Task2 {
    public static void main(String[] args) {
        Scanner s = new Scanner(System.in);
        System.out.print("Points: ");
        int a = s.nextInt();
        if (a < 0 && a > 100) {
            System.out.println("Impossible points.");
        } else {
            int b = 0;
            while (a >= 50 && b < 5) {
                a -= 10;
                b++;
            }
            System.out.println("Grade: " + b);
            if (b != 0) System.out.println("You passed the exam.");
            else System.out.println("You failed the exam.");
        }
    }
}
