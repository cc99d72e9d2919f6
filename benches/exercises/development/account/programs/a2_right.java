import java.util.Scanner;

class Bank {
    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int money = 100, count = 0, sum;
        while (true) {
            System.out.print("(d)eposit, (w)ithdraw, (b)alance, (q)uit: ");
            switch (sc.nextLine()) {
                case "d":
                    System.out.print("Deposit amount: ");
                    sum = Integer.parseInt(sc.nextLine());
                    if (sum > 0) {
                        money += sum;
                        count++;
                        System.out.println("Deposited " + sum + " euros.");
                    } else System.out.println("Invalid amount.");
                    break;
                case "w":
                    System.out.print("Withdrawal amount: ");
                    sum = Integer.parseInt(sc.nextLine());
                    if (sum > money) System.out.println("Insufficient funds.");
                    else if (sum > 0) {
                        money -= sum;
                        count++;
                        System.out.println("Withdrew " + sum + " euros.");
                    } else System.out.println("Invalid amount.");
                    break;
                case "b":
                    System.out.println("Balance: " + money + " euros");
                    break;
                case "q":
                    System.out.println("Transactions: " + count);
                    return;
                default:
                    System.out.println("Unknown command.");
            }
        }
    }
}
