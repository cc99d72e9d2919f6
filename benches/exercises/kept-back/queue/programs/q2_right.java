import java.util.*;

class Room {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        ArrayList<String> line = new ArrayList<>();
        int done = 0;
        System.out.println("Commands: join, next, show, end");
        while (true) {
            System.out.print("Command: ");
            String cmd = in.nextLine();
            if (cmd.equals("end")) break;
            if (cmd.equals("join")) {
                if (line.size() >= 3) {
                    System.out.println("The room is full.");
                    continue;
                }
                System.out.print("Name: ");
                String name = in.nextLine();
                line.add(name);
                System.out.println(name + " is number " + line.size() + " in the queue.");
            } else if (cmd.equals("next")) {
                if (line.isEmpty()) System.out.println("Nobody is waiting.");
                else {
                    System.out.println("Now serving " + line.remove(0) + ".");
                    done++;
                }
            } else if (cmd.equals("show")) {
                System.out.println(line.isEmpty() ? "Nobody is waiting." : "Waiting: " + String.join(", ", line));
            } else System.out.println("Unknown command.");
        }
        System.out.println("Customers served: " + done);
    }
}
