people = []
front = 0
print("Commands: join, next, show, end")
while True:
    c = input("Command: ")
    waiting = people[front:]
    if c == "end":
        break
    elif c == "join" and len(waiting) < 3:
        who = input("Name: ")
        people.append(who)
        print(who, "is number", len(waiting) + 1, "in the queue.")
    elif c == "join":
        print("The room is full.")
    elif c == "next" and waiting:
        print("Now serving " + waiting[0] + ".")
        front += 1
    elif c == "show" and waiting:
        print("Waiting: ", end="")
        print(*waiting, sep=", ")
    elif c == "next" or c == "show":
        print("Nobody is waiting.")
    else:
        print("Unknown command.")
print("Customers served:", front)
