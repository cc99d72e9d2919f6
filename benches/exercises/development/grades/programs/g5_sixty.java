import java.util.Scanner;

class Grade {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        System.out.print("Points: ");
        int pts = input.nextInt();
        int result = -1;
        if (pts >= 0 && pts < 50) result = 0;
        else if (pts >= 50 && pts <= 60) result = 1;
        else if (pts >= 60 && pts <= 69) result = 2;
        else if (pts >= 70 && pts <= 79) result = 3;
        else if (pts >= 80 && pts <= 89) result = 4;
        else if (pts >= 90 && pts <= 100) result = 5;
        if (result == -1) System.out.println("Impossible points.");
        else System.out.println("Grade: " + result);
        if (result == 0) System.out.println("You failed the exam.");
        if (result > 0) System.out.println("You passed the exam.");
    }
}
