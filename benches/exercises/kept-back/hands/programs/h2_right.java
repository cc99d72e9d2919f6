import java.util.*;

class Rps {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        List<String> names = Arrays.asList("paper", "rock", "scissors");
        int cpu = 0, wins = 0, losses = 0;
        while (wins != 2 && losses != 2) {
            System.out.print("Your hand: ");
            int user = names.indexOf(in.nextLine());
            if (user < 0) {
                System.out.println("That is not a hand.");
            } else {
                System.out.println("I play " + names.get(cpu) + ".");
                if (user == cpu) System.out.println("A draw.");
                else if ((user + 1) % 3 == cpu) {
                    System.out.println("You win the round.");
                    wins++;
                } else {
                    System.out.println("I win the round.");
                    losses++;
                }
                System.out.println("Score: " + wins + "-" + losses);
                cpu = (cpu + 1) % 3;
            }
        }
        System.out.println((wins == 2 ? "You" : "I") + " win the match!");
    }
}
