import java.util.Scanner;

class Reader {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.println("Type numbers, and end with 0.");
        int a = in.nextInt();
        if (a == 0) {
            System.out.println("You typed nothing.");
            return;
        }
        int min = a, max = a, sum = 0;
        int[] kinds = new int[2];
        while (a != 0) {
            sum += a;
            if (a < min) min = a;
            if (a > max) max = a;
            kinds[Math.abs(a) % 2]++;
            a = in.nextInt();
        }
        System.out.println("Total: " + sum);
        System.out.println("Min: " + min + ", max: " + max);
        System.out.println("Even: " + kinds[0] + ", odd: " + kinds[1]);
    }
}
