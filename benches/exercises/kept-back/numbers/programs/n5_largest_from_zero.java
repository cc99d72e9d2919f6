import java.util.Scanner;

class Loop {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int count = 0, sum = 0, even = 0;
        int small = 1000000;
        int big = 0;
        while (true) {
            System.out.print("Number (0 stops): ");
            int num = input.nextInt();
            if (num == 0) break;
            count++;
            sum = sum + num;
            if (num % 2 == 0) even++;
            if (num < small) small = num;
            if (num > big) big = num;
        }
        if (count > 0) {
            System.out.println("Sum: " + sum);
            System.out.println("Smallest: " + small);
            System.out.println("Largest: " + big);
            System.out.println(even + " even and " + (count - even) + " odd");
        } else {
            System.out.println("No numbers given.");
        }
    }
}
