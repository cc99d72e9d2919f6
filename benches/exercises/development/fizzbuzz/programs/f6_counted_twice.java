import java.util.Scanner;

class Week3 {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("Count to: ");
        int goal = in.nextInt();
        int fizzes = 0, buzzes = 0;
        for (int a = 1; a < goal + 1; a++) {
            boolean three = a % 3 == 0, five = a % 5 == 0;
            if (three) { System.out.print("Fizz"); fizzes++; }
            if (five) { System.out.print("Buzz"); buzzes++; }
            if (!three && !five) System.out.print(a);
            System.out.println();
        }
        System.out.println("Replaced " + (fizzes + buzzes) + " numbers.");
    }
}
