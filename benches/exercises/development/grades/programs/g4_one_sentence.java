import java.util.Scanner;

class Marks {
    static int mark(int x) {
        if (x >= 90) return 5;
        if (x >= 80) return 4;
        if (x >= 70) return 3;
        if (x >= 60) return 2;
        if (x >= 50) return 1;
        return 0;
    }

    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        System.out.print("Enter your score: ");
        int x = sc.nextInt();
        if (x < 0 || x > 100)
            System.out.println("That score is not possible.");
        else if (mark(x) == 0)
            System.out.println("Your grade is 0, so you failed.");
        else
            System.out.println("Your grade is " + mark(x) + ", so you passed.");
    }
}
