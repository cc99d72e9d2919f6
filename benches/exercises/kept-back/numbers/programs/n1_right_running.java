import java.util.Scanner;

class Main {
    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int lo = Integer.MAX_VALUE, hi = Integer.MIN_VALUE, total = 0, e = 0, o = 0, x;
        do {
            System.out.print("Number (0 stops): ");
            x = Integer.parseInt(sc.nextLine());
            if (x != 0) {
                total += x;
                lo = Math.min(lo, x);
                hi = Math.max(hi, x);
                if (x % 2 != 0) o++;
                else e++;
            }
        } while (x != 0);
        if (e + o == 0) System.out.println("No numbers given.");
        else System.out.printf("Sum: %d%nSmallest: %d%nLargest: %d%n%d even and %d odd%n", total, lo, hi, e, o);
    }
}
