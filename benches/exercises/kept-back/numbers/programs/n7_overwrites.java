import java.util.Scanner;

class Sum {
    public static void main(String[] args) {
        Scanner s = new Scanner(System.in);
        int n = 1, sum = 0, small = 0, large = 0, even = 0;
        while (n != 0) {
            System.out.print("Number (0 stops): ");
            n = s.nextInt();
            sum =+ n;
            small = n;
            if (n > small) large = n;
            even++;
        }
        System.out.println("Sum: " + sum);
        System.out.println("Smallest: " + small);
        System.out.println("Largest: " + large);
        System.out.println(even + " even and 0 odd");
    }
}
