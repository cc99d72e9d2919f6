import java.util.Scanner;

class Main {
    public static void main(String[] args) {
        Scanner reader = new Scanner(System.in);
        System.out.println("Points:");
        int n = Integer.valueOf(reader.nextLine());
        if (n < 0 || n > 100) {
            System.out.println("Impossible points!");
        } else if (n < 50) {
            System.out.println("Grade : 0");
            System.out.println("You failed the exam!");
        } else {
            int grade = (n - 40) / 10;
            if (grade == 6) grade = 5;
            System.out.println("Grade : " + grade);
            System.out.println("You passed the exam!");
        }
    }
}
