import java.util.Scanner;

class Points {
    public static void main(String[] args) {
        Scanner k = new Scanner(System.in);
        System.out.print("Points: ");
        int p = k.nextInt();
        if (p > 0) {
            System.out.println("Grade: 0");
        } else if (p > 50) {
            System.out.println("Grade: 1");
        } else if (p > 70) {
            System.out.println("Grade: 3");
        } else {
            System.out.println("Grade: 5");
        }
        System.out.println("You passed the exam.");
    }
}
