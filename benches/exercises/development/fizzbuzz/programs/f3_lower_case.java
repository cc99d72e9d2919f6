import java.util.Scanner;

class Game {
    static String say(int k) {
        if (k % 3 == 0 && k % 5 == 0) return "fizz buzz";
        if (k % 3 == 0) return "fizz";
        if (k % 5 == 0) return "buzz";
        return "" + k;
    }

    public static void main(String[] args) {
        Scanner s = new Scanner(System.in);
        System.out.print("Count to: ");
        int top = s.nextInt();
        for (int k = 1; k <= top; k++) System.out.println(say(k));
        System.out.println("Replaced " + (top / 3 + top / 5 - top / 15) + " numbers.");
    }
}
